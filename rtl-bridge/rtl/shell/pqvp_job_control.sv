// Takes jobs from start to done: lets the core advance, and catches errors.
//
// With a queue, two jobs can be under way. An input stream is `ahead` once the core has taken its
// last word, and it has loaded the next job. A job is `trailing` once the core has gone on to the
// next, and its writes have yet to end. Only the older of the two ever writes.
module pqvp_job_control
  import pqvp_core_pkg::*;
  import pqvp_shell_pkg::*;
#(
    parameter bit Queued = 1'b0,
    parameter int unsigned WipeCycles = 64  // that zeroize needs to pass through the FIFOs
) (
    input  logic         clk_i,
    input  logic         rst_ni,
    input  logic         reset_i,
    output status_t      status_o,
    // Queue
    input  logic         pending_i,
    input  offer_t       offer_i,
    output logic         next_o,          // the core goes on to the next job
    // Core
    output logic         start_o,
    output logic         clear_o,
    input  step_t        step_i,
    // Streams, inputs first
    output logic   [3:0] load_o,
    input  logic   [3:0] ready_i,
    input  logic   [3:0] exhausted_i,
    output wipe_t        wipe_o,
    output logic         new_reads_o,     // those that follow are of another job
    output logic         read_enable_o,
    output logic         write_enable_o,
    input  logic         more_reads_i,
    input  logic         read_idle_i,
    input  logic         write_idle_i,
    input  logic         read_error_i,
    input  logic         write_error_i
);
  typedef enum logic [1:0] {
    Idle,
    Start,  // the streams load their descriptors, unless they are ahead
    Run,
    Drain   // the core has stopped, and bursts in flight end
  } state_e;

  state_e state_d, state_q;
  error_e error_d, error_q;  // of the core's job
  logic aborted_q;
  logic [$clog2(WipeCycles):0] wiped_q;

  logic [Inputs-1:0] ahead_q, ahead, goes_ahead;
  logic trailing_q, trailing;
  logic writes_q, writes;  // the write DMA has loaded the core's job
  logic ahead_failed_q, trailing_failed_q;

  assign ahead = Queued ? ahead_q : '0;
  assign trailing = Queued && trailing_q;
  assign writes = !Queued || writes_q;

  logic [3:0] wanted, ready, exhausted;
  logic busy, dropped, healthy, advance, overrun, leftover;
  logic reads_next, overlaps, reads_over, finishing, hands_over, trailing_ends;

  assign busy = state_q != Idle;
  assign dropped = reset_i || aborted_q;
  assign healthy = error_q == ErrorNone && !aborted_q && !offer_i.cancelled;
  assign wanted = {step_i.give, step_i.take};
  assign ready = ready_i & {writes, ~ahead};
  assign exhausted = {writes && exhausted_i[OutputStream], exhausted_i[Inputs-1:0] | ahead};
  assign advance = state_q == Run && (wanted & ~ready) == '0;
  assign overrun = state_q == Run && (wanted & exhausted) != '0;
  assign leftover = state_q == Drain && (exhausted | {!writes, Inputs'(0)}) != '1;

  // The next job's reads wait for the last of this one's, and so never delay it.
  assign overlaps = Queued && offer_i.overlaps && writes && healthy;
  assign reads_next = ahead != '0 && state_q != Start;
  assign goes_ahead = overlaps && (reads_next || (read_idle_i && !more_reads_i)) ?
      exhausted_i[Inputs-1:0] & ~ahead : '0;

  assign reads_over = ahead == '0 ? read_idle_i : !reset_i && (read_idle_i || error_d == ErrorNone);
  assign finishing = state_q == Drain && writes && write_idle_i && reads_over && !wipe_o.active;
  assign hands_over = state_q == Drain && overlaps && error_d == ErrorNone && !finishing;
  assign trailing_ends = trailing && write_idle_i;
  assign next_o = !reset_i && (hands_over || (pending_i && (!busy || finishing)));

  assign start_o = state_q == Start && !offer_i.cancelled && !offer_i.misaligned;
  assign load_o[Inputs-1:0] = state_q == Start ? ~ahead : goes_ahead;
  assign load_o[OutputStream] = Queued ? busy && !trailing && !writes : state_q == Start;
  assign new_reads_o = ahead == '0 && load_o[Inputs-1:0] != '0;
  assign read_enable_o = Queued ?
      healthy && (state_q == Run || (ahead != '0 && !leftover)) : state_q == Run;
  assign write_enable_o = trailing ? !trailing_failed_q :
      writes && (state_q == Run || (state_q == Drain && healthy && !leftover));
  // For WipeCycles after the state Start.
  assign wipe_o = '{
          active: offer_i.zeroize && busy && healthy && !(wiped_q[$high(wiped_q)] && wiped_q[0]),
          row: $bits(wipe_o.row)'(wiped_q)
      };

  assign status_o = '{
          busy: busy,
          aborted: aborted_q,
          starts: state_q == Start,
          advances: advance,
          drains: state_q == Drain,
          ends: (finishing || trailing_ends) && !dropped,
          error: !trailing ? error_d : trailing_failed_q ? ErrorBusWrite : ErrorNone
      };

  // The first error stands, unless the job before has failed.
  always_comb begin
    error_d = error_q;
    if (dropped) error_d = ErrorNone;
    else if (offer_i.cancelled) error_d = ErrorCancelled;
    else if (error_q != ErrorNone) error_d = error_q;
    else if (state_q == Start && offer_i.misaligned) error_d = ErrorAlignment;
    else if (state_q == Start && Queued && ahead_failed_q) error_d = ErrorBusRead;
    else if (read_error_i && !reads_next) error_d = ErrorBusRead;
    else if (write_error_i && !trailing) error_d = ErrorBusWrite;
    else if (overrun || leftover) error_d = ErrorLength;
    else if (advance && step_i.last) error_d = step_i.error;
  end

  always_comb begin
    state_d = state_q;
    unique case (state_q)
      Idle: if (next_o) state_d = Start;
      Start: state_d = reset_i || error_d != ErrorNone ? Drain : Run;
      Run: if (reset_i || error_d != ErrorNone || (advance && step_i.last)) state_d = Drain;
      Drain: state_d = next_o ? Start : finishing ? Idle : Drain;
    endcase
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      state_q <= Idle;
      error_q <= ErrorNone;
      aborted_q <= 1'b0;
      clear_o <= 1'b0;
      {ahead_q, ahead_failed_q, trailing_q, trailing_failed_q, writes_q} <= '0;
    end else begin
      state_q <= state_d;
      error_q <= next_o ? ErrorNone : error_d;
      aborted_q <= dropped && state_d != Idle;
      clear_o <= reset_i || (finishing && error_d != ErrorNone);
      ahead_q <= reset_i || state_q == Start ? '0 : ahead_q | goes_ahead;
      ahead_failed_q <= reads_next && !reset_i && (ahead_failed_q || read_error_i);
      trailing_q <= !reset_i && (hands_over || (trailing_q && !trailing_ends));
      trailing_failed_q <= trailing_q && (trailing_failed_q || write_error_i);
      writes_q <= state_d inside {Run, Drain} && (writes_q || load_o[OutputStream] || reset_i);
    end
  end

  always_ff @(posedge clk_i) begin
    if (next_o) wiped_q <= '0;
    else if (wipe_o.active) wiped_q <= wiped_q + 1'b1;
  end

  logic unused_phase;
  assign unused_phase = ^step_i.phase;

endmodule
