// The stream unit. Words come from a source and go to a sink, either straight or as a polynomial
// that is decoded or encoded. An instruction's first cycle sets it up, and reads the byte RAM.
module pqvp_ntt_stream
  import pqvp_core_pkg::length_t;
  import pqvp_ntt_pkg::*;
#(
    parameter int unsigned Lanes = 2
) (
    input logic clk_i,
    input logic start_i,
    input logic advance_i,
    input logic dsa_i,

    input  logic         issue_i,
    input  instruction_t instruction_i,
    input  length_t      bytes_i,
    input  polynomial_t  polynomial_i,
    output logic         busy_o,
    output logic         failed_o,       // a check has
    input  logic         forgive_i,

    output logic  [2:0] take_o,
    input  word_t [2:0] ports_i,
    output logic        give_o,
    output word_t       word_o,

    output access_t                  read_o,
    input  coefficient_t [Lanes-1:0] coefficients_i,
    output access_t                  write_o,
    output coefficient_t [Lanes-1:0] coefficients_o
);

  localparam int unsigned Spare = Lanes * WidestField;

  instruction_t how_q;  // its addresses count up
  length_t left_q;
  polynomial_t polynomial_q;
  logic busy_q, setup_q, failed_q, setup, works, enable, last;
  logic moves, decodes, encodes, feeds, absorbs, hashes;
  logic word_in, word_out;  // one leaves the source, or reaches the sink
  word_t source, stored, squeezed, marked;
  logic permutes, sponge_takes, sponge_gives, sponge_last;
  logic [Spare+63:0] front;
  logic ready, room, group_in;
  logic [20*Lanes-1:0] group;
  logic [8:0] group_bits;
  logic decoder_writes, decoder_fails, decoder_last, encoder_reads, encoder_fails, encoder_last;
  logic marking, marker_takes, marker_writes, marker_fails, marker_last;
  logic [7:0] decoder_word, encoder_word, hint_place, hint;
  logic [Lanes-1:0] marks, new_marks;

  assign setup = advance_i && busy_q && setup_q;
  assign works = busy_q && !setup_q;
  assign enable = advance_i && works;
  assign moves = how_q.op == OpMove;
  assign decodes = how_q.op == OpDecode;
  assign encodes = how_q.op == OpEncode;
  assign feeds = how_q.op inside {OpDecode, OpBall, OpReadHints};
  assign absorbs = how_q.sink == ToSponge;
  assign hashes = absorbs || how_q.source == FromSponge;
  assign group_bits = 9'(Lanes) * 9'(how_q.bits);

  assign word_in = (moves || (feeds && room)) && (absorbs ? sponge_takes : !hashes || sponge_gives);
  assign word_out = moves ? word_in : encodes && ready;
  assign word_o = moves ? source : front[63:0];
  assign take_o = works && (!absorbs || sponge_takes) ?
      {how_q.source == FromPort2, how_q.source == FromPort1, how_q.source == FromPort0} : '0;
  assign give_o = works && how_q.sink == ToPort;
  assign busy_o = busy_q;
  assign failed_o = failed_q;
  assign read_o = access(works && encodes && encoder_reads, polynomial_q, encoder_word);
  assign write_o = access(works && decodes && decoder_writes,
                          '{valid: 1'b1, ram: {1'b1, polynomial_q.ram[0]}, place: '0}, decoder_word);

  always_comb begin
    case (how_q.source)
      FromPort0: source = ports_i[0];
      FromPort1: source = ports_i[1];
      FromPort2: source = ports_i[2];
      FromRam: source = stored;
      FromSponge: source = squeezed;
      FromNonce, FromIndices: source = 64'(how_q.value[15:0]);
      FromMarks: source = marked;
      FromVerdict: source = 64'(!failed_q);
      default: source = '0;
    endcase
    if (moves) last = absorbs ? sponge_last : word_in && left_q <= 8;
    else last = decodes ? decoder_last : encodes ? encoder_last : marker_last;
  end

  always_ff @(posedge clk_i) begin
    if (start_i) begin
      busy_q <= 1'b0;
    end else if (issue_i) begin
      {busy_q, setup_q} <= '1;
      how_q <= instruction_i;
      left_q <= bytes_i;
      polynomial_q <= polynomial_i;
    end else if (setup) begin
      setup_q <= 1'b0;
      how_q.from <= how_q.from + 1'b1;
    end else if (enable) begin
      busy_q <= !last;
      if (word_in || word_out) how_q.from <= how_q.from + 1'b1;
      if (word_out) {how_q.to, left_q} <= {how_q.to + 1'b1, left_q - 24'd8};
    end

    if (start_i || forgive_i) begin
      failed_q <= 1'b0;
    end else if (enable) begin
      failed_q <= failed_q || decoder_fails || encoder_fails || marker_fails ||
          (word_out && how_q.sink == ToCompare && word_o != stored);
    end
  end

  logic stores;
  assign stores = word_out && (how_q.sink == ToRam || (how_q.sink == ToRamIfFailed && failed_q));

  pqvp_ntt_ram #(
      .Words(RamWords),
      .Parts(8)
  ) u_bytes (
      .clk_i,
      .read_i((setup || (enable && (word_in || word_out))) &&
              (how_q.source == FromRam || how_q.sink == ToCompare)),
      .read_address_i(how_q.from),
      .word_o(stored),
      .write_i(!enable ? '0 : marker_writes ? 8'd1 << hint_place[2:0] : {8{stores}}),
      .write_address_i(how_q.to + (marker_writes ? 11'(hint_place[7:3]) : '0)),
      .word_i(marker_writes ? {8{hint}} : word_o)
  );

  logic [1:0] unused_function;

  pqvp_keccak_sponge u_sponge (
      .clk_i,
      .expect_zero_i(1'b0),
      .start_i(setup && hashes),
      .fresh_i(absorbs && how_q.fresh),
      .function_i(how_q.hash),
      .open_i(how_q.open),
      .in_bytes_i(left_q),
      .out_bytes_i('0),
      .advance_i(enable && hashes && (moves || permutes || word_in)),
      .permute_o(permutes),
      .take_o(sponge_takes),
      .give_o(sponge_gives),
      .last_o(sponge_last),
      .word_i(source),
      .word_o(squeezed),
      .function_o(unused_function)
  );

  pqvp_ntt_gearbox #(
      .Spare(Spare)
  ) u_gearbox (
      .clk_i,
      .clear_i(setup),
      .enable_i(enable && !moves),
      .front_o(front),
      .wanted_bits_i(encodes ? 9'd64 : decodes ? group_bits : 9'd8),
      .ready_o(ready),
      .take_i(decodes || encodes ? ready : marker_takes),
      .room_o(room),
      .put_i(encodes ? group_in : word_in),
      .put_bits_i(encodes ? group_bits : 9'd64),
      .bits_i(encodes ? $bits(front)'(group) : $bits(front)'(source))
  );

  pqvp_ntt_decoder #(
      .Lanes(Lanes)
  ) u_decoder (
      .clk_i,
      .setup_i(setup),
      .enable_i(enable && decodes),
      .dsa_i,
      .how_i(how_q),
      .take_i(ready),
      .fields_i(front[Spare-1:0]),
      .write_o(decoder_writes),
      .word_o(decoder_word),
      .coefficients_o,
      .fails_o(decoder_fails),
      .last_o(decoder_last)
  );

  pqvp_ntt_encoder #(
      .Lanes(Lanes)
  ) u_encoder (
      .clk_i,
      .setup_i(setup),
      .enable_i(enable && encodes),
      .how_i(how_q),
      .read_o(encoder_reads),
      .word_o(encoder_word),
      .coefficients_i,
      .marking_o(marking),
      .marks_i(marks),
      .marks_o(new_marks),
      .put_o(group_in),
      .fields_o(group),
      .fails_o(encoder_fails),
      .last_o(encoder_last)
  );

  pqvp_ntt_marker #(
      .Lanes(Lanes)
  ) u_marker (
      .clk_i,
      .setup_i(setup),
      .enable_i(enable),
      .how_i(how_q),
      .next_i(marking || (word_in && how_q.source == FromMarks)),
      .word_o(marked),
      .marks_o(marks),
      .marks_i(new_marks),
      .ready_i(ready),
      .byte_i(front[7:0]),
      .take_o(marker_takes),
      .write_o(marker_writes),
      .place_o(hint_place),
      .byte_o(hint),
      .fails_o(marker_fails),
      .last_o(marker_last)
  );

  logic unused;
  assign unused = ^front;

endmodule
