// CSR-II: the multi-path circular shift register that holds G, and presents the 2U - 1 consecutive
// coefficients that fill a Toeplitz block. G arrives top coefficient first, and falls on.
module pqvp_small_csr2 #(
    parameter int N = 256,
    parameter int U = 4,
    parameter int LargeBits = 13
) (
    input logic         clk_i,
    input logic         advance_i,
    input logic         expect_zero_i,  // for the assertions only
    input logic [U-1:0] load_i,         // for each sub-CSR, the top one first
    input logic         rotate_i,       // to the block below

    input logic [LargeBits-1:0] g_i,
    // In rising order. The first U - 1 are path I, for the block's upper right; the other U are
    // path II, for its main diagonal and lower left.
    output logic [LargeBits-1:0] paths_o[2*U-1]
);

  localparam int Blocks = N / U;

  logic [U-1:0][LargeBits-1:0] top, tail;

  // A block is gathered in the top stages, and moves down as a whole when the next one begins. So
  // the sub-CSRs share one enable in all other stages.
  pqvp_delay_line #(
      .Width(U * LargeBits),
      .Depth(Blocks - 1)
  ) u_below (
      .clk_i,
      .shift_i(advance_i && (rotate_i || load_i[0])),
      .expect_zero_i,
      .word_i (top),
      .word_o (tail)
  );

  for (genvar p = 0; p < U; p++) begin : g_sub_csr
    logic [LargeBits-1:0] top_q;

    always_ff @(posedge clk_i) begin
      if (advance_i && (rotate_i || load_i[U-1-p])) top_q <= rotate_i ? tail[p] : g_i;
    end

    assign top[p] = top_q;
    if (p > 0) begin : g_path1
      assign paths_o[p-1] = tail[p];
    end
    assign paths_o[U-1+p] = top[p];
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i) if (expect_zero_i) assert (top == '0);
`endif

endmodule
