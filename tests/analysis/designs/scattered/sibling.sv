module sibling (output logic [3:0] digit);
  assign digit = 1;
endmodule
