// The writing half of the data bus manager: joins groups into words. It takes a cycle, so an
// instruction's last word is written while the next instruction is fetched.
module pqvp_coprocessor_writer
  import pqvp_coprocessor_pkg::*;
(
    input logic clk_i,
    input logic expect_zero_i,  // for the assertion only

    input logic     start_i,
    input address_t address_i,
    input bits_t    bits_i,     // of a group
    input logic     enable_i,   // while executing and fetching

    input  logic   valid_i,
    input  word_t  group_i,  // zero above its bits
    output write_t write_o
);

  address_t address_q;
  logic valid_q, full;
  logic [5:0] filled_d, filled_q;
  word_t group_q, partial_q, spill;

  assign {full, filled_d} = bits_t'(filled_q) + bits_i;
  assign spill = group_q >> 1 >> ~filled_q;
  assign write_o = '{
          valid: enable_i && valid_q && full,
          address: address_q,
          word: partial_q | (group_q << filled_q)
      };

  always_ff @(posedge clk_i) begin
    if (start_i) begin
      address_q <= address_i;
      valid_q <= 1'b0;
      filled_q <= '0;
      group_q <= '0;
      partial_q <= '0;
    end else if (enable_i) begin
      valid_q <= valid_i;
      if (valid_i) group_q <= group_i;
      if (valid_q) begin
        filled_q  <= filled_d;
        partial_q <= full ? spill : write_o.word;
        if (full) address_q <= address_q + 1'b1;
      end
    end
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i) if (expect_zero_i) assert ({group_q, partial_q} == '0);
`endif

endmodule
