// The register file that docs/reference/registers.md describes.
module pqvp_registers
  import pqvp_core_pkg::*;
  import pqvp_shell_pkg::*;
  import pqvp_registers_pkg::*;
#(
    parameter int unsigned Design = 0,
    parameter int unsigned BusBytes = 8,
    parameter int unsigned FifoBytes = 512,
    parameter int unsigned Queue = 1,
    parameter bit Unaligned = 1'b1,
    parameter bit Counters = 1'b1
) (
    input  logic                  clk_i,
    input  logic                  rst_ni,
    input  dma_t                  dma_strap_i,
    input  logic                  write_valid_i,
    input  write_t                write_i,
    input  write_t                written_i,       // write_i, a cycle later
    output logic                  write_mapped_o,
    input  logic                  read_valid_i,
    input  logic      [11:0]      read_offset_i,
    output read_t                 read_o,          // from the cycle after read_valid_i
    input  logic      [11:0]      debug_offset_i,
    output read_t                 debug_o,         // at once
    output control_t              control_o,
    output dma_t                  dma_o,
    output logic      [31:0]      command_o,
    output logic      [3:0][31:0] address_o,
    output length_t   [3:0]       length_o,
    input  logic                  busy_i,
    input  logic                  refused_i,       // the start in this cycle
    input  logic                  succeeded_i,     // a job has, in this cycle
    input  results_t              results_i,
    input  logic      [31:0]      count_i[2],      // at those two offsets; 0 at any other register
    output logic                  irq_o
);
  localparam logic [31:0] Caps = BusBytes << CapsBusBytesLsb |
      $clog2(FifoBytes) << CapsFifoLog2Lsb | (Queue - 1) << CapsQueueLsb |
      (Unaligned ? 0 : 1) << CapsAlignedOnlyLsb | (Counters ? 0 : 1) << CapsNoCountersLsb;
  localparam logic [11:0] MapEnd = RegCoreCounter + 12'(RegCoreCounterCount) * RegCoreCounterStride;

  logic done, rejected_q, irq_enable_q;
  logic [IrqEnableCoalesceBits-1:0] coalesce_q;
  logic [31:0] jobs_q;
  logic strapped_q;  // the DMA register has taken its straps, during reset and for a cycle after

  function automatic logic [11:0] word_of(logic [11:0] offset);
    return offset & ~12'h003;
  endfunction

  function automatic logic is_descriptor(logic [11:0] offset);
    return offset / (4 * RegStreamAddressStride) == RegStreamAddress / (4 * RegStreamAddressStride);
  endfunction

  // Reading has no side effect.
  function automatic read_t read(logic [11:0] offset, logic [31:0] address, length_t length,
                                 logic [31:0] count);
    logic [31:0] value = results_i.shown ? count : '0;
    if (is_descriptor(offset)) value = offset[2] ? 32'(length) : address;
    case (word_of(offset))
      RegId: value = Design << IdDesignLsb | IdVersionReset << IdVersionLsb;
      RegCaps: value = Caps;
      RegStatus: begin
        value[StatusBusyLsb] = busy_i;
        value[StatusDoneLsb] = done;
        value[StatusRejectedLsb] = rejected_q;
        value[StatusErrorLsb+:StatusErrorBits] = results_i.error;
      end
      RegIrqEnable: begin
        value[IrqEnableDoneLsb] = irq_enable_q;
        value[IrqEnableCoalesceLsb+:IrqEnableCoalesceBits] = coalesce_q;
      end
      RegDma: value = 32'(dma_o);
      RegCommand: value = command_o;
      RegJobs: value = jobs_q;
      default: ;
    endcase
    return '{mapped: word_of(offset) < MapEnd, data: value};
  endfunction

  // Kept, each bit is one LUT, as in pqvp_mux. The debug port must vanish if it is left open.
  (* keep *) logic [31:0] read_address;
  (* keep *) length_t read_length;

  assign read_address = address_o[read_offset_i[4:3]];
  assign read_length = length_o[read_offset_i[4:3]];

  always_comb begin
    automatic logic [1:0] stream = debug_offset_i[4:3];
    debug_o = read(debug_offset_i, address_o[stream], length_o[stream], count_i[1]);
  end

  always_ff @(posedge clk_i) begin
    if (read_valid_i) read_o <= read(read_offset_i, read_address, read_length, count_i[0]);
  end

  logic [11:0] target;
  logic [31:0] data;
  logic job_locked;
  // DMA and a job's registers are written as the response is given, from where the slave holds the
  // write. That saves a multiplexer for each bit, and no request after the response can tell.
  logic writes_job_q, writes_dma_q;

  assign target = write_i.offset & ~12'h003;
  assign data = write_i.data;
  assign write_mapped_o = target < MapEnd;
  assign job_locked = Queue == 1 && busy_i;

  always_comb begin
    control_o = '0;
    if (write_valid_i && write_i.strobes[0]) begin
      control_o = '{
          collect: target == RegStatus && data[StatusDoneLsb],
          behind: data[CtrlBehindLsb],
          reset: target == RegCtrl && data[CtrlResetLsb],
          zeroize: target == RegCtrl && data[CtrlZeroizeLsb],
          start: target == RegCtrl && data[CtrlStartLsb]
      };
    end
  end

  assign done = results_i.count != '0;
  assign irq_o = irq_enable_q && done && (results_i.count > 5'(coalesce_q) || !busy_i);

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      {rejected_q, irq_enable_q, coalesce_q, jobs_q, strapped_q, writes_job_q, writes_dma_q} <= '0;
      {command_o, address_o, length_o} <= '0;
    end else begin
      strapped_q <= 1'b1;
      if (Counters && succeeded_i) jobs_q <= jobs_q + 1'b1;

      {writes_dma_q, writes_job_q} <= '0;
      if (write_valid_i) begin
        automatic logic sets_job = target == RegCommand || is_descriptor(target);
        automatic logic [1:0] lanes = write_i.strobes[1:0];

        if (control_o.reset || (lanes[0] && target == RegStatus && data[StatusRejectedLsb])) begin
          rejected_q <= 1'b0;
        end else if (refused_i || (sets_job ? job_locked : target == RegDma && busy_i)) begin
          rejected_q <= 1'b1;
        end

        if (lanes[0] && target == RegIrqEnable) irq_enable_q <= data[IrqEnableDoneLsb];
        if (lanes[1] && target == RegIrqEnable && Queue > 1) begin
          coalesce_q <= data[IrqEnableCoalesceLsb+:IrqEnableCoalesceBits];
        end

        writes_dma_q <= target == RegDma && !busy_i;
        writes_job_q <= sets_job && !job_locked;
      end

      for (int i = 0; i < 4; i++) begin
        if (writes_job_q && written_i.strobes[i]) begin
          if (!written_i.offset[5]) command_o[8*i+:8] <= written_i.data[8*i+:8];
          for (int s = 0; s < 4; s++) begin
            if (written_i.offset[5] && written_i.offset[4:3] == 2'(s)) begin
              if (!written_i.offset[2]) address_o[s][8*i+:8] <= written_i.data[8*i+:8];
              else if (i < 3) length_o[s][8*(i%3)+:8] <= written_i.data[8*i+:8];
            end
          end
        end
      end
    end
  end

  always_ff @(posedge clk_i) begin
    if (!strapped_q || (writes_dma_q && written_i.strobes[0])) begin
      dma_o.burst <= strapped_q ? written_i.data[DmaBurstLsb+:DmaBurstBits] : dma_strap_i.burst;
    end
    if (!strapped_q || (writes_dma_q && written_i.strobes[1])) begin
      dma_o.outstanding <= strapped_q ? written_i.data[DmaOutstandingLsb+:DmaOutstandingBits] :
          dma_strap_i.outstanding;
    end
  end

  logic unused_write;
  assign unused_write = ^{data, write_i.strobes, written_i.offset[11:6], written_i.offset[1:0]};

endmodule
