// The registers from BUSY_CYCLES on. They add up what happens while the core has a job, and with a
// queue they keep the sums until that job's result has been collected.
module pqvp_counters
  import pqvp_shell_pkg::*;
  import pqvp_registers_pkg::*;
#(
    parameter  int unsigned Counters = 5,
    parameter  int unsigned Queue    = 1,
    localparam type         slot_t   = logic [slot_bits(Queue)-1:0]
) (
    input  logic                      clk_i,
    input  logic                      clear_i,        // the next cycle is another job's
    input  logic                      enable_i,
    input  logic [Counters-1:0][ 7:0] events_i,
    input  slot_t                     core_slot_i,
    input  slot_t                     shown_slot_i,
    input  logic [        11:0]       read_offset_i[2],
    output logic [        31:0]       count_o[2]         // 0 if the offset is not that of a counter
);
  localparam int unsigned First = 32'(RegBusyCycles) / 4;

  logic [Counters-1:0][31:0] shown;

  for (genvar i = 0; i < Counters; i++) begin : gen_counter
    logic [31:0] count_q, count_d;

    assign count_d = count_q + 32'(events_i[i]);

    always_ff @(posedge clk_i) begin
      if (clear_i) count_q <= '0;
      else if (enable_i) count_q <= count_d;
    end

    if (Queue == 1) begin : gen_live
      assign shown[i] = count_q;
    end else begin : gen_kept
      logic [31:0] counts_q[2**$bits(slot_t)];

      always_ff @(posedge clk_i) if (enable_i) counts_q[core_slot_i] <= count_d;
      assign shown[i] = counts_q[shown_slot_i];
    end
  end

  for (genvar port = 0; port < 2; port++) begin : gen_read
    always_comb begin
      count_o[port] = '0;
      if (32'(read_offset_i[port]) / 4 >= First) begin
        for (int unsigned i = 0; i < Counters; i++) begin
          if (32'(read_offset_i[port]) / 4 == First + i) count_o[port] |= shown[i];
        end
      end
    end
  end

  logic unused_slots;
  assign unused_slots = ^{core_slot_i, shown_slot_i};

endmodule
