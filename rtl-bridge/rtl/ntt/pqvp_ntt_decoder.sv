// Makes coefficients of a group of fields, and writes those that it accepts, a whole word at a
// time. That is two cycles after it has taken the group.
module pqvp_ntt_decoder
  import pqvp_ntt_pkg::*;
#(
    parameter int unsigned Lanes = 2
) (
    input logic         clk_i,
    input logic         setup_i,
    input logic         enable_i,
    input logic         dsa_i,
    input instruction_t how_i,

    input logic                         take_i,
    input logic [Lanes*WidestField-1:0] fields_i,

    output logic                     write_o,
    output logic         [      7:0] word_o,
    output coefficient_t [Lanes-1:0] coefficients_o,
    output logic                     fails_o,
    output logic                     last_o
);

  typedef logic [WidestField-1:0] field_t;
  typedef struct packed {
    coefficient_t value;
    logic fails, kept;
  } decoded_t;

  field_t mask;
  field_t [Lanes-1:0] fields_q;
  decoded_t [Lanes-1:0] decoded_q;
  coefficient_t [Lanes-1:0] waiting_q;  // too few for a word
  coefficient_t [2*Lanes-1:0] merged;
  logic [$clog2(Lanes):0] waiting_count_q, count;
  logic [1:0] valid_q;
  logic [7:0] word_q;

  assign mask = ~('1 << how_i.bits);

  function automatic decoded_t decoded(coefficient_t field);
    decoded_t result = '{value: field, fails: 1'b0, kept: 1'b1};
    logic [19:0] above = how_i.value;
    logic [19:0] below = field[19:0];
    logic [2:0] plus = how_i.bits == 6 ? field[2:0] : {1'b0, field[1:0]};
    logic [2:0] minus = how_i.bits == 6 ? field[5:3] : {1'b0, field[3:2]};
    logic [22:0] scaled = 23'(field[10:0]);
    case (how_i.format)
      Binomial: {above, below} = {20'($countones(plus)), 20'($countones(minus))};
      Bounded: below = how_i.value[1] ? 20'(4'(field[3:0] % 4'd5)) : below;
      Small: below = {12'b0, (above[7:0] - field[7:0]) & mask[7:0]};
      default: ;
    endcase
    scaled = (scaled << 12) - (scaled << 10) + (scaled << 8) + scaled;
    case (how_i.format)
      Plain, Reduced: begin
        result.fails = how_i.format == Reduced && field[15:0] >= 16'(KemQ);
        result.value = reduced(24'(field[11:0]), 1'b0);
      end
      Compressed: result.value = 23'(12'((13'({scaled, 1'b0} >> how_i.bits[3:0]) + 13'd1) >> 1));
      Top: result.value = field << 13;
      Uniform: result.kept = field < modulus(dsa_i);
      default: begin
        result.value = difference(23'(above), 23'(below), dsa_i);
        result.kept = how_i.format != Bounded || field[3:0] < (how_i.value[1] ? 15 : 9);
        result.fails = how_i.format inside {Offset, Small} &&
            is_outside(how_i.value, how_i.limit, 23'(below));
      end
    endcase
    return result;
  endfunction

  always_comb begin
    merged  = $bits(merged)'(waiting_q);
    count   = waiting_count_q;
    fails_o = 1'b0;
    for (int l = 0; l < Lanes; l++) begin
      fails_o |= valid_q[1] && decoded_q[l].fails;
      for (int place = 0; place < Lanes + l; place++) begin
        if (32'(count) == place) merged[place] = decoded_q[l].value;
      end
      if (valid_q[1] && decoded_q[l].kept) count++;
    end
  end

  assign write_o = 32'(count) >= Lanes;
  assign word_o = word_q;
  assign coefficients_o = merged[Lanes-1:0];
  assign last_o = write_o && word_q == 8'(N / Lanes - 1);

  always_ff @(posedge clk_i) begin
    if (setup_i) begin
      {valid_q, waiting_count_q, word_q} <= '0;
    end else if (enable_i) begin
      valid_q <= {valid_q[0], take_i};
      for (int l = 0; l < Lanes; l++) begin
        if (take_i) fields_q[l] <= field_t'(fields_i >> l * how_i.bits) & mask;
        if (valid_q[0]) decoded_q[l] <= decoded(coefficient_t'(fields_q[l]));
      end
      waiting_q <= write_o ? merged[2*Lanes-1:Lanes] : merged[Lanes-1:0];
      waiting_count_q <= count & $bits(count)'(Lanes - 1);
      if (write_o) word_q <= word_q + 1'b1;
    end
  end

  logic unused;
  assign unused = ^how_i;

endmodule
