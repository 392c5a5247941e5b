// A block multiplier: Vectors x 8 processing elements, each of which adds eight terms to its
// accumulator in a cycle. A term is a cell that is masked and inverted as a ternary entry says; the
// one that completes a negation enters the adder tree as a carry. There is no multiplier.
module pqvp_scloud_block_multiplier
  import pqvp_scloud_pkg::*;
#(
    parameter int Vectors = Side
) (
    input logic clk_i,
    input logic clear_i,
    input logic advance_i,

    // sum[v][e] += vectors_i[v] . block_i[e]; or += block_i[v][e].
    input logic                     multiply_i,
    input logic                     add_i,
    input logic                     first_i,     // the sums begin from zero
    input logic                     negate_i,    // the products are subtracted
    input ternaries_t [Vectors-1:0] vectors_i,
    input block_t                   block_i,

    output line_t [Vectors-1:0] sums_o
);

  line_t [Vectors-1:0] sums_q;

  assign sums_o = sums_q;

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      sums_q <= '0;
    end else if (advance_i && (multiply_i || add_i)) begin
      automatic cell_t cells[Side][Side];
      automatic cell_t mask[Side], invert[Side];
      automatic cell_t carries, tree;

      for (int e = 0; e < Side; e++) for (int k = 0; k < Side; k++) cells[e][k] = block_i[e][k];
      for (int v = 0; v < Vectors; v++) begin
        carries = '0;
        for (int k = 0; k < Side; k++) begin
          mask[k] = {$bits(cell_t) {vectors_i[v][k][0]}};
          invert[k] = {$bits(cell_t) {vectors_i[v][k][1] ^ negate_i}};
          carries += cell_t'(invert[k][0]);
        end
        for (int e = 0; e < Side; e++) begin
          tree = carries;
          for (int k = 0; k < Side; k++) tree += (cells[e][k] & mask[k]) ^ invert[k];
          sums_q[v][e] <= (first_i ? '0 : sums_q[v][e]) + (multiply_i ? tree : cells[v][e]);
        end
      end
    end
  end

endmodule
