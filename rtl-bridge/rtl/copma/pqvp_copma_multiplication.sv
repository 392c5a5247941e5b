// The multiplication component: one precalculator, whose multiples V selectors share.
module pqvp_copma_multiplication
  import pqvp_multiplier_pkg::*;
#(
    parameter int V = 64,
    parameter int LargeBits = 13,
    parameter int SmallMax = 4
) (
    input  logic            [LargeBits-1:0]                d_i,
    input  sign_magnitude_t [        V-1:0]                b_i,
    output logic            [        V-1:0][LargeBits-1:0] products_o
);

  logic [LargeBits-1:0] multiples[8];

  pqvp_precalculator #(
      .Width(LargeBits),
      .SmallMax(SmallMax)
  ) u_precalculator (
      .large_i(d_i),
      .multiples_o(multiples)
  );

  // The magnitude selects a multiple, and the sign negates it. A mask simulates much faster than
  // `?:`, which becomes a branch on random data.
  for (genvar i = 0; i < V; i++) begin : g_selector
    assign products_o[i] =
        (multiples[b_i[i].magnitude] ^ {LargeBits{b_i[i].negative}}) + LargeBits'(b_i[i].negative);
  end

endmodule
