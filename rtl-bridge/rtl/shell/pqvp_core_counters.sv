// The CORE_COUNTER registers: they add up the events that a core reports in each cycle.
module pqvp_core_counters
  import pqvp_registers_pkg::*;
#(
    parameter int unsigned Counters = 1  // 1 to 32
) (
    input  logic                      clk_i,
    input  logic                      rst_ni,
    input  logic                      clear_i,
    input  logic                      enable_i,
    input  logic [Counters-1:0][ 7:0] events_i,
    input  logic [         1:0][11:0] read_offset_i,
    output logic [         1:0][31:0] count_o         // 0 if the offset is not that of a counter
);
  if (Counters == 0 || Counters > RegCoreCounterCount) begin : gen_check
    $error("pqvp_core_counters: Counters must be from 1 to 32");
  end

  logic [Counters-1:0][31:0] counts;

  for (genvar i = 0; i < Counters; i++) begin : gen_counter
    logic [31:0] count_q;

    assign counts[i] = count_q;

    always_ff @(posedge clk_i or negedge rst_ni) begin
      if (!rst_ni) count_q <= '0;
      else if (clear_i) count_q <= '0;
      else if (enable_i) count_q <= count_q + 32'(events_i[i]);
    end
  end

  for (genvar port = 0; port < 2; port++) begin : gen_read
    logic [11:0] index;  // wraps to a large number below the first counter

    assign index = (read_offset_i[port] - RegCoreCounter) / RegCoreCounterStride;
    assign count_o[port] = index < 12'(Counters) ? counts[index] : '0;
  end

endmodule
