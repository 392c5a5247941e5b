// The accumulation and output component: V shift registers of N / V sums, each closed into a ring
// by an adder. Register i holds the coefficients i, i + V, i + 2V, ... of W.
module pqvp_copma_accumulation #(
    parameter int N = 256,
    parameter int V = 64,
    parameter int LargeBits = 13
) (
    input logic clk_i,
    input logic expect_zero_i,  // for the assertions only
    input logic shift_i,
    input logic reset_i,        // the adders take zero in place of the tails

    input  logic [V-1:0][LargeBits-1:0] products_i,
    output logic [V-1:0][LargeBits-1:0] w_o          // the tails
);

  localparam int U = N / V;

  for (genvar i = 0; i < V; i++) begin : g_register
    logic [LargeBits-1:0] tail;

    pqvp_delay_line #(
        .Width(LargeBits),
        .Depth(U)
    ) u_register (
        .clk_i,
        .shift_i,
        .expect_zero_i,
        .word_i((reset_i ? '0 : tail) + products_i[i]),
        .word_o(tail)
    );

    assign w_o[i] = tail;
  end

endmodule
