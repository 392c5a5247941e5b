// The processor interface and the control unit: checks a job, moves words between the streams and
// the RAMs, and takes each instruction through fetch, decode and execute.
module pqvp_coprocessor_control
  import pqvp_core_pkg::*;
  import pqvp_coprocessor_pkg::*;
(
    input  logic  clk_i,
    input  logic  rst_ni,
    input  logic  clear_i,
    input  logic  start_i,
    input  job_t  job_i,
    output step_t step_o,
    input  logic  advance_i,

    // All these strobes include advance_i.
    output address_t address_o,        // in either RAM
    output logic     write_program_o,
    output logic     write_data_o,
    output logic     read_data_o,
    output logic     wipe_o,
    output logic     zeroized_o,       // zeroize ended in the cycle before; for assertions
    output logic     fetch_o,
    output logic     decode_o,
    output logic     execute_o,

    input logic   halt_i,         // read while decoding
    input error_e illegal_i,
    input logic   done_i,         // read while executing
    input logic   bad_operand_i
);

  typedef enum logic [1:0] {
    JobProgram,
    JobWrite,
    JobRun,
    JobRead
  } job_e;

  typedef struct packed {
    logic [3:0]  reserved_high;
    count_t      address;
    logic [13:0] reserved_low;
    job_e        kind;
  } command_t;

  typedef enum logic [3:0] {
    Refuse,
    Wipe,
    Program,
    Write,
    ReadFirst,  // the data RAM's latency
    Read,
    Fetch,
    Decode,
    Execute
  } state_e;

  command_t command;
  length_t bytes;
  logic [$bits(length_t)-3:0] words;
  state_e state_d, state_q;
  error_e error_q;
  count_t address_q;  // during a run, the program counter
  count_t left_q;  // words to move
  count_t program_words_q;
  logic zeroized_q;

  assign command = job_i.command;
  assign bytes = command.kind == JobRead ? job_i.length[3] : job_i.length[0];
  assign words = 22'(bytes[23:3]) + 22'(bytes[2:0] != '0);

  function automatic error_e refusal();
    logic addressed = command.kind inside {JobWrite, JobRead};
    length_t other = command.kind == JobRead ? job_i.length[0] : job_i.length[3];
    if ({command.reserved_high, command.reserved_low} != '0) return ErrorCommand;
    if (!addressed && command.address != '0) return ErrorCommand;
    if ({job_i.length[2:1], other} != '0) return ErrorLength;
    if ((bytes == '0) != (command.kind == JobRun)) return ErrorLength;
    if (command.kind == JobProgram && (bytes[2:0] != '0 || words > 22'(ProgramWords))) begin
      return ErrorLength;
    end
    if (22'(command.address) + words > 22'(DataWords)) return ErrorOperand;
    return ErrorNone;
  endfunction

  function automatic state_e first_state();
    unique case (command.kind)
      JobProgram: return Program;
      JobWrite: return Write;
      JobRun: return Fetch;
      JobRead: return ReadFirst;
    endcase
  endfunction

  always_comb begin
    step_o  = '{take: '0, give: 1'b0, phase: PhaseLoad, last: 1'b0, error: error_q};
    state_d = state_q;
    case (state_q)
      Wipe: step_o.last = left_q == 1;
      Program, Write: begin
        step_o.take[0] = 1'b1;
        step_o.last = left_q == 1;
      end
      ReadFirst: begin
        step_o.phase = PhaseOutput;
        state_d = Read;
      end
      Read: begin
        step_o.phase = PhaseOutput;
        step_o.give  = 1'b1;
        step_o.last  = left_q == 1;
      end
      Fetch: begin
        step_o.phase = PhaseCompute;
        if (error_q == ErrorNone && address_q == program_words_q) step_o.error = ErrorState;
        step_o.last = step_o.error != ErrorNone;
        state_d = Decode;
      end
      Decode: begin
        step_o.phase = PhaseCompute;
        step_o.error = illegal_i;
        step_o.last = halt_i || illegal_i != ErrorNone;
        state_d = Execute;
      end
      Execute: begin
        step_o.phase = PhaseCompute;
        if (done_i) state_d = Fetch;
      end
      default: step_o.last = 1'b1;
    endcase
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      state_q <= Refuse;
      error_q <= ErrorNone;
      address_q <= '0;
      left_q <= '0;
      program_words_q <= '0;
      zeroized_q <= 1'b0;
    end else begin
      zeroized_q <= wipe_o && step_o.last;
      if (start_i && job_i.zeroize) begin
        state_q <= Wipe;
        error_q <= ErrorNone;
        address_q <= '0;
        left_q <= count_t'(DataWords);
      end else if (start_i) begin
        state_q <= refusal() == ErrorNone ? first_state() : Refuse;
        error_q <= refusal();
        address_q <= command.address;
        left_q <= count_t'(words);
      end else if (advance_i) begin
        state_q <= state_d;
        if (state_q == Execute && bad_operand_i) error_q <= ErrorOperand;
        if (!(state_q inside {Decode, Execute})) address_q <= address_q + 1'b1;
        if (state_q inside {Wipe, Program, Write, Read}) left_q <= left_q - 1'b1;
      end

      if (clear_i || wipe_o) program_words_q <= '0;
      else if (write_program_o) program_words_q <= address_q + 1'b1;
    end
  end

  assign address_o = address_t'(address_q);
  assign wipe_o = advance_i && state_q == Wipe;
  assign write_program_o = advance_i && state_q == Program;
  assign write_data_o = advance_i && state_q == Write;
  assign read_data_o = advance_i && state_q inside {ReadFirst, Read};
  assign fetch_o = advance_i && state_q == Fetch;
  assign decode_o = advance_i && state_q == Decode;
  assign execute_o = advance_i && state_q == Execute;
  // A simulation may begin in reset, with zeroized_q still random at the first edge.
  assign zeroized_o = zeroized_q && rst_ni;

endmodule
