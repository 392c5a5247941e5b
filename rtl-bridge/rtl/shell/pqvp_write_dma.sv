// The core's output: its FIFO, and the AXI write channels. It starts a burst only when the FIFO
// holds all of it, so the beats follow one another without a gap.
module pqvp_write_dma
  import pqvp_shell_pkg::*;
#(
    parameter  int unsigned BusBytes  = 8,
    parameter  int unsigned FifoBytes = 512,
    parameter  int unsigned WordBytes = 2,
    parameter  bit          Unaligned = 1'b1
) (
    input  logic                   clk_i,
    input  logic                   rst_ni,
    input  logic                   load_i,
    input  descriptor_t            descriptor_i,
    input  len_t                   longest_i,
    input  logic [            5:0] outstanding_i,  // less 1
    input  logic                   enable_i,
    input  wipe_t                  wipe_i,
    output logic                   idle_o,         // nothing in flight, and nothing more to start
    // Core
    output logic                   exhausted_o,
    output logic                   ready_o,
    input  logic [8*WordBytes-1:0] word_i,
    input  logic                   give_i,
    // AXI
    output logic                   awvalid_o,
    input  logic                   awready_i,
    output logic [           31:0] awaddr_o,
    output logic [            7:0] awlen_o,
    output logic                   wvalid_o,
    input  logic                   wready_i,
    output logic [ 8*BusBytes-1:0] wdata_o,
    output logic [   BusBytes-1:0] wstrb_o,
    output logic                   wlast_o,
    input  logic                   response_i
);
  localparam int unsigned PointerBits = $clog2(FifoBytes);
  localparam int unsigned Lanes = 2 ** $clog2(WordBytes);
  localparam int unsigned RowBytes = Lanes > BusBytes ? Lanes : BusBytes;
  // A word of several beats is a row of the FIFO, and is written whole, with no byte enables.
  localparam bit WholeRows = Unaligned && Lanes == WordBytes && WordBytes > BusBytes;
  typedef logic [PointerBits:0] count_t;
  typedef logic [$clog2(BusBytes)-1:0] lane_t;
  typedef logic [$clog2(Lanes):0] size_t;

  count_t given, sent_q, sent, held;
  logic [$clog2(WordBytes + 1)-1:0] word_bytes;
  size_t needed;
  lane_t lane, end_lane, skipped;
  burst_t burst;
  len_t beat_q;  // of the burst under way
  logic [6:0] in_flight_q;
  logic more, request, last_burst, last_burst_q, issue, beat;

  pqvp_stream_credit #(
      .BusBytes (BusBytes),
      .FifoBytes(FifoBytes),
      .WordBytes(WordBytes),
      .Unaligned(Unaligned),
      .IsInput  (1'b0)
  ) u_credit (
      .clk_i,
      .load_i,
      .descriptor_i,
      .longest_i,
      .lane_o(lane),
      .end_lane_o(end_lane),
      .more_o(more),
      .request_o(request),
      .burst_o(burst),
      .last_burst_o(last_burst),
      .grant_i(issue),
      .moved_o(given),
      .word_bytes_o(word_bytes),
      .exhausted_o,
      .move_i(give_i)
  );

  assign sent = sent_q & ~count_t'(Unaligned ? 0 : BusBytes - 1);
  assign held = given - sent;
  assign needed = Unaligned ? size_t'(word_bytes) : size_t'(WordBytes);
  assign ready_o = !exhausted_o && held <= count_t'(FifoBytes) - count_t'(needed);

  // No beat can leave before the second cycle after its last word, so the word may rest here for
  // one. That keeps the core's paths out of the RAM, and zeroize needs no gate for each bit.
  logic [WordBytes-1:0][7:0] word_q;
  logic [PointerBits-1:0] word_at_q;
  size_t word_bytes_q;
  logic word_valid_q, wiping_q, word_waits;
  logic [Lanes-1:0][7:0] padded, entering;
  logic [8*BusBytes-1:0] leaving;

  // A short last word may be given before all of its row is free, and then rests until it is. At
  // least a row of older bytes has yet to leave by then, so no beat is delayed.
  assign word_waits = WholeRows && word_valid_q && held > count_t'(FifoBytes);

  always_ff @(posedge clk_i) begin
    if (wipe_i.active) word_q <= '0;
    else if (give_i) word_q <= word_i;
    if (wipe_i.active) word_at_q <= PointerBits'(32'(wipe_i.row) * RowBytes);
    else if (!word_waits) word_at_q <= PointerBits'(given);
    wiping_q <= wipe_i.active;
    word_bytes_q <= needed;
    word_valid_q <= give_i || word_waits;
  end

  assign padded = (8 * Lanes)'(word_q);
  if (Lanes == WordBytes) begin : gen_whole
    assign entering = padded;
  end else begin : gen_ragged
    for (genvar l = 0; l < Lanes; l++) begin : gen_lane
      assign entering[l] = padded[(l-32'(word_at_q))%Lanes];
    end
  end

  pqvp_fifo_ram #(
      .Bytes(FifoBytes),
      .InBytes(Lanes),
      .OutBytes(BusBytes),
      .InStraddles(Lanes != WordBytes),
      .OutStraddles(Unaligned),
      .BankBytes(Unaligned && !WholeRows ? 1 : alignment(WordBytes))
  ) u_ram (
      .clk_i,
      .whole_row_i(wiping_q),
      .write_i(word_valid_q && !word_waits),
      .write_at_i(word_at_q),
      .write_bytes_i(word_bytes_q),
      .data_i(entering),
      .read_at_i(PointerBits'(sent)),
      .data_o(leaving)
  );

  assign beat = wvalid_o && wready_i;
  assign wlast_o = (beat_q & len_t'(most_beats(BusBytes, FifoBytes) - 1)) == awlen_o;
  assign issue = enable_i && request && in_flight_q <= 7'(outstanding_i) &&
      (!awvalid_o || awready_i) && (!wvalid_o || (beat && wlast_o));
  assign idle_o = in_flight_q == '0 && !(enable_i && more);

  // Lanes without a strobe carry zeros, so that no stale byte of the FIFO reaches the bus.
  assign skipped = lane_t'(sent) + lane;  // 0 but in the first beat
  always_comb begin
    wstrb_o = '0;
    wdata_o = '0;
    if (wvalid_o) begin
      wdata_o = leaving;
      for (int k = 0; k < $bits(lane_t); k++) begin
        if (lane[k]) wdata_o = wdata_o << 8 * 2 ** k | wdata_o >> 8 * (BusBytes - 2 ** k);
      end
      for (int unsigned i = 0; i < BusBytes; i++) begin
        wstrb_o[i] = i + 1 > 32'(skipped) &&
            !(wlast_o && last_burst_q && end_lane != '0 && i + 1 > 32'(end_lane));
        wdata_o[8*i+:8] &= {8{wstrb_o[i]}};
      end
    end
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      awvalid_o <= 1'b0;
      wvalid_o <= 1'b0;
      in_flight_q <= '0;
    end else begin
      awvalid_o <= issue || (awvalid_o && !awready_i);
      wvalid_o  <= issue || (wvalid_o && !(beat && wlast_o));
      if (issue != response_i) in_flight_q <= in_flight_q + {{6{response_i}}, 1'b1};
    end
  end

  always_ff @(posedge clk_i) begin
    if (load_i) sent_q <= '0;
    else if (beat) sent_q <= sent + count_t'(BusBytes) - count_t'(skipped);
    if (issue) beat_q <= '0;
    else if (beat) beat_q <= beat_q + 1'b1;
    if (issue) begin
      awaddr_o <= burst.address;
      awlen_o <= burst.len;
      last_burst_q <= last_burst;
    end
  end

endmodule
