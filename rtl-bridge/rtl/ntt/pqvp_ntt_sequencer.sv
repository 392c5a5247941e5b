// Checks a job, and issues its program's instructions in order. Each waits for its unit, and until
// the other unit has left the polynomial RAMs that it needs.
module pqvp_ntt_sequencer
  import pqvp_core_pkg::*;
  import pqvp_ntt_pkg::*;
  import pqvp_ntt_rom_pkg::*;
(
    input  logic   clk_i,
    input  logic   rst_ni,
    input  logic   clear_i,
    input  logic   start_i,
    input  job_t   job_i,
    input  logic   advance_i,
    output logic   refused_o,
    output logic   last_o,
    output error_e error_o,
    output logic   dsa_o,

    // With its indices added. The three strobes leave out advance_i.
    output instruction_t       instruction_o,
    output length_t            bytes_o,
    output polynomial_t  [3:0] polynomials_o,
    output logic               stream_o,
    output logic               arithmetic_o,
    output logic               retry_o,
    input  logic               stream_busy_i,
    input  logic               arithmetic_busy_i,
    input  logic               failed_i
);

  entry_t entry;
  error_e refusal, refusal_q;
  instruction_t instruction_q;
  op_e op;
  address_t after_q, address;
  logic [5:0] held_q;
  logic [3:0] i_q, j_q, index, rams, stream_rams_q, arithmetic_rams_q;
  logic [15:0] kappa_q, next_kappa;
  logic dsa_q, half_q, half, idle, issues, jumps, gives_up;

  always_comb begin
    entry = job_i.zeroize ? '0 : entry_of(job_i.command);
    refusal = entry.needs != '0 && entry.needs != held_q ? ErrorState : ErrorNone;
    for (int s = 0; s < 4; s++) begin
      if (entry.lengths[s] != '1 && entry.lengths[s] != job_i.length[s]) refusal = ErrorLength;
    end
    if (!entry.known) refusal = job_i.zeroize ? ErrorNone : ErrorCommand;
  end

  assign op = instruction_q.op;
  assign index = instruction_q.index == IndexI ? i_q : instruction_q.index == IndexJ ? j_q : '0;
  assign half = half_q ^ (op == OpDecode);

  always_comb begin
    address_t words;
    words = address_t'({9'(index) * 9'(instruction_q.bits), 2'b0});
    instruction_o = instruction_q;
    instruction_o.from += words;
    instruction_o.to += words;
    if (!(op inside {OpDecode, OpEncode})) instruction_o.value[15:0] += 16'(index) +
        (instruction_q.source == FromNonce ? kappa_q : '0);
    if (instruction_q.source == FromIndices) instruction_o.value[11:8] = i_q ^ j_q ^ index;
    instruction_o.twists &= i_q == '0;
    if (op == OpDecode) instruction_o.slots[A] = SlotHandover;
    if (op >= OpPointwise && instruction_q.fresh && j_q == '0) instruction_o.slots[A] = SlotNone;

    bytes_o = length_t'(instruction_q.bytes);
    if (bytes_o == '0) bytes_o = job_i.length[instruction_q.source == FromPort1 ? 1 : 2];

    rams = '0;
    for (int s = 0; s < 4; s++) begin
      case (instruction_o.slots[s])
        SlotRow: polynomials_o[s] = '{1'b1, 2'd0, i_q[2:0]};
        SlotLastRow: polynomials_o[s] = '{1'b1, 2'd0, 3'd7};
        SlotY: polynomials_o[s] = '{1'b1, 2'd1, 3'd0};
        SlotTwin: polynomials_o[s] = Twin;
        SlotHandover: polynomials_o[s] = '{1'b1, {1'b1, half}, 3'd0};
        default: polynomials_o[s] = '0;
      endcase
      rams |= 4'(polynomials_o[s].valid) << polynomials_o[s].ram;
    end
  end

  assign idle = !stream_busy_i && !arithmetic_busy_i;
  assign stream_o = op >= OpMove && op < OpForward && !stream_busy_i &&
      !(arithmetic_busy_i && (rams & arithmetic_rams_q) != '0);
  assign arithmetic_o = op >= OpForward && !arithmetic_busy_i &&
      !(stream_busy_i && (rams & stream_rams_q) != '0);
  assign issues = stream_o || arithmetic_o || op inside {OpJump, OpNext} || (op < OpJump && idle);

  assign next_kappa = kappa_q + 16'(instruction_q.limit);
  assign gives_up = failed_i &&
      (op == OpRefuse || (op == OpRetry && next_kappa == instruction_q.value[15:0]));
  assign retry_o = op == OpRetry && idle && failed_i;
  assign jumps = op == OpJump || retry_o || (op == OpNext && index + 1'b1 != instruction_q.limit[3:0]);
  assign address = jumps ? instruction_q.to : after_q;

  assign refused_o = refusal_q != ErrorNone;
  assign last_o = refused_o || (idle && (op == OpEnd || gives_up));
  assign error_o = refused_o ? refusal_q : gives_up ? ErrorOperand : ErrorNone;
  assign dsa_o = dsa_q;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) held_q <= '0;
    else if (clear_i) held_q <= '0;
    else if (start_i) held_q <= entry.leaves;
  end

  always_ff @(posedge clk_i) begin
    if (start_i) begin
      refusal_q <= refusal;
      dsa_q <= entry.dsa;
      instruction_q.op <= OpJump;
      instruction_q.to <= entry.start;
      {i_q, j_q, kappa_q, half_q} <= '0;
    end else if (advance_i && issues) begin
      instruction_q <= instruction_at(address);
      after_q <= address + 1'b1;
      half_q <= half;
      if (stream_o) stream_rams_q <= rams;
      if (arithmetic_o) arithmetic_rams_q <= rams;
      if (op == OpNext && instruction_q.index == IndexI) i_q <= jumps ? i_q + 1'b1 : '0;
      if (op == OpNext && instruction_q.index == IndexJ) j_q <= jumps ? j_q + 1'b1 : '0;
      if (retry_o) {i_q, j_q, kappa_q} <= {8'b0, next_kappa};
    end
  end

endmodule
