// The core's output: its FIFO, and the AXI write channels. It starts a burst only when the FIFO
// holds all of it, so the beats follow one another without a gap.
module pqvp_write_dma
  import pqvp_core_pkg::*;
  import pqvp_shell_pkg::*;
#(
    parameter int unsigned BusBytes  = 8,
    parameter int unsigned FifoBytes = 512,
    parameter int unsigned WordBytes = 2
) (
    input  logic                      clk_i,
    input  logic                      rst_ni,
    input  logic                      start_i,
    input  logic                      enable_i,
    input  logic                      wipe_i,
    input  logic    [           31:0] address_i,
    input  length_t                   length_i,
    input  dma_t                      dma_i,
    output logic                      idle_o,       // nothing in flight, and nothing more to start
    // Core
    output logic                      exhausted_o,
    output logic                      ready_o,
    input  logic    [8*WordBytes-1:0] word_i,
    input  logic                      give_i,
    // AXI
    output logic                      awvalid_o,
    input  logic                      awready_i,
    output logic    [           31:0] awaddr_o,
    output logic    [            7:0] awlen_o,
    output logic                      wvalid_o,
    input  logic                      wready_i,
    output logic    [ 8*BusBytes-1:0] wdata_o,
    output logic    [   BusBytes-1:0] wstrb_o,
    output logic                      wlast_o,
    input  logic                      response_i
);
  localparam int unsigned LaneBits = $clog2(BusBytes);
  localparam int unsigned PointerBits = $clog2(FifoBytes);
  typedef logic [PointerBits:0] count_t;

  count_t room_q;
  count_t unclaimed_q;  // in the FIFO, and part of no burst yet
  count_t to_send_q;  // of the burst under way
  length_t to_give_q;
  logic [LaneBits-1:0] lane_q;  // of the first byte in this beat
  logic [6:0] in_flight_q;
  burst_t burst;
  count_t beat_room, beat_bytes, word_bytes, pushed, popped;
  logic [8*BusBytes-1:0] head, shifted;
  logic wanted, issue, beat;

  pqvp_burst_splitter #(
      .BusBytes (BusBytes),
      .FifoBytes(FifoBytes)
  ) u_splitter (
      .clk_i,
      .start_i,
      .address_i,
      .length_i,
      .longest_i(dma_i.burst),
      .burst_o(burst),
      .next_i(issue)
  );

  assign word_bytes = to_give_q < length_t'(WordBytes) ? count_t'(to_give_q) : count_t'(WordBytes);
  assign exhausted_o = to_give_q == '0;
  assign ready_o = !exhausted_o && room_q >= word_bytes;

  assign beat = wvalid_o && wready_i;
  assign beat_room = count_t'(BusBytes) - count_t'(lane_q);
  assign wlast_o = to_send_q <= beat_room;
  assign beat_bytes = wlast_o ? to_send_q : beat_room;
  assign pushed = give_i ? word_bytes : '0;
  assign popped = beat ? beat_bytes : '0;

  assign wanted = enable_i && burst.bytes != '0;
  assign issue = wanted && length_t'(burst.bytes) <= length_t'(unclaimed_q) &&
      in_flight_q <= 7'(dma_i.outstanding) && (!awvalid_o || awready_i) &&
      (!wvalid_o || (beat && wlast_o));
  assign idle_o = in_flight_q == '0 && !wanted;

  // Lanes without a strobe carry zeros, so that no stale byte of the FIFO reaches the bus.
  assign shifted = head << {lane_q, 3'b000};
  assign wstrb_o = ~({BusBytes{1'b1}} << beat_bytes) << lane_q;
  for (genvar i = 0; i < BusBytes; i++) begin : gen_lane
    assign wdata_o[8*i+:8] = wstrb_o[i] ? shifted[8*i+:8] : '0;
  end

  pqvp_byte_fifo #(
      .Bytes   (FifoBytes),
      .InBytes (WordBytes),
      .OutBytes(BusBytes),
      .WholeIn (1'b1)
  ) u_fifo (
      .clk_i,
      .restart_i(start_i),
      .wipe_i,
      .push_i(PointerBits'(pushed)),
      .data_i(word_i),
      .pop_i(PointerBits'(popped)),
      .data_o(head)
  );

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      awvalid_o <= 1'b0;
      wvalid_o <= 1'b0;
      in_flight_q <= '0;
    end else begin
      awvalid_o <= issue || (awvalid_o && !awready_i);
      wvalid_o <= issue || (wvalid_o && !(beat && wlast_o));
      in_flight_q <= in_flight_q + 7'(issue) - 7'(response_i);
    end
  end

  always_ff @(posedge clk_i) begin
    if (start_i) begin
      room_q <= count_t'(FifoBytes);
      unclaimed_q <= '0;
      to_give_q <= length_i;
    end else begin
      room_q <= room_q + popped - pushed;
      unclaimed_q <= unclaimed_q + pushed - (issue ? count_t'(burst.bytes) : '0);
      to_give_q <= to_give_q - length_t'(pushed);
    end
    if (issue) begin
      awaddr_o <= burst.address;
      awlen_o <= burst.len;
      to_send_q <= count_t'(burst.bytes);
      lane_q <= burst.address[LaneBits-1:0];
    end else if (beat) begin
      to_send_q <= to_send_q - beat_bytes;
      lane_q <= '0;
    end
  end

endmodule
