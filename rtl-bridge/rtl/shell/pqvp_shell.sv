// An accelerator: one core in the common shell of registers, DMA, FIFOs and counters.
//
// The macro PQVP_CORE names the core's module, and PQVP_CORE_PARAMETERS gives its parameter list.
// PQVP_COUNTERS, if it is defined, is the number of counters that the core drives through events_o.
// With PQVP_OUTER_CORE there is no core inside, and one in another simulator uses the probe ports.
//
// A simulator evaluates logic that follows an input three times a cycle, and what is inside an `if`
// only when it is needed. So the shell's blocks put logic that is seldom used behind its enable.
module pqvp_shell
  import pqvp_core_pkg::*;
  import pqvp_shell_pkg::*;
#(
    parameter int unsigned Design = 0,  // shown in the ID register
    parameter int unsigned BusBytes = 8,  // 4, 8 or 16
    parameter int unsigned FifoBytes = 512,  // of each stream; see pqvp_fifo_ram
    parameter int unsigned Queue = 1,  // jobs that it holds, up to 16
    parameter bit Unaligned = 1'b1,  // a buffer may begin inside a beat
    parameter bit Counters = 1'b1,
    // Bytes in a word of each of the core's streams; 0 for an input that it lacks.
    parameter int unsigned In0Bytes = 4,
    parameter int unsigned In1Bytes = 2,
    parameter int unsigned In2Bytes = 0,
    parameter int unsigned OutBytes = 2
) (
    input  logic                  clk_i,
    input  logic                  rst_ni,
    input  logic [          13:0] dma_strap_i,       // the DMA register after reset
    output logic                  irq_o,
    output logic                  idle_o,            // the clock may stop, if AXI4-Lite is quiet
    // Reads a register with no clock and no side effect.
    input  logic [          11:0] debug_offset_i,
    output logic                  debug_mapped_o,
    output logic [          31:0] debug_data_o,
    // Shows the jobs, so that they can be counted and traced from outside.
    output logic [          54:0] debug_jobs_o,
`ifdef PQVP_COUNTERS
    output logic [8*`PQVP_COUNTERS-1:0] debug_events_o,
`endif
`ifdef PQVP_PROBE
    // The core's own ports, to follow it against a model.
    output logic                  probe_clear_o,
    output logic                  probe_start_o,
    output job_t                  probe_job_o,
    output step_t                 probe_step_o,
    output logic                  probe_advance_o,
    output logic [8*In0Bytes+7:0] probe_in0_o,
    output logic [8*In1Bytes+7:0] probe_in1_o,
    output logic [8*In2Bytes+7:0] probe_in2_o,
    output logic [8*OutBytes-1:0] probe_out_o,
`ifndef PQVP_OUTER_CORE
    output logic [     3:0][15:0] probe_bits_o,      // of the core's four data ports
`endif
`endif
`ifdef PQVP_OUTER_CORE
    input  step_t                 outer_step_i,
    input  logic [8*OutBytes-1:0] outer_out_i,
`ifdef PQVP_COUNTERS
    input  logic [8*`PQVP_COUNTERS-1:0] outer_events_i,
