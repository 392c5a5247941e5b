// The upper half of the control unit: checks a job, and takes it from stage to stage.
module pqvp_scloud_sequencer
  import pqvp_core_pkg::*;
  import pqvp_scloud_pkg::*;
(
    input  logic  clk_i,
    input  logic  rst_ni,
    input  logic  clear_i,    // drops the job
    input  logic  start_i,
    input  job_t  job_i,
    output step_t step_o,
    input  logic  advance_i,

    input logic stage_ends_i,
    input logic take_i,
    input logic give_i,

    output level_e     level_o,
    output operation_e operation_o,
    output stage_e     stage_o,
    output logic       storing_o     // the compute phase is over, so fields move out
);

  localparam length_t SeedBytes = 32;

  stage_e stage_q, next_stage, ciphertext;
  error_e error_q;
  logic storing_q, computing;

  assign level_o = level_e'(job_i.command[9:8]);
  assign operation_o = operation_e'(job_i.command[2:0]);
  assign stage_o = stage_q;
  assign storing_o = storing_q;
  assign computing = stage_q >= Expand;
  assign ciphertext = level_o == Level192 ? MoveC1 : MoveC1Low;

  // Result, seed, ciphertext and key.
  function automatic length_t [3:0] lengths();
    length_t none = '0;
    length_t message, pke_sk, pk, ct, sk;
    case (level_o)
      Level128: {message, pke_sk, pk, ct} = {24'd16, 24'd1200, 24'd7216, 24'd5456};
      Level192: {message, pke_sk, pk, ct} = {24'd24, 24'd1792, 24'd11152, 24'd10832};
      default:  {message, pke_sk, pk, ct} = {24'd32, 24'd3080, 24'd18760, 24'd16916};
    endcase
    sk = pke_sk + pk + SeedBytes + SeedBytes;
    case (operation_o)
      PkeKeygen: return {pke_sk + pk, SeedBytes, none, none};
      PkeEncrypt: return {ct, message + SeedBytes, none, pk};
      PkeDecrypt: return {message, none, ct, pke_sk};
      Keygen: return {sk, SeedBytes + SeedBytes, none, none};
      Encaps: return {message + ct, message, none, pk};
      default: return {message, none, ct, sk};
    endcase
  endfunction

  function automatic error_e refusal();
    if (job_i.zeroize) return ErrorNone;
    if (!(job_i.command[31:8] inside {[1 : 3]})) return ErrorCommand;
    if (!(job_i.command[7:0] inside {[1 : 6]})) return ErrorCommand;
    return job_i.length == lengths() ? ErrorNone : ErrorLength;
  endfunction

  function automatic stage_e first_stage(error_e error);
    if (job_i.zeroize) return Wipe;
    if (error != ErrorNone) return Refuse;
    if (generates_keys(operation_o)) return MoveCoins;
    return operation_o inside {PkeEncrypt, Encaps} ? MoveB : MoveS;
  endfunction

  always_comb begin
    next_stage = Idle;
    case (stage_q)
      MoveS: next_stage = operation_o == PkeDecrypt ? ciphertext : MoveB;
      MoveB: next_stage = MoveSeedA;
      MoveSeedA: begin
        if (operation_o inside {Keygen, Decaps}) next_stage = MoveHpk;
        else if (!storing_q) next_stage = MoveMessage;
      end
      MoveHpk: next_stage = MoveZ;
      MoveZ: if (!storing_q) next_stage = operation_o == Decaps ? ciphertext : Expand;
      MoveMessage: if (!storing_q) next_stage = operation_o == Encaps ? HashKey : MoveCoins;
      MoveCoins: next_stage = operation_o == Keygen ? MoveZ : Expand;
      MoveSecret: if (operation_o == Encaps) next_stage = ciphertext;

      MoveC1Low: next_stage = MoveC1High;
      MoveC1High: next_stage = MoveC2;
      MoveC1: next_stage = MoveC2Low;
      MoveC2Low: next_stage = MoveC2High;
      MoveC2, MoveC2High: if (!storing_q) next_stage = MultiplyCS;

      MultiplyCS: next_stage = Decode;
      Decode: next_stage = operation_o == Decaps ? Derive : MoveMessage;
      HashKey: next_stage = operation_o == Encaps ? Derive : MoveS;
      Derive: next_stage = Expand;
      Expand: next_stage = Sample;
      Sample: next_stage = generates_keys(operation_o) ? MultiplyAS : MultiplySB;
      MultiplyAS: next_stage = operation_o == Keygen ? HashKey : MoveS;
      MultiplySB: next_stage = MultiplySA;
      MultiplySA: next_stage = operation_o == PkeEncrypt ? ciphertext : HashCiphertext;
      HashCiphertext: next_stage = MoveSecret;
      default: ;
    endcase
  end

  always_comb begin
    step_o.take = '0;
    case (stage_q)
      MoveS, MoveB, MoveSeedA, MoveHpk: step_o.take[0] = take_i;
      MoveZ: step_o.take[operation_o==Decaps ? 0 : 2] = take_i;
      MoveCoins, MoveMessage: step_o.take[2] = take_i;
      default: step_o.take[1] = take_i;
    endcase
    step_o.give  = give_i;
    step_o.phase = computing ? PhaseCompute : storing_q ? PhaseOutput : PhaseLoad;
    step_o.last  = stage_ends_i && next_stage == Idle;
    step_o.error = error_q;
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      stage_q   <= Idle;
      error_q   <= ErrorNone;
      storing_q <= 1'b0;
    end else if (clear_i) begin
      stage_q <= Idle;
    end else if (start_i) begin
      stage_q   <= first_stage(refusal());
      error_q   <= refusal();
      storing_q <= 1'b0;
    end else if (advance_i && stage_ends_i) begin
      stage_q <= next_stage;
      if (computing) storing_q <= 1'b1;
    end
  end

endmodule
