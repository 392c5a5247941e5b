// Each file that the design reads gives one hexadecimal digit of its only register.
`include "digit.svh"
module top #(parameter Table = "none") (
    input logic clk, rst_n, psel, penable, pwrite, input logic [11:0] paddr,
    input logic [31:0] pwdata, output logic [31:0] prdata);
  logic [3:0] rom[1], late;
  initial $readmemh({"data/", Table, ".hex"}, rom);
  assign prdata[3:0] = `DIGIT;
  from_library u_library (.digit(prdata[7:4]));
  sibling u_sibling (.digit(prdata[11:8]));
  assign prdata[31:12] = {12'b0, late, rom[paddr[11]]};
`ifdef SYNTHESIS
  assign late = 0;
`else
  int file;
  // A write opens a file that it names, and which may be missing.
  always @(posedge clk) begin
    if (psel && penable && pwrite) begin
      file = $fopen($sformatf("late %0d.txt", pwdata), "r");
      if (file == 0) late = 0;
      else late = 4'($fgetc(file));
    end
  end
`endif
endmodule
