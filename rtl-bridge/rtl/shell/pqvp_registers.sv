// The register file that docs/registers.md describes.
module pqvp_registers
  import pqvp_core_pkg::*;
  import pqvp_shell_pkg::*;
  import pqvp_registers_pkg::*;
#(
    parameter int unsigned Design = 0,
    parameter int unsigned BusBytes = 8,
    parameter int unsigned FifoBytes = 512
) (
    input  logic                  clk_i,
    input  logic                  rst_ni,
    input  dma_t                  dma_strap_i,
    input  logic                  write_valid_i,
    input  write_t                write_i,
    output logic                  write_mapped_o,
    input  logic      [1:0][11:0] read_offset_i,   // two ports, neither with a side effect
    output read_t     [1:0]       read_o,
    output control_t              control_o,
    output dma_t                  dma_o,
    output logic      [31:0]      command_o,
    output logic      [3:0][31:0] address_o,
    output length_t   [3:0]       length_o,
    input  logic                  busy_i,
    input  logic                  done_i,
    input  error_e                error_i,
    input  logic      [31:0]      jobs_i,
    input  counters_t             counters_i,
    input  logic      [1:0][31:0] core_count_i,    // for each port; 0 at any other register
    output logic                  irq_o
);
  logic done_q, rejected_q, irq_enable_q;
  logic dma_written_q;  // until then the straps show
  dma_t dma_q;

  function automatic logic [11:0] word_of(logic [11:0] offset);
    return offset & ~12'h003;
  endfunction

  function automatic logic is_descriptor(logic [11:0] offset);
    return offset >= RegStreamAddress && offset < RegStreamAddress + 12'd4 * RegStreamAddressStride;
  endfunction

  function automatic logic [1:0] stream_of(logic [11:0] offset);
    return 2'((offset - RegStreamAddress) / RegStreamAddressStride);
  endfunction

  function automatic logic is_length(logic [11:0] offset);
    return word_of(offset) % RegStreamLengthStride == RegStreamLength % RegStreamLengthStride;
  endfunction

  function automatic logic is_mapped(logic [11:0] offset);
    return word_of(offset) < RegCoreCounter + 12'(RegCoreCounterCount) * RegCoreCounterStride;
  endfunction

  for (genvar port = 0; port < 2; port++) begin : gen_read
    logic [11:0] offset;
    logic [31:0] data;

    assign offset = read_offset_i[port];
    assign read_o[port] = '{mapped: is_mapped(offset), data: data};

    always_comb begin
      data = '0;
      unique case (word_of(offset))
        RegId: begin
          data[IdDesignLsb+:IdDesignBits]   = IdDesignBits'(Design);
          data[IdVersionLsb+:IdVersionBits] = IdVersionBits'(IdVersionReset);
        end
        RegCaps: begin
          data[CapsBusBytesLsb+:CapsBusBytesBits] = CapsBusBytesBits'(BusBytes);
          data[CapsFifoLog2Lsb+:CapsFifoLog2Bits] = CapsFifoLog2Bits'($clog2(FifoBytes));
        end
        RegStatus: begin
          data[StatusBusyLsb] = busy_i;
          data[StatusDoneLsb] = done_q;
          data[StatusRejectedLsb] = rejected_q;
          if (!busy_i) data[StatusErrorLsb+:StatusErrorBits] = error_i;
        end
        RegIrqEnable: data[IrqEnableDoneLsb] = irq_enable_q;
        RegDma: data[DmaBurstLsb+:DmaBurstBits+DmaOutstandingBits] = dma_o;
        RegCommand: data = command_o;
        RegJobs: data = jobs_i;
        RegBusyCycles: if (!busy_i) data = counters_i.busy;
        RegLoadCycles: if (!busy_i) data = counters_i.load;
        RegComputeCycles: if (!busy_i) data = counters_i.compute;
        RegOutputCycles: if (!busy_i) data = counters_i.out;
        RegDrainCycles: if (!busy_i) data = counters_i.drain;
        default: begin
          if (is_descriptor(offset)) begin
            data = is_length(offset) ? 32'(length_o[stream_of(offset)]) :
                address_o[stream_of(offset)];
          end else if (!busy_i) begin
            data = core_count_i[port];
          end
        end
      endcase
    end
  end

  logic [11:0] target;
  logic [31:0] mask, ones;
  logic launch, configures;

  function automatic logic [31:0] merged(logic [31:0] old);
    return (old & ~mask) | ones;
  endfunction

  for (genvar i = 0; i < 4; i++) begin : gen_mask
    assign mask[8*i+:8] = {8{write_i.strobes[i]}};
  end

  assign target = word_of(write_i.offset);
  assign ones = write_i.data & mask;
  assign write_mapped_o = is_mapped(write_i.offset);
  assign configures = target == RegDma || target == RegCommand || is_descriptor(target);
  assign control_o = write_valid_i && target == RegCtrl ?
      '{reset: ones[CtrlResetLsb], zeroize: ones[CtrlZeroizeLsb], start: ones[CtrlStartLsb]} : '0;
  assign launch = control_o.start || control_o.zeroize;
  assign dma_o = dma_written_q ? dma_q : dma_strap_i;
  assign irq_o = done_q && irq_enable_q;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      done_q <= 1'b0;
      rejected_q <= 1'b0;
      irq_enable_q <= 1'b0;
      dma_written_q <= 1'b0;
      dma_q <= '0;
      command_o <= '0;
      address_o <= '0;
      length_o <= '0;
    end else begin
      if (write_valid_i) begin
        if (target == RegStatus && ones[StatusDoneLsb]) done_q <= 1'b0;
        if (target == RegStatus && ones[StatusRejectedLsb]) rejected_q <= 1'b0;
        if (target == RegIrqEnable && mask[IrqEnableDoneLsb]) begin
          irq_enable_q <= ones[IrqEnableDoneLsb];
        end

        if (control_o.reset) begin
          done_q <= 1'b0;
          rejected_q <= 1'b0;
        end else if (busy_i) begin
          if (launch || configures) rejected_q <= 1'b1;
        end else if (launch) begin
          done_q <= 1'b0;
        end else if (target == RegDma) begin
          dma_q <= dma_t'(merged(32'(dma_o)));
          dma_written_q <= 1'b1;
        end else if (target == RegCommand) begin
          command_o <= merged(command_o);
        end else if (is_descriptor(target) && is_length(target)) begin
          length_o[stream_of(target)] <= length_t'(merged(32'(length_o[stream_of(target)])));
        end else if (is_descriptor(target)) begin
          address_o[stream_of(target)] <= merged(address_o[stream_of(target)]);
        end
      end
      if (done_i) done_q <= 1'b1;
    end
  end

endmodule
