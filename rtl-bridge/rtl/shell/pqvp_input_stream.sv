// One input of the core: its bursts, its FIFO and its credit. It asks for a burst only when the
// FIFO has room for all of it, so it never has to stall a beat.
module pqvp_input_stream
  import pqvp_core_pkg::*;
  import pqvp_shell_pkg::*;
#(
    parameter int unsigned BusBytes  = 8,
    parameter int unsigned FifoBytes = 512,
    parameter int unsigned WordBytes = 4
) (
    input  logic                      clk_i,
    input  logic                      start_i,
    input  logic                      wipe_i,
    input  logic    [           31:0] address_i,
    input  length_t                   length_i,
    input  logic    [            7:0] longest_i,
    // Read DMA
    output logic                      request_o,
    output burst_t                    burst_o,
    input  logic                      grant_i,
    input  logic                      beat_i,
    input  logic    [ 8*BusBytes-1:0] data_i,
    // Core
    output logic                      exhausted_o,
    output logic                      ready_o,
    output logic    [8*WordBytes-1:0] word_o,
    input  logic                      take_i
);
  localparam int unsigned LaneBits = $clog2(BusBytes);
  localparam int unsigned PointerBits = $clog2(FifoBytes);
  typedef logic [PointerBits:0] count_t;

  count_t room_q;  // neither filled nor promised to a burst
  count_t held_q;
  length_t to_receive_q, to_take_q;
  logic [LaneBits-1:0] lane_q;  // of the first byte in the next beat
  count_t beat_bytes, word_bytes, pushed, popped;
  logic [8*WordBytes-1:0] head;

  pqvp_burst_splitter #(
      .BusBytes (BusBytes),
      .FifoBytes(FifoBytes)
  ) u_splitter (
      .clk_i,
      .start_i,
      .address_i,
      .length_i,
      .longest_i,
      .burst_o,
      .next_i(grant_i)
  );

  always_comb begin
    beat_bytes = count_t'(BusBytes) - count_t'(lane_q);
    if (to_receive_q < length_t'(beat_bytes)) beat_bytes = count_t'(to_receive_q);
  end

  assign word_bytes = to_take_q < length_t'(WordBytes) ? count_t'(to_take_q) : count_t'(WordBytes);
  assign pushed = beat_i ? beat_bytes : '0;
  assign popped = take_i ? word_bytes : '0;
  assign request_o = burst_o.bytes != '0 && length_t'(burst_o.bytes) <= length_t'(room_q);
  assign exhausted_o = to_take_q == '0;
  assign ready_o = !exhausted_o && held_q >= word_bytes;

  for (genvar i = 0; i < WordBytes; i++) begin : gen_pad
    assign word_o[8*i+:8] = count_t'(i) < word_bytes ? head[8*i+:8] : '0;
  end

  pqvp_byte_fifo #(
      .Bytes   (FifoBytes),
      .InBytes (BusBytes),
      .OutBytes(WordBytes),
      .WholeOut(1'b1)
  ) u_fifo (
      .clk_i,
      .restart_i(start_i),
      .wipe_i,
      .push_i(PointerBits'(pushed)),
      .data_i(data_i >> {lane_q, 3'b000}),
      .pop_i(PointerBits'(popped)),
      .data_o(head)
  );

  always_ff @(posedge clk_i) begin
    if (start_i) begin
      room_q <= count_t'(FifoBytes);
      held_q <= '0;
      to_receive_q <= length_i;
      to_take_q <= length_i;
      lane_q <= address_i[LaneBits-1:0];
    end else begin
      room_q <= room_q + popped - (grant_i ? count_t'(burst_o.bytes) : '0);
      held_q <= held_q + pushed - popped;
      to_receive_q <= to_receive_q - length_t'(pushed);
      to_take_q <= to_take_q - length_t'(popped);
      if (beat_i) lane_q <= '0;
    end
  end

endmodule
