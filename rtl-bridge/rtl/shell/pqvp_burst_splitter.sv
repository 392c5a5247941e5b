// Cuts one descriptor into bursts. A burst ends at the length limit, at a 4 KiB boundary or at the
// end of the stream. It counts beats less 1, as AXI does, which keeps its arithmetic short.
module pqvp_burst_splitter
  import pqvp_shell_pkg::*;
#(
    parameter  int unsigned BusBytes  = 8,
    parameter  int unsigned FifoBytes = 512,
    parameter  int unsigned NearBeats = 32,   // a power of two, and no less than a burst
    localparam int unsigned LaneBits  = $clog2(BusBytes)
) (
    input  logic        clk_i,
    input  logic        load_i,
    input  logic [31:0] address_i,
    input  logic [24:0] span_i,     // bytes from the start of its first beat to its end
    input  logic        empty_i,
    input  len_t        longest_i,
    output logic        more_o,     // there is a burst
    output burst_t      burst_o,    // from the start of its first beat
    output logic        last_o,
    output logic        near_o,     // at most NearBeats are left
    input  logic        next_i
);
  localparam int unsigned Most = most_beats(BusBytes, FifoBytes);
  localparam int unsigned PageBeats = 4096 / BusBytes;
  localparam int unsigned NearBits = NearBeats > 1 ? $clog2(NearBeats) : 1;
  localparam len_t Mask = len_t'(Most - 1);
  typedef logic [11-LaneBits:0] beat_t;  // in a page
  typedef logic [NearBits-1:0] left_t;
  typedef logic [24-LaneBits-NearBits:0] laps_t;

  // Only the low bits of the address and of the beats left are loaded and counted, since that takes
  // a LUT for each bit. The others stand still, beside a count of the carries or the borrows.
  beat_t beat_d, beat_q;
  logic [19:0] page_q;
  logic [12:0] carries_q;
  left_t left, not_left_d, not_left_q;  // counting up takes no inverter for each bit
  laps_t laps_q, borrows_q;
  logic carry, borrow;
  (* keep *) logic last_lap;  // or Yosys repeats the comparison
  len_t longest, to_boundary, to_end, step, added;
  logic near_boundary, near_end, meets_boundary;

  assign left = ~not_left_q;
  assign last_lap = borrows_q == laps_q;
  assign near_o = !more_o || (last_lap && 32'(left) < NearBeats);
  assign near_end = last_lap && 32'(left) < Most;
  assign near_boundary = (32'(beat_q) | (Most - 1)) % PageBeats == PageBeats - 1;

  assign longest = longest_i & Mask;
  assign to_boundary = ~len_t'(beat_q) & Mask;
  assign to_end = len_t'(left) & Mask;
  assign meets_boundary = near_boundary && to_boundary < longest;
  assign last_o = near_end && to_end <= longest && (!near_boundary || to_end <= to_boundary);
  // What is left after the last burst does not matter, so the adders need not wait for `last_o`.
  assign step = meets_boundary ? to_boundary : longest;
  assign burst_o = '{
          address: {page_q + 20'(carries_q), beat_q, LaneBits'(0)},
          len: last_o ? to_end : step
      };

  assign added = load_i ? '0 : step;
  assign {carry, beat_d} = {1'b0, load_i ? address_i[11:LaneBits] : beat_q} +
      (13 - LaneBits)'(added) + (13 - LaneBits)'(!load_i);
  assign {borrow, not_left_d} = {1'b0, load_i ? ~left_t'(span_i >> LaneBits) : not_left_q} +
      (NearBits + 1)'(added) + (NearBits + 1)'(!load_i || span_i[LaneBits-1:0] == '0);

  always_ff @(posedge clk_i) begin
    if (load_i || next_i) begin
      beat_q <= beat_d;
      more_o <= load_i ? !empty_i : !last_o;
      not_left_q <= not_left_d;
      borrows_q <= load_i ? laps_t'(borrow) : borrows_q + laps_t'(borrow);
    end
    if (load_i) {page_q, laps_q} <= {address_i[31:12], span_i[24:LaneBits+NearBits]};
    if (load_i) carries_q <= '0;
    else if (next_i && carry) carries_q <= carries_q + 1'b1;
  end

  logic unused_lane;
  assign unused_lane = ^address_i[LaneBits-1:0];

endmodule
