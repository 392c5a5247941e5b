// A SHA-3 or SHAKE sponge with its padding. In each cycle it absorbs a word, runs rounds, or
// squeezes a word. It permutes only when a word has to move and the block is used up.
module pqvp_keccak_sponge
  import pqvp_keccak_pkg::*;
#(
    parameter int unsigned RoundsPerCycle = 1,  // divides 24
    parameter int unsigned LengthBits = 24,
    // Adds function 4, the bare permutation: its block is the whole state, and it does not pad.
    parameter bit HasBare = 1'b0,
    localparam int unsigned FunctionBits = HasBare ? 3 : 2
) (
    input logic clk_i,
    input logic expect_zero_i,  // for the assertion only

    // A start sets the work for the cycles that follow, which must move a word or pad.
    input logic                    start_i,
    input logic                    fresh_i,     // empty the sponge, and take function_i
    input logic [FunctionBits-1:0] function_i,  // SHA3-256, SHA3-512, SHAKE128, SHAKE256
    input logic                    open_i,      // do not pad; the input is then whole words
    input logic [  LengthBits-1:0] in_bytes_i,
    input logic [  LengthBits-1:0] out_bytes_i,

    // What this cycle does if advance_i is high.
    input  logic advance_i,
    output logic permute_o,
    output logic take_o,
    output logic give_o,
    output logic last_o,

    input  lane_t       word_i,     // zero above the last byte
    output lane_t       word_o,
    output logic  [1:0] function_o
);

  if (RoundsPerCycle == 0 || Rounds % RoundsPerCycle != 0) begin : g_bad_rounds
    $error("RoundsPerCycle must divide 24");
  end

  localparam int LongestRate = HasBare ? 25 : 21;  // lanes

  state_t state_q;
  logic [FunctionBits-1:0] function_q;
  logic [4:0] position_q, rate;  // in lanes
  round_index_t round_q;
  logic [LengthBits-1:0] in_left_q, out_left_q;
  logic open_q, padded_q, bare, absorb, pad;
  lane_t padding;

  assign bare = HasBare && function_q[FunctionBits-1];
  assign rate = bare ? 5'd25 : function_q[1:0] == 2'd1 ? 5'd9 :
      function_q[1:0] == 2'd2 ? 5'd21 : 5'd17;
  assign permute_o = position_q == rate;
  assign absorb = !permute_o && !padded_q;
  assign pad = absorb && in_left_q < 8;
  assign take_o = absorb && in_left_q != '0;
  assign give_o = !permute_o && padded_q;
  assign last_o = (absorb && open_q && in_left_q == 8) || (pad && out_left_q == '0) ||
      (give_o && out_left_q <= 8);

  // The domain bits and the first bit of pad10*1.
  assign padding = (function_q[1] ? 64'h1f : 64'h06) << {in_left_q[2:0], 3'b0};

  always_ff @(posedge clk_i) begin
    if (start_i) begin
      in_left_q <= in_bytes_i;
      out_left_q <= out_bytes_i;
      open_q <= open_i;
      round_q <= '0;
      if (fresh_i) begin
        function_q <= function_i;
        position_q <= '0;
        padded_q   <= 1'b0;
      end
    end else if (advance_i && permute_o) begin
      if (round_q == round_index_t'(Rounds - RoundsPerCycle)) begin
        round_q <= '0;
        position_q <= '0;
      end else begin
        round_q <= round_q + round_index_t'(RoundsPerCycle);
      end
    end else if (advance_i) begin
      position_q <= pad ? rate : position_q + 1'b1;
      if (pad || (bare && in_left_q == 8)) padded_q <= 1'b1;
      if (absorb) in_left_q <= in_left_q - 8;
      else out_left_q <= out_left_q - 8;
    end
  end

  // The last round of a cycle is taken with the register, below.
  for (genvar r = 0; r < RoundsPerCycle; r++) begin : g_round
    state_t entering;

    if (r == 0) begin : g_first
      assign entering = state_q;
    end else begin : g_next
      pqvp_keccak_round u_before (
          .wanted_i(permute_o),
          .index_i (round_q + round_index_t'(r - 1)),
          .state_i (g_round[r-1].entering),
          .state_o (entering)
      );
    end
  end

  function automatic state_t absorbed(state_t state, lane_t word);
    for (int i = 0; i < LongestRate; i++) begin
      state[i] = state[i] ^ (position_q == 5'(i) ? word : '0) ^ {pad && rate == 5'(i + 1), 63'b0};
    end
    return state;
  endfunction

  always_ff @(posedge clk_i) begin
    if (start_i) begin
      if (fresh_i) state_q <= '0;
    end else if (advance_i && permute_o) begin
      state_q <= round(g_round[RoundsPerCycle-1].entering,
                       round_q + round_index_t'(RoundsPerCycle - 1));
    end else if (advance_i && absorb) begin
      state_q <= absorbed(state_q, (take_o ? word_i : '0) ^ (pad ? padding : '0));
    end
  end

  assign word_o = position_q < 5'(LongestRate) ? state_q[position_q] : '0;
  assign function_o = function_q[1:0];

`ifndef SYNTHESIS
  always_ff @(posedge clk_i) if (expect_zero_i) assert (state_q == '0);
`endif

endmodule
