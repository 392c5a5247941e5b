// CSR-I: the multi-path circular shift register that holds D. Sub-CSR p has the coefficients p,
// p + U, p + 2U, ..., so that together they present a block of U.
module pqvp_small_csr1 #(
    parameter int N = 256,
    parameter int U = 4,
    parameter int SmallBits = 4
) (
    input logic         clk_i,
    input logic         advance_i,
    input logic         expect_zero_i,  // for the assertions only
    input logic [U-1:0] load_i,         // for each sub-CSR
    input logic         rotate_i,       // to the block above

    input  logic [SmallBits-1:0] d_i,
    output logic [SmallBits-1:0] block_o[U]
);

  localparam int Blocks = N / U;

  for (genvar p = 0; p < U; p++) begin : g_sub_csr
    pqvp_delay_line #(
        .Width(SmallBits),
        .Depth(Blocks)
    ) u_register (
        .clk_i,
        .shift_i(advance_i && (rotate_i || load_i[p])),
        .expect_zero_i,
        .word_i (rotate_i ? block_o[p] : d_i),
        .word_o (block_o[p])
    );
  end

endmodule
