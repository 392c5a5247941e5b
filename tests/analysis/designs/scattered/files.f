top.sv
+incdir+include
-y lib