`endif
`endif
    // AXI4-Lite slave
    input  logic                  s_axil_awvalid_i,
    output logic                  s_axil_awready_o,
    input  logic [          11:0] s_axil_awaddr_i,
    input  logic                  s_axil_wvalid_i,
    output logic                  s_axil_wready_o,
    input  logic [          31:0] s_axil_wdata_i,
    input  logic [           3:0] s_axil_wstrb_i,
    output logic                  s_axil_bvalid_o,
    input  logic                  s_axil_bready_i,
    output logic [           1:0] s_axil_bresp_o,
    input  logic                  s_axil_arvalid_i,
    output logic                  s_axil_arready_o,
    input  logic [          11:0] s_axil_araddr_i,
    output logic                  s_axil_rvalid_o,
    input  logic                  s_axil_rready_i,
    output logic [          31:0] s_axil_rdata_o,
    output logic [           1:0] s_axil_rresp_o,
    // AXI4 master; an ID is a stream's number
    output logic                  m_axi_awvalid_o,
    input  logic                  m_axi_awready_i,
    output logic [           1:0] m_axi_awid_o,
    output logic [          31:0] m_axi_awaddr_o,
    output logic [           7:0] m_axi_awlen_o,
    output logic [           2:0] m_axi_awsize_o,
    output logic [           1:0] m_axi_awburst_o,
    output logic [           2:0] m_axi_awprot_o,
    output logic                  m_axi_wvalid_o,
    input  logic                  m_axi_wready_i,
    output logic [8*BusBytes-1:0] m_axi_wdata_o,
    output logic [  BusBytes-1:0] m_axi_wstrb_o,
    output logic                  m_axi_wlast_o,
    input  logic                  m_axi_bvalid_i,
    output logic                  m_axi_bready_o,
    input  logic [           1:0] m_axi_bid_i,
    input  logic [           1:0] m_axi_bresp_i,
    output logic                  m_axi_arvalid_o,
    input  logic                  m_axi_arready_i,
    output logic [           1:0] m_axi_arid_o,
    output logic [          31:0] m_axi_araddr_o,
    output logic [           7:0] m_axi_arlen_o,
    output logic [           2:0] m_axi_arsize_o,
    output logic [           1:0] m_axi_arburst_o,
    output logic [           2:0] m_axi_arprot_o,
    input  logic                  m_axi_rvalid_i,
    output logic                  m_axi_rready_o,
    input  logic [           1:0] m_axi_rid_i,
    input  logic [8*BusBytes-1:0] m_axi_rdata_i,
    input  logic [           1:0] m_axi_rresp_i,
    input  logic                  m_axi_rlast_i
);
  if (!(BusBytes inside {4, 8, 16}) || OutBytes == 0 || Queue - 1 > 15) begin : gen_check
    $error("pqvp_shell: BusBytes must be 4, 8 or 16, Queue 1 to 16, and the core needs an output");
  end

  localparam int unsigned MostBeats = most_beats(BusBytes, FifoBytes);
  typedef logic [$clog2(BusBytes)-1:0] lane_t;

  logic write_valid, write_mapped, read_valid;
  write_t write, written;
  read_t read, debug;
  control_t control;
  dma_t dma;
  logic [31:0] command;
  logic [3:0][31:0] address;
  length_t [3:0] length;
  logic refused;
  results_t results;
  logic [4:0] used;
  logic [slot_bits(Queue)-1:0] core_slot, shown_slot;
  logic [31:0] count[2];

  offer_t offer;
  status_t status;
  job_t job;
  step_t step;
  logic pending, next, start, clear, advance;
  descriptor_t [3:0] descriptors;
  len_t longest_q;
  wipe_t wipe;
  logic [3:0] load, ready, exhausted;
  logic new_reads, read_enable, write_enable, read_idle, write_idle;
  logic [Inputs-1:0] more, request, grant;
  burst_t burst[Inputs];
  lane_t lane[4];
  logic [8*BusBytes-1:0] rotated;
  logic [8*OutBytes-1:0] out;

  assign advance = status.advances;
  assign idle_o = !status.busy && !clear;
  assign {debug_mapped_o, debug_data_o} = debug;
  assign debug_jobs_o = {used, results.count, job.command, job.zeroize, step.phase, status};

  always_ff @(posedge clk_i) begin
    longest_q <= 32'(dma.burst) < MostBeats ? dma.burst : len_t'(MostBeats - 1);
  end

  assign m_axi_awid_o = 2'(OutputStream);
  assign m_axi_awsize_o = 3'($clog2(BusBytes));
  assign m_axi_arsize_o = 3'($clog2(BusBytes));
  assign m_axi_awburst_o = BurstIncr;
  assign m_axi_arburst_o = BurstIncr;
  assign m_axi_awprot_o = ProtData;
  assign m_axi_arprot_o = ProtData;
  assign m_axi_bready_o = 1'b1;
  assign m_axi_rready_o = 1'b1;

  logic unused_bid;
  assign unused_bid = ^m_axi_bid_i;

  pqvp_axil_slave u_slave (
      .clk_i,
      .rst_ni,
      .awvalid_i(s_axil_awvalid_i),
      .awready_o(s_axil_awready_o),
      .awaddr_i(s_axil_awaddr_i),
      .wvalid_i(s_axil_wvalid_i),
      .wready_o(s_axil_wready_o),
      .wdata_i(s_axil_wdata_i),
      .wstrb_i(s_axil_wstrb_i),
      .bvalid_o(s_axil_bvalid_o),
      .bready_i(s_axil_bready_i),
      .bresp_o(s_axil_bresp_o),
      .arvalid_i(s_axil_arvalid_i),
      .arready_o(s_axil_arready_o),
      .rvalid_o(s_axil_rvalid_o),
      .rready_i(s_axil_rready_i),
      .rdata_o(s_axil_rdata_o),
      .rresp_o(s_axil_rresp_o),
      .write_valid_o(write_valid),
      .write_o(write),
      .written_o(written),
      .write_mapped_i(write_mapped),
      .read_valid_o(read_valid),
      .read_i(read)
  );

  pqvp_registers #(
      .Design(Design),
      .BusBytes(BusBytes),
      .FifoBytes(FifoBytes),
      .Queue(Queue),
      .Unaligned(Unaligned),
      .Counters(Counters)
  ) u_registers (
      .clk_i,
      .rst_ni,
      .dma_strap_i,
      .write_valid_i(write_valid),
      .write_i(write),
      .written_i(written),
      .write_mapped_o(write_mapped),
      .read_valid_i(read_valid),
      .read_offset_i(s_axil_araddr_i),
      .read_o(read),
      .debug_offset_i,
      .debug_o(debug),
      .control_o(control),
      .dma_o(dma),
      .command_o(command),
      .address_o(address),
      .length_o(length),
      .busy_i(status.busy),
      .refused_i(refused),
      .succeeded_i(status.ends && status.error == ErrorNone && !job.zeroize),
      .results_i(results),
      .count_i(count),
      .irq_o
  );

  pqvp_job_queue #(
      .Queue(Queue),
      .BusBytes(BusBytes),
      .Unaligned(Unaligned)
  ) u_queue (
      .clk_i,
      .rst_ni,
      .control_i(control),
      .command_i(command),
      .address_i(address),
      .length_i(length),
      .refused_o(refused),
      .results_o(results),
      .status_i(status),
      .next_i(next),
      .pending_o(pending),
      .offer_o(offer),
      .job_o(job),
      .descriptors_o(descriptors),
      .used_o(used),
      .core_slot_o(core_slot),
      .shown_slot_o(shown_slot)
  );

  pqvp_job_control #(
      .Queued(Queue > 1),
      .WipeCycles(FifoBytes / BusBytes)
  ) u_control (
      .clk_i,
      .rst_ni,
      .reset_i(control.reset),
      .status_o(status),
      .pending_i(pending),
      .offer_i(offer),
      .next_o(next),
      .start_o(start),
      .clear_o(clear),
      .step_i(step),
      .load_o(load),
      .ready_i(ready),
      .exhausted_i(exhausted),
      .wipe_o(wipe),
      .new_reads_o(new_reads),
      .read_enable_o(read_enable),
      .write_enable_o(write_enable),
      .more_reads_i(more != '0),
      .read_idle_i(read_idle),
      .write_idle_i(write_idle),
      .read_error_i(m_axi_rvalid_i && m_axi_rresp_i != RespOkay),
      .write_error_i(m_axi_bvalid_i && m_axi_bresp_i != RespOkay)
  );

  // All inputs share one rotator, which puts a stream's first byte in the lowest lane.
  assign lane[OutputStream] = '0;
  always_comb begin
    rotated = m_axi_rdata_i;
    for (int k = 0; k < $bits(lane_t); k++) begin
      if (lane[m_axi_rid_i][k]) begin
        rotated = rotated >> 8 * 2 ** k | rotated << 8 * (BusBytes - 2 ** k);
      end
    end
    if (wipe.active) rotated = '0;
  end

  for (genvar s = 0; s < Inputs; s++) begin : gen_input
    localparam int unsigned WordBytes = s == 0 ? In0Bytes : s == 1 ? In1Bytes : In2Bytes;
    logic [8*(WordBytes == 0 ? 1 : WordBytes)-1:0] word;

    if (WordBytes == 0) begin : gen_absent
      logic unused_stream;
      assign unused_stream = ^{descriptors[s], load[s], grant[s], rotated};
      assign {word, more[s], request[s], burst[s], lane[s], ready[s]} = '0;
      assign exhausted[s] = job.length[s] == '0;
    end else begin : gen_present
      pqvp_input_stream #(
          .BusBytes (BusBytes),
          .FifoBytes(FifoBytes),
          .WordBytes(WordBytes),
          .Unaligned(Unaligned)
      ) u_stream (
          .clk_i,
          .load_i(load[s]),
          .descriptor_i(descriptors[s]),
          .longest_i(longest_q),
          .wipe_i(wipe.active),
          .more_o(more[s]),
          .request_o(request[s]),
          .burst_o(burst[s]),
          .grant_i(grant[s]),
          .lane_o(lane[s]),
          .beat_i(m_axi_rvalid_i && m_axi_rid_i == 2'(s)),
          .data_i(rotated),
          .exhausted_o(exhausted[s]),
          .ready_o(ready[s]),
          .word_o(word),
          .take_i(advance && step.take[s])
      );
    end
  end

  pqvp_read_dma u_read_dma (
      .clk_i,
      .rst_ni,
      .restart_i(new_reads),
      .enable_i(read_enable),
      .outstanding_i(dma.outstanding),
      .request_i(request),
      .burst_i(burst),
      .grant_o(grant),
      .idle_o(read_idle),
      .arvalid_o(m_axi_arvalid_o),
      .arready_i(m_axi_arready_i),
      .arid_o(m_axi_arid_o),
      .araddr_o(m_axi_araddr_o),
      .arlen_o(m_axi_arlen_o),
      .last_beat_i(m_axi_rvalid_i && m_axi_rlast_i)
  );

  pqvp_write_dma #(
      .BusBytes (BusBytes),
      .FifoBytes(FifoBytes),
      .WordBytes(OutBytes),
      .Unaligned(Unaligned)
  ) u_write_dma (
      .clk_i,
      .rst_ni,
      .load_i(load[OutputStream]),
      .descriptor_i(descriptors[OutputStream]),
      .longest_i(longest_q),
      .outstanding_i(dma.outstanding),
      .enable_i(write_enable),
      .wipe_i(wipe),
      .idle_o(write_idle),
      .exhausted_o(exhausted[OutputStream]),
      .ready_o(ready[OutputStream]),
      .word_i(out),
      .give_i(advance && step.give),
      .awvalid_o(m_axi_awvalid_o),
      .awready_i(m_axi_awready_i),
      .awaddr_o(m_axi_awaddr_o),
      .awlen_o(m_axi_awlen_o),
      .wvalid_o(m_axi_wvalid_o),
      .wready_i(m_axi_wready_i),
      .wdata_o(m_axi_wdata_o),
      .wstrb_o(m_axi_wstrb_o),
      .wlast_o(m_axi_wlast_o),
      .response_i(m_axi_bvalid_i)
  );

  logic [4:0][7:0] cycles;  // as the registers lie: busy, the three phases, drain

  assign cycles = {
    8'(status.drains),
    8'(advance && step.phase == PhaseOutput),
    8'(advance && !(step.phase inside {PhaseLoad, PhaseOutput})),
    8'(advance && step.phase == PhaseLoad),
    8'd1
  };

