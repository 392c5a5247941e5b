// A synchronous RAM with one read port and one write port. Its output holds between reads.
module pqvp_coprocessor_ram
  import pqvp_coprocessor_pkg::*;
#(
    parameter int Words = 2048
) (
    input logic clk_i,
    input logic expect_zero_i,  // for the assertion only

    input  logic                      read_i,
    input  logic  [$clog2(Words)-1:0] read_address_i,
    output word_t                     word_o,

    input logic                      write_i,
    input logic  [$clog2(Words)-1:0] write_address_i,
    input word_t                     word_i
);

  word_t words_q[Words];

  always_ff @(posedge clk_i) begin
    if (write_i) words_q[write_address_i] <= word_i;
    if (read_i) word_o <= words_q[read_address_i];
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i) begin
    if (expect_zero_i) begin
      assert (word_o == '0);
      for (int i = 0; i < Words; i++) assert (words_q[i] == '0);
    end
  end
`endif

endmodule
