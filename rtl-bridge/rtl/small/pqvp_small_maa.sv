// The multiplication-and-addition cell: adds a U x U Toeplitz block times a block of D to the sums.
//
// The entry in row r and column c is paths_i[r - c + U - 1]. Its multiplier is a row of AND gates
// for a binary D, and otherwise a selector among the multiples that its diagonal shares. The adder
// that takes a product subtracts it if its sign is negative.
module pqvp_small_maa
  import pqvp_multiplier_pkg::*;
#(
    parameter int U = 4,  // up to 8
    parameter int LargeBits = 13,
    parameter int SmallBits = 4,  // 1 for a binary D; else sign-magnitude
    parameter int SmallMax = 4
) (
    input logic [LargeBits-1:0] paths_i[2*U-1],
    input logic [SmallBits-1:0] d_i    [    U],
    input logic [        U-1:0] negate_path1_i,  // for each column, above the main diagonal
    input logic [        U-1:0] negate_path2_i,  // and on or below it

    input  logic [LargeBits-1:0] sums_i[U],
    output logic [LargeBits-1:0] sums_o[U]
);

  localparam bit Binary = SmallBits == 1;
  // Adders in series. A chain is smaller than a tree, and a second one shortens the path.
  localparam int Chain = 4;

  typedef logic [LargeBits-1:0] large_t;

  function automatic large_t add(large_t sum, large_t term, logic subtract);
    return large_t'(add_term(term_t'(sum), term_t'(term), subtract));
  endfunction

  for (genvar i = 0; i < (Binary ? 0 : 2 * U - 1); i++) begin : g_diagonal
    large_t g, four, five, multiples[8];

    assign g = paths_i[i];
    assign four = SmallMax >= 4 ? g << 2 : '0;
    assign five = SmallMax >= 5 ? four + g : four;
    // Magnitudes above SmallMax end the job, so they may select anything. That leaves one LUT a bit
    // to choose among the first four, and room for the rest in the adder's.
    assign multiples = '{'0, g, g << 1, (g << 1) + g, four, five, four, five};
  end

  for (genvar r = 0; r < U; r++) begin : g_row
    for (genvar c = 0; c < U; c++) begin : g_column
      localparam int Diagonal = r - c + U - 1;

      large_t product, sum;
      logic negate;

      if (Binary) begin : g_and
        assign product = paths_i[Diagonal] & {LargeBits{d_i[c]}};
      end else begin : g_selector
        assign product = g_diagonal[Diagonal].multiples[magnitude_t'(d_i[c])];
      end

      assign negate = c > r ? negate_path1_i[c] : negate_path2_i[c];

      // The second chain's signs are relative to that of its first product.
      if (c == 0) begin : g_first
        assign sum = add(sums_i[r], product, negate);
      end else if (c < Chain) begin : g_first_chain
        assign sum = add(g_column[c-1].sum, product, negate);
      end else if (c == Chain) begin : g_second
        assign sum = product;
      end else begin : g_second_chain
        assign sum = add(g_column[c-1].sum, product, negate ^ g_column[Chain].negate);
      end
    end

    if (U > Chain) begin : g_two_chains
      assign sums_o[r] = add(g_column[Chain-1].sum, g_column[U-1].sum, g_column[Chain].negate);
    end else begin : g_one_chain
      assign sums_o[r] = g_column[U-1].sum;
    end
  end

endmodule
