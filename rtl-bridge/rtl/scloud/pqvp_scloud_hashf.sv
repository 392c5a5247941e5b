// HashF: Keccak-f[1600] with all 24 rounds unrolled, six to a pipeline stage. It starts a
// permutation in any cycle, and shows the result four cycles later.
module pqvp_scloud_hashf
  import pqvp_keccak_pkg::*;
  import pqvp_scloud_pkg::KeccakStages;
(
    input logic clk_i,
    input logic clear_i,
    input logic advance_i,

    input  logic   valid_i,
    input  state_t state_i,
    output state_t state_o
);

  localparam int unsigned StageRounds = Rounds / KeccakStages;

  logic [KeccakStages-1:1] valid_q;
  logic [KeccakStages-1:0] valid;

  assign valid = {valid_q, valid_i};

  always_ff @(posedge clk_i) begin
    if (clear_i) valid_q <= '0;
    else if (advance_i) valid_q <= valid[KeccakStages-2:0];
  end

  for (genvar s = 0; s < KeccakStages; s++) begin : g_stage
    state_t entering, state_q;

    if (s == 0) begin : g_first
      assign entering = state_i;
    end else begin : g_next
      assign entering = g_stage[s-1].state_q;
    end

    always_ff @(posedge clk_i) begin
      if (clear_i) begin
        state_q <= '0;
      end else if (advance_i && valid[s]) begin
        automatic state_t state = entering;
        for (int r = 0; r < StageRounds; r++) begin
          state = round(state, round_index_t'(StageRounds * s + r));
        end
        state_q <= state;
      end
    end
  end

  assign state_o = g_stage[KeccakStages-1].state_q;

endmodule
