// Moves one field of a packed format between a stream and the core's storage, an item a cycle. An
// item is what one access holds: eight entries of a vector, a row of a matrix, or a word of a seed.
//
// Bits enter the buffer at the top and leave at the bottom: words enter and items leave on the way
// in, and the other way round on the way out.
module pqvp_scloud_mover
  import pqvp_scloud_pkg::*;
(
    input logic clk_i,
    input logic clear_i,
    input logic advance_i,

    input  level_e level_i,
    input  stage_e stage_i,
    input  logic   storing_i,
    output logic   last_o,

    output logic  take_o,
    input  word_t word_i,
    output logic  give_o,
    output word_t word_o,

    output move_t      move_o,
    output row_t       item_o,
    output logic [3:0] pad_o,   // the bits behind a row of c2 at level 256
    input  row_t       item_i
);

  localparam index_t WordBits = index_t'($bits(word_t));
  typedef logic [$bits(row_t)-1:0] packed_t;
  typedef logic [$bits(row_t)+$bits(word_t)-1:0] buffer_t;

  logic moving, wide;
  index_t mbar, nbar, message_words, bits, majors, minors;

  assign moving = stage_i inside {[MoveS : MoveC2High]};
  assign wide = is_wide(level_i);
  assign mbar = wide ? 8'd12 : 8'd8;
  assign nbar = wide ? 8'd11 : 8'd8;
  assign message_words = by_level(level_i, 2, 3, 4);

  always_comb begin
    case (stage_i)
      MoveS: {bits, majors, minors} = {8'd16, nbar, n_blocks(level_i)};
      MoveB: {bits, majors, minors} = {wide ? 8'd132 : 8'd96, m_blocks(level_i), 8'd8};
      MoveC1: {bits, majors, minors} = {8'd96, mbar, n_blocks(level_i)};
      MoveC1Low: {bits, majors, minors} = {8'd64, mbar, n_blocks(level_i)};
      MoveC1High: {bits, majors, minors} = {wide ? 8'd16 : 8'd8, mbar, n_blocks(level_i)};
      MoveC2: {bits, majors, minors} = {wide ? 8'd77 : 8'd56, mbar, 8'd1};
      MoveC2Low: {bits, majors, minors} = {8'd64, mbar, 8'd1};
      MoveC2High: {bits, majors, minors} = {8'd16, mbar, 8'd1};
      MoveSeedA: {bits, majors, minors} = {WordBits, 8'd1, 8'd2};
      MoveMessage, MoveSecret: {bits, majors, minors} = {WordBits, 8'd1, message_words};
      default: {bits, majors, minors} = {WordBits, 8'd1, 8'd4};
    endcase
  end

  // Of the high bits in a byte, the earliest entry's are at the top: hence c ^ 7 and c ^ 3.
  function automatic row_t unpack(packed_t from);
    row_t row = '0;
    case (stage_i)
      MoveC1Low, MoveC2Low: for (int c = 0; c < Side; c++) row[c][7:0] = from[8*c+:8];
      MoveC1High, MoveC2High: begin
        for (int c = 0; c < Side; c++) row[c][9:8] = bits == 8 ? 2'(from[c^7]) : from[2*(c^3)+:2];
      end
      MoveC2: for (int c = 0; c < Columns; c++) row[c][6:0] = from[7*c+:7];
      default: row = from;
    endcase
    return row;
  endfunction

  function automatic packed_t pack(row_t row);
    packed_t to = '0;
    case (stage_i)
      MoveC1Low, MoveC2Low: for (int c = 0; c < Side; c++) to[8*c+:8] = row[c][7:0];
      MoveC1High, MoveC2High: begin
        if (bits == 8) for (int c = 0; c < Side; c++) to[c^7] = row[c][8];
        else for (int c = 0; c < Side; c++) to[2*(c^3)+:2] = row[c][9:8];
      end
      MoveC2: for (int c = 0; c < Columns; c++) to[7*c+:7] = row[c][6:0];
      default: to = row;
    endcase
    return to;
  endfunction

  function automatic packed_t trim(packed_t item);
    return item & ~({$bits(packed_t) {1'b1}} << bits);
  endfunction

  buffer_t buffer_q;
  index_t count_q, leaving, kept;
  place_t at_q, held_q;
  logic holding_q;  // an item waits at the storage's output
  logic all_read_q;
  logic last_minor, last_item, put, get, show;

  assign last_minor = at_q.minor == minors - 1'b1;
  assign last_item  = last_minor && at_q.major == majors - 1'b1;

  always_comb begin
    {last_o, take_o, give_o, put, get, show} = '0;
    if (moving && storing_i) begin
      last_o = all_read_q && !holding_q && count_q <= WordBits;
      give_o = count_q >= WordBits || last_o;
    end else if (moving) begin
      put = count_q >= bits;
      last_o = put && last_item;
    end
    leaving = put ? bits : give_o ? WordBits : '0;
    kept = count_q - leaving;
    if (moving && storing_i) begin
      show = holding_q && kept < WordBits;
      get  = !all_read_q && (!holding_q || show);
    end else if (moving) begin
      take_o = kept < bits && !last_o;
    end
  end

  assign move_o = '{field: stage_i, put: put, get: get, at: at_q, show: show, held: held_q};
  assign word_o = word_t'(buffer_q);
  assign pad_o  = buffer_q[7*Columns+:4];

  always_comb begin
    item_o = '0;
    if (put) item_o = unpack(trim(packed_t'(buffer_q)));
  end

  always_ff @(posedge clk_i) begin
    if (clear_i || (advance_i && last_o)) begin
      buffer_q <= '0;
      {count_q, at_q, held_q, holding_q, all_read_q} <= '0;
    end else if (advance_i && moving) begin
      automatic packed_t entering = take_o ? packed_t'(word_i) : '0;
      if (show) entering = trim(pack(item_i));
      buffer_q <= buffer_q >> leaving | buffer_t'(entering) << kept;
      count_q <= kept + (take_o ? WordBits : show ? bits : '0);

      if (put || get) begin
        at_q.minor <= last_minor ? '0 : at_q.minor + 1'b1;
        if (last_minor) at_q.major <= at_q.major + 1'b1;
      end
      if (get) {held_q, all_read_q} <= {at_q, last_item};
      holding_q <= get || (holding_q && !show);
    end
  end

endmodule
