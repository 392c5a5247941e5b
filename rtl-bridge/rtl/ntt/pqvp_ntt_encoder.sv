// Reads a polynomial, no faster than its bits can leave, and rounds each word's coefficients into
// a group of fields. That is ready four cycles after its read.
module pqvp_ntt_encoder
  import pqvp_ntt_pkg::*;
#(
    parameter int unsigned Lanes = 2
) (
    input logic         clk_i,
    input logic         setup_i,
    input logic         enable_i,
    input instruction_t how_i,

    output logic                     read_o,
    output logic         [      7:0] word_o,
    input  coefficient_t [Lanes-1:0] coefficients_i,

    output logic             marking_o,  // it takes a word's marks, and may give new ones
    input  logic [Lanes-1:0] marks_i,
    output logic [Lanes-1:0] marks_o,

    output logic                put_o,
    output logic [20*Lanes-1:0] fields_o,
    output logic                fails_o,
    output logic                last_o
);

  localparam int unsigned Words = N / Lanes;

  typedef logic [19:0] field_t;

  logic wide_gamma;
  logic [1:0] pace, wait_q;
  logic [3:0] valid_q;
  logic [8:0] word_q;
  logic [2:0] tail_q;
  field_t [Lanes-1:0] fields;
  logic [Lanes-1:0] fails;

  assign wide_gamma = how_i.value[17];  // (q - 1) / 32, and not (q - 1) / 88
  assign pace = Lanes * how_i.bits > 128 ? 3 : Lanes * how_i.bits > 64 ? 2 : 1;
  assign read_o = wait_q == '0 && word_q != 9'(Words);
  assign word_o = word_q[7:0];
  assign marking_o = valid_q[2];
  assign put_o = valid_q[3];
  assign fails_o = put_o && fails != '0;
  assign last_o = tail_q == 4;

  always_ff @(posedge clk_i) begin
    if (setup_i) begin
      {wait_q, valid_q, word_q, tail_q} <= '0;
    end else if (enable_i) begin
      valid_q <= {valid_q[2:0], read_o};
      if (read_o) {wait_q, word_q} <= {pace - 1'b1, word_q + 1'b1};
      else if (wait_q != '0) wait_q <= wait_q - 1'b1;
      else tail_q <= tail_q + 1'b1;
    end
  end

  // Each division is a product with a reciprocal that is exact for every coefficient. To compress,
  // it finds 12 bits of x / q; else the high part.
  function automatic logic [11:0] quotient_of(coefficient_t x);
    logic [23:9] raised = 15'((24'(x) + 24'(how_i.value) - 1'b1) >> 9);
    if (how_i.format == Compressed) return 12'(35'(x[11:0]) * 35'd10321340 >> 23);
    if (wide_gamma) return 12'(30'(raised) * 30'd32801 >> 25);
    return 12'(25'(raised[23:11]) * 25'd5638 >> 19);
  endfunction

  // Most formats go on with how far the coefficient is below `value`.
  function automatic coefficient_t prepared(coefficient_t x);
    if (how_i.format == Offset) return difference(23'(how_i.value), x, 1'b1);
    return how_i.format >= Bottom ? 23'(how_i.value) - x : x;
  endfunction

  // The field, and above it whether the check fails.
  function automatic logic [20:0] encoded(coefficient_t x, logic [11:0] quotient, logic mark);
    logic [5:0] parts = wide_gamma ? 16 : 44;
    logic wraps = quotient[5:0] == parts;
    logic [5:0] high = wraps ? '0 : quotient[5:0];
    coefficient_t whole = how_i.format >= High ? 23'(quotient[5:0]) : '0;
    coefficient_t below;
    field_t field;
    whole = wide_gamma ? (whole << 19) - (whole << 9) :
        (whole << 17) + (whole << 16) - (whole << 13) + (whole << 11);
    below = x + whole + 23'(wraps && how_i.format >= High);
    if (how_i.format == Hinted && mark) begin
      if (below < 23'(how_i.value)) high = high == parts - 1'b1 ? '0 : high + 1'b1;
      else high = (high == '0 ? parts : high) - 1'b1;
    end
    case (how_i.format)
      Plain: field = 20'(x[11:0]);
      Compressed: field = ((20'(quotient) >> (4'd11 - how_i.bits[3:0])) + 1'b1) >> 1;
      Top: field = 20'(x[22:13]) + 20'(x[12:0] > 4096);
      Bottom: field = 20'(x[12:0]);
      High, Hinted: field = 20'(high);
      default: field = x[19:0];
    endcase
    return {
      how_i.format inside {Offset, Low} && is_outside(how_i.value, how_i.limit, below),
      field & ~(20'hfffff << how_i.bits)
    };
  endfunction

  for (genvar l = 0; l < Lanes; l++) begin : g_lane
    coefficient_t read_q, x_q;
    logic [11:0] quotient_q;
    logic [20:0] encoded_q;

    always_ff @(posedge clk_i) begin
      if (enable_i && valid_q[0]) read_q <= coefficients_i[l];
      if (enable_i && valid_q[1]) {x_q, quotient_q} <= {prepared(read_q), quotient_of(read_q)};
      if (enable_i && valid_q[2]) encoded_q <= encoded(x_q, quotient_q, marks_i[l]);
    end

    assign marks_o[l] = marks_i[l] ^ quotient_q[0];
    assign {fails[l], fields[l]} = encoded_q;
  end

  always_comb begin
    fields_o = '0;
    for (int l = 0; l < Lanes; l++) fields_o |= $bits(fields_o)'(fields[l]) << l * how_i.bits;
  end

  logic unused;
  assign unused = ^how_i;

endmodule
