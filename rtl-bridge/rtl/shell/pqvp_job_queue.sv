// Holds each job from its start until its result has been collected. With one place, the registers
// themselves hold the job.
module pqvp_job_queue
  import pqvp_core_pkg::*;
  import pqvp_shell_pkg::*;
#(
    parameter  int unsigned Queue     = 1,
    parameter  int unsigned BusBytes  = 8,
    parameter  bit          Unaligned = 1'b1,
    localparam type         slot_t    = logic [slot_bits(Queue)-1:0]
) (
    input  logic              clk_i,
    input  logic              rst_ni,
    // Registers
    input  control_t          control_i,
    input  logic    [   31:0] command_i,
    input  logic    [3:0][31:0] address_i,
    input  length_t [    3:0] length_i,
    output logic              refused_o,
    output results_t          results_o,
    // Job control
    input  status_t           status_i,
    input  logic              next_i,
    output logic              pending_o,      // a job waits for the core, or is accepted now
    output offer_t            offer_o,
    output job_t              job_o,          // the core's
    output descriptor_t [3:0] descriptors_o,  // what each stream would load
    output logic    [    4:0] used_o,         // places
    // Counters
    output slot_t             core_slot_o,
    output slot_t             shown_slot_o
);
  localparam bit Queued = Queue > 1;
  localparam int unsigned Slots = Queued ? 2 ** $bits(slot_t) : 1;
  typedef logic [$clog2(Queue + 1)-1:0] count_t;

  count_t used_q;  // places
  count_t waiting_q;  // jobs that the core has yet to start
  count_t ended_q;  // results that have yet to be collected
  slot_t core_q, oldest_q, free_slot, next_slot;
  logic reported_q, failed_q;
  logic launch, accept, anew, collect, shown;
  error_e errors_q[Slots];

  function automatic slot_t slot(int unsigned index);
    return slot_t'(index % Slots);
  endfunction

  function automatic logic misaligned(logic [3:0][31:0] address, length_t [3:0] length);
    logic found = 1'b0;
    for (int s = 0; s < 4; s++) found |= length[s] != '0 && address[s] % BusBytes != '0;
    return !Unaligned && found;
  endfunction

  assign launch = (control_i.start || control_i.zeroize) && !control_i.reset;
  assign accept = launch &&
      (control_i.behind ? 32'(used_q) < Queue && !status_i.aborted : !status_i.busy);
  assign refused_o = launch && !accept;
  assign anew = accept && (!control_i.behind || used_q == '0);
  assign collect = control_i.collect && ended_q != '0;

  assign used_o = 5'(used_q);
  assign core_slot_o = slot(32'(core_q));
  assign next_slot = slot(32'(core_q) + 1);
  assign free_slot = slot(32'(next_slot) + 32'(waiting_q));
  // Once all have been collected, the last result stays until the next job.
  assign shown_slot_o = slot(32'(oldest_q) - 32'(ended_q == '0));
  assign shown = ended_q != '0 || (reported_q && !status_i.busy);
  assign results_o = '{5'(ended_q), shown, shown ? errors_q[shown_slot_o] : ErrorNone};

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      {used_q, waiting_q, ended_q, core_q, oldest_q, reported_q, failed_q} <= '0;
    end else if (control_i.reset) begin
      {used_q, waiting_q, ended_q, reported_q, failed_q} <= '0;
    end else begin
      used_q <= anew ? count_t'(1) : used_q + count_t'(accept) - count_t'(collect);
      waiting_q <= Queued ? waiting_q + count_t'(accept) - count_t'(next_i) : '0;
      ended_q <= anew ? '0 : ended_q + count_t'(status_i.ends) - count_t'(collect);
      if (next_i) core_q <= next_slot;
      oldest_q <= anew ? free_slot : slot(32'(oldest_q) + 32'(collect));
      reported_q <= !anew && (reported_q || status_i.ends);
      failed_q <= !anew && (failed_q || (status_i.ends && status_i.error != ErrorNone));
    end
  end

  always_ff @(posedge clk_i) begin
    if (status_i.ends) errors_q[slot(32'(oldest_q)+32'(ended_q))] <= status_i.error;
  end

  assign pending_o = accept || waiting_q != '0;
  assign offer_o.cancelled = Queued && failed_q;
  assign offer_o.zeroize = job_o.zeroize;

  if (!Queued) begin : gen_registers
    logic zeroize_q;
    length_t [3:0] length_q;  // flip-flops that can be cleared take no LUT, as a mask would

    always_ff @(posedge clk_i or negedge rst_ni) begin
      if (!rst_ni) zeroize_q <= 1'b0;
      else if (accept) zeroize_q <= control_i.zeroize;
    end

    always_ff @(posedge clk_i) begin
      if (accept && control_i.zeroize) length_q <= '0;
      else if (!status_i.busy) length_q <= length_i;
    end

    assign job_o = '{zeroize: zeroize_q, command: command_i, length: length_q};
    assign offer_o.overlaps = 1'b0;
    assign offer_o.misaligned = misaligned(address_i, length_q);
    for (genvar s = 0; s < 4; s++) begin : gen_stream
      assign descriptors_o[s] = '{address: address_i[s], length: length_q[s]};
    end
  end else begin : gen_ram
    job_t jobs_q[Slots];
    logic [Inputs-1:0][31:0] inputs_q[Slots];
    logic [31:0] outputs_q[Slots];
    logic misaligned_q[Slots], alone_q[Slots];
    job_t loaded;
    slot_t load_slot;

    // A job waits for the end of the one before if it reads what that writes.
    logic [31:0] written_from_q;
    logic [32:0] written_to_q;
    logic writes_q, zeroized_q, depends;

    always_comb begin
      depends = 1'b0;
      for (int s = 0; s < Inputs; s++) begin
        depends |= writes_q && length_i[s] != '0 && 33'(address_i[s]) < written_to_q &&
            33'(written_from_q) < 33'(address_i[s]) + 33'(length_i[s]);
      end
    end

    always_ff @(posedge clk_i) begin
      if (accept) begin
        jobs_q[free_slot] <= '{control_i.zeroize, command_i, control_i.zeroize ? '0 : length_i};
        inputs_q[free_slot] <= address_i[Inputs-1:0];
        outputs_q[free_slot] <= address_i[OutputStream];
        misaligned_q[free_slot] <= misaligned(address_i, length_i) && !control_i.zeroize;
        alone_q[free_slot] <= anew || control_i.zeroize || zeroized_q || depends ||
            misaligned(address_i, length_i);
        written_from_q <= address_i[OutputStream];
        written_to_q <= 33'(address_i[OutputStream]) + 33'(length_i[OutputStream]);
        writes_q <= length_i[OutputStream] != '0;
        zeroized_q <= control_i.zeroize;
      end
    end

    assign job_o = jobs_q[core_q];
    assign offer_o.overlaps = waiting_q != '0 && !alone_q[next_slot];
    assign offer_o.misaligned = !Unaligned && misaligned_q[core_q];
    assign load_slot = status_i.starts ? core_q : next_slot;
    assign loaded = jobs_q[load_slot];
    for (genvar s = 0; s < Inputs; s++) begin : gen_stream
      assign descriptors_o[s] = '{address: inputs_q[load_slot][s], length: loaded.length[s]};
    end
    assign descriptors_o[OutputStream] = '{outputs_q[core_q], job_o.length[OutputStream]};

    logic unused_fields;
    assign unused_fields = ^{loaded.zeroize, loaded.command, loaded.length[OutputStream]};
  end

  logic unused_status;
  assign unused_status = ^{status_i.starts, status_i.advances, status_i.drains};

endmodule
