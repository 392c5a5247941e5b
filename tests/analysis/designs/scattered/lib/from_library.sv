module from_library (output logic [`WIDTH-1:0] digit);
  assign digit = 1;
endmodule
