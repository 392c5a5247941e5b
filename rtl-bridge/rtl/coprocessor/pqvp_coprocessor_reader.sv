// Cuts consecutive words of the data RAM into groups. A group is at group_o two cycles after its
// step: one for the RAM, and one for the shifter.
module pqvp_coprocessor_reader
  import pqvp_coprocessor_pkg::*;
(
    input logic clk_i,
    input logic wipe_i,
    input logic expect_zero_i,  // for the assertion only

    input logic     start_i,
    input address_t address_i,
    input bits_t    bits_i,     // of a group
    input logic     enable_i,
    input logic     step_i,

    output read_t read_o,   // the word that the next step needs, if it needs one
    input  word_t word_i,
    output word_t group_o   // with stray bits above it
);

  address_t address_q;
  logic [5:0] spare_bits_q;  // at the top of the last word that was asked for
  logic [5:0] stepped_bits_q;  // the same before the last step
  logic stepped_q, read_q;
  word_t last_word_q;

  assign read_o = '{valid: bits_t'(spare_bits_q) < bits_i, address: address_q};

  always_ff @(posedge clk_i) begin
    if (start_i) begin
      address_q <= address_i;
      spare_bits_q <= '0;
      stepped_q <= 1'b0;
      read_q <= 1'b0;
    end else if (enable_i) begin
      stepped_q <= step_i;
      read_q <= step_i && read_o.valid;
      stepped_bits_q <= spare_bits_q;
      if (step_i) spare_bits_q <= spare_bits_q - bits_i[5:0];
      if (step_i && read_o.valid) address_q <= address_q + 1'b1;
    end
  end

  always_ff @(posedge clk_i) begin
    if (wipe_i) begin
      last_word_q <= '0;
      group_o <= '0;
    end else if (enable_i) begin
      if (read_q) last_word_q <= word_i;
      if (stepped_q) group_o <= (word_i << stepped_bits_q) | (last_word_q >> 1 >> ~stepped_bits_q);
    end
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i) if (expect_zero_i) assert ({last_word_q, group_o} == '0);
`endif

endmodule
