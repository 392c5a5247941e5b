// The blocks that turn a group of each operand into a group of the result in one cycle: binomial
// sampler, add-and-round, add-and-pack, unpack, verify, conditional move and copy.
module pqvp_coprocessor_blocks
  import pqvp_coprocessor_pkg::*;
(
    input logic clk_i,
    input logic expect_zero_i,  // for the assertion only
    input logic clear_flag_i,

    input  logic   [7:0] opcode_i,
    input  width_t       width_i,
    input  logic         valid_i,
    input  word_t        a_i,
    input  word_t        b_i,
    output word_t        d_o,       // zero above the group
    output logic         bad_o      // narrow has met a coefficient that is not small
);

  typedef logic [SmallBits-1:0] small_t;
  typedef logic [PBits-1:0] rounded_t;

  // Half of the step from q to p.
  localparam int Rounding = 1 << (QBits - PBits - 1);

  group_t wide;  // operand a, if it has 13 bits
  logic   differ_q;

  assign wide = group_t'(a_i);

  function automatic small_t sign_magnitude(logic [SmallBits-1:0] value);
    return {value[3], value[3] ? -value[2:0] : value[2:0]};
  endfunction

  // The ones in a field's low half, less those in its high half.
  function automatic word_t binomial();
    group_t fields = split(a_i, width_i << 1);
    logic [SmallMax-1:0] low, high;
    word_t result = '0;
    for (int i = 0; i < Lanes; i++) begin
      low = fields[i][SmallMax-1:0] & ~({SmallMax{1'b1}} << width_i);
      high = SmallMax'(fields[i] >> width_i);
      result[SmallBits*i+:SmallBits] = sign_magnitude(4'($countones(low)) - 4'($countones(high)));
    end
    return result;
  endfunction

  function automatic word_t add_round();
    word_t result = '0;
    for (int i = 0; i < Lanes; i++) begin
      result[PBits*i+:PBits] = rounded_t'((wide[i] + coefficient_t'(Rounding)) >> (QBits - PBits));
    end
    return result;
  endfunction

  // Adds the message at half of p, and keeps the top bits.
  function automatic word_t add_pack();
    rounded_t sum;
    word_t result = '0;
    for (int i = 0; i < Lanes; i++) begin
      sum = rounded_t'(wide[i]) + rounded_t'(Rounding) - {b_i[i], {PBits - 1{1'b0}}};
      result |= word_t'(sum) >> (4'(PBits) - width_i) << (6'(i) * 6'(width_i));
    end
    return result;
  endfunction

  // Takes away what add_pack kept, centred in its interval, and rounds to the message.
  function automatic word_t decode();
    group_t kept = split(b_i, width_i);
    rounded_t centred, difference;
    word_t result = '0;
    for (int i = 0; i < Lanes; i++) begin
      centred = rounded_t'({kept[i], 1'b1}) << (4'(PBits - 1) - width_i);
      difference = rounded_t'(wide[i]) + rounded_t'(Rounding + (1 << (PBits - 2))) - centred;
      result[i] = difference >= rounded_t'(1 << (PBits - 1));
    end
    return result;
  endfunction

  function automatic word_t widen();
    group_t result;
    for (int i = 0; i < Lanes; i++) begin
      result[i] = coefficient_t'(a_i[SmallBits*i+:SmallBits-1]);
      if (a_i[SmallBits*i+SmallBits-1]) result[i] = -result[i];
    end
    return word_t'(result);
  endfunction

  function automatic word_t narrow();
    word_t result = '0;
    for (int i = 0; i < Lanes; i++) result[SmallBits*i+:SmallBits] = sign_magnitude(wide[i][3:0]);
    return result;
  endfunction

  always_comb begin
    case (opcode_i)
      OpSample: d_o = binomial();
      OpRound: d_o = add_round();
      OpPack: d_o = add_pack();
      OpUnpack: d_o = word_t'(split(a_i, width_i));
      OpWiden: d_o = widen();
      OpNarrow: d_o = narrow();
      OpDecode: d_o = decode();
      OpCmov: d_o = differ_q ? a_i : b_i;
      OpCopy: d_o = a_i;
      default: d_o = '0;
    endcase
  end

  // Moved up by SmallMax, a value below the range wraps round to one above it.
  always_comb begin
    bad_o = 1'b0;
    if (valid_i && opcode_i == OpNarrow) begin
      for (int i = 0; i < Lanes; i++) begin
        bad_o |= wide[i] + coefficient_t'(SmallMax) > coefficient_t'(2 * SmallMax);
      end
    end
  end

  always_ff @(posedge clk_i) begin
    if (clear_flag_i) differ_q <= 1'b0;
    else if (valid_i && opcode_i == OpVerify) differ_q <= differ_q || a_i != b_i;
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i) if (expect_zero_i) assert (!differ_q);
`endif

endmodule
