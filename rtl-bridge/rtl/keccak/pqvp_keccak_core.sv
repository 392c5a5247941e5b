// The Keccak engine, as a core for the shell. docs/designs/keccak.md describes it.
module pqvp_keccak_core
  import pqvp_core_pkg::*;
#(
    parameter int unsigned RoundsPerCycle = 1  // divides 24
) (
    input  logic  clk_i,
    input  logic  rst_ni,
    input  logic  clear_i,
    input  logic  start_i,
    input  job_t  job_i,
    output step_t step_o,
    input  logic  advance_i,

    input  logic [63:0] in0_i,  // the message
    input  logic [ 7:0] in1_i,
    input  logic [ 7:0] in2_i,
    output logic [63:0] out_o   // the digest
);

  typedef struct packed {
    logic [25:0] reserved;
    logic        permute;  // a whole state, from memory to memory
    logic        open;     // more of the message follows
    logic        append;   // to an open message
    logic        squeeze;  // more of the last SHAKE
    logic        shake;
    logic        stronger;  // SHA3-512 or SHAKE256
  } command_t;

  // What the last job left for the next.
  typedef enum logic [1:0] {
    HeldNothing,
    HeldMessage,
    HeldShake
  } held_e;

  localparam length_t StateBytes = 200;

  command_t command;
  length_t in_bytes, out_bytes;
  logic [1:0] held_function;
  held_e held_q;
  error_e error_q;
  logic hashing, permute, take, give, last, zeroized_q;

  assign command   = job_i.command;
  assign in_bytes  = job_i.length[0];
  assign out_bytes = job_i.length[3];

  function automatic logic lengths_suit();
    if (job_i.length[2:1] != '0) return 1'b0;
    if (command.permute) return in_bytes == StateBytes && out_bytes == StateBytes;
    if (command.squeeze) return in_bytes == '0 && out_bytes != '0;
    if (command.open) return in_bytes != '0 && in_bytes[2:0] == '0 && out_bytes == '0;
    return command.shake || out_bytes <= (command.stronger ? 64 : 32);
  endfunction

  function automatic error_e refusal();
    if (command.reserved != '0) return ErrorCommand;
    if ((command.squeeze || command.permute) && $countones(command) > 1) return ErrorCommand;
    if (!lengths_suit()) return ErrorLength;
    if (command.squeeze && held_q != HeldShake) return ErrorState;
    if (command.append && (held_q != HeldMessage || held_function != command[1:0])) begin
      return ErrorState;
    end
    return ErrorNone;
  endfunction

  function automatic held_e left_behind();
    if (job_i.zeroize) return HeldNothing;
    if (command.open) return HeldMessage;
    return (command.shake || command.squeeze) && out_bytes[2:0] == '0 ? HeldShake : HeldNothing;
  endfunction

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      held_q <= HeldNothing;
      error_q <= ErrorNone;
      zeroized_q <= 1'b0;
    end else begin
      zeroized_q <= advance_i && job_i.zeroize;
      if (start_i) error_q <= job_i.zeroize ? ErrorNone : refusal();
      if (clear_i) held_q <= HeldNothing;
      else if (start_i) held_q <= left_behind();
    end
  end

  assign hashing = !job_i.zeroize && error_q == ErrorNone;

  always_comb begin
    step_o = '{take: '0, give: 1'b0, phase: PhaseLoad, last: 1'b1, error: error_q};
    if (hashing) begin
      step_o.take[0] = take;
      step_o.give = give;
      step_o.phase = permute ? PhaseCompute : give ? PhaseOutput : PhaseLoad;
      step_o.last = last;
    end
  end

  pqvp_keccak_sponge #(
      .RoundsPerCycle(RoundsPerCycle),
      .LengthBits($bits(length_t)),
      .HasBare(1'b1)
  ) u_sponge (
      .clk_i,
      // A simulation may begin in reset, with zeroized_q still random at the first edge.
      .expect_zero_i(zeroized_q && rst_ni),
      .start_i,
      .fresh_i(job_i.zeroize || !(command.squeeze || command.append)),
      .function_i({command.permute, command[1:0]}),
      .open_i(command.open),
      .in_bytes_i(in_bytes),
      .out_bytes_i(out_bytes),
      .advance_i(advance_i && hashing),
      .permute_o(permute),
      .take_o(take),
      .give_o(give),
      .last_o(last),
      .word_i(in0_i),
      .word_o(out_o),
      .function_o(held_function)
  );

  logic unused;
  assign unused = ^{in1_i, in2_i};

endmodule