`ifdef PQVP_COUNTERS
  logic [`PQVP_COUNTERS-1:0][7:0] events;
  logic [`PQVP_COUNTERS+4:0][7:0] counted;

  assign debug_events_o = events;
  assign counted = {advance && !job.zeroize ? events : '0, cycles};
`else
  logic [4:0][7:0] counted;

  assign counted = cycles;
`endif

  if (Counters) begin : gen_counters
    pqvp_counters #(
        .Counters($size(counted)),
        .Queue(Queue)
    ) u_counters (
        .clk_i,
        .clear_i(next),
        .enable_i(status.busy),
        .events_i(counted),
        .core_slot_i(core_slot),
        .shown_slot_i(shown_slot),
        .read_offset_i('{s_axil_araddr_i, debug_offset_i}),
        .count_o(count)
    );
  end else begin : gen_no_counters
    logic unused_counts;
    assign unused_counts = ^{counted, core_slot, shown_slot};
    assign count = '{default: '0};
  end

`ifdef PQVP_OUTER_CORE
  assign {step, out} = {outer_step_i, outer_out_i};
`ifdef PQVP_COUNTERS
  assign events = outer_events_i;
`endif
`else
  `PQVP_CORE #(`PQVP_CORE_PARAMETERS) u_core (
      .clk_i,
      .rst_ni,
      .clear_i(clear),
      .start_i(start),
      .job_i(job),
      .step_o(step),
      .advance_i(advance),
`ifdef PQVP_COUNTERS
      .events_o(events),
`endif
      .in0_i(gen_input[0].word),
      .in1_i(gen_input[1].word),
      .in2_i(gen_input[2].word),
      .out_o(out)
  );
`ifdef PQVP_PROBE
  assign probe_bits_o = {
    16'($bits(u_core.out_o)),
    16'($bits(u_core.in2_i)),
    16'($bits(u_core.in1_i)),
    16'($bits(u_core.in0_i))
  };
`endif
`endif

`ifdef PQVP_PROBE
  assign {probe_clear_o, probe_start_o, probe_advance_o} = {clear, start, advance};
  assign {probe_job_o, probe_step_o, probe_out_o} = {job, step, out};
  assign probe_in0_o = $bits(probe_in0_o)'(gen_input[0].word);
  assign probe_in1_o = $bits(probe_in1_o)'(gen_input[1].word);
  assign probe_in2_o = $bits(probe_in2_o)'(gen_input[2].word);
`endif

endmodule
