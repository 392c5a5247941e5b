// Says what an instruction asks of the data bus, and whether it is legal.
module pqvp_coprocessor_decoder
  import pqvp_core_pkg::*;
  import pqvp_coprocessor_pkg::*;
#(
    parameter int OutputBits = 64  // that the multiplier gives in a cycle
) (
    input  instruction_t instruction_i,
    output operation_t   operation_o,
    output error_e       error_o
);

  // Of a group, and so also the words of a polynomial.
  localparam bits_t Q = bits_t'(Lanes * QBits);
  localparam bits_t P = bits_t'(Lanes * PBits);
  localparam bits_t Small = bits_t'(Lanes * SmallBits);
  localparam bits_t Message = bits_t'(Lanes);
  localparam bits_t Word = 64;
  localparam bits_t None = 0;

  block_e block;
  bits_t a_bits, b_bits, d_bits, variable;
  width_t widest;  // 0 if the instruction has no width
  count_t a_words, b_words, d_words, b;
  logic known, by_words, hashes, legal, in_ram, overlap;

  assign variable = bits_t'({instruction_i.width, 2'b0});

  always_comb begin
    block = BlockControl;
    {d_bits, a_bits, b_bits} = '0;
    widest = '0;
    known = 1'b1;
    case (instruction_i.opcode)
      OpHalt: ;
      OpMac: {block, a_bits, b_bits} = {BlockCopmaLoad, Q, Small};
      OpRead: {block, d_bits} = {BlockCopmaOutput, Q};
      OpSha3_256, OpSha3_512, OpShake128, OpShake256: begin
        {block, d_bits, a_bits} = {BlockKeccak, Word, Word};
      end
      OpSample: {block, d_bits, a_bits, widest} = {BlockSampler, Small, variable << 1, 4'd5};
      OpRound: {block, d_bits, a_bits} = {BlockAddRound, P, Q};
      OpPack: {block, d_bits, a_bits, b_bits, widest} = {BlockAddPack, variable, Q, Message, 4'd9};
      OpUnpack: {block, d_bits, a_bits, widest} = {BlockUnpack, Q, variable, 4'd13};
      OpWiden: {block, d_bits, a_bits} = {BlockUnpack, Q, Small};
      OpNarrow: {block, d_bits, a_bits} = {BlockUnpack, Small, Q};
      OpDecode: {block, d_bits, a_bits, b_bits, widest} = {BlockUnpack, Message, Q, variable, 4'd9};
      OpVerify: {block, d_bits, a_bits, b_bits} = {BlockVerify, None, Word, Word};
      OpCmov: {block, d_bits, a_bits, b_bits} = {BlockCmov, Word, Word, Word};
      OpCopy: {block, d_bits, a_bits} = {BlockCopy, Word, Word};
      default: known = 1'b0;
    endcase
  end

  assign hashes   = block == BlockKeccak;
  assign by_words = block inside {BlockKeccak, BlockVerify, BlockCmov, BlockCopy};

  function automatic count_t words(bits_t bits);
    return by_words && bits != None ? instruction_i.n : count_t'(bits);
  endfunction

  function automatic logic fits(count_t address, count_t count);
    return count == '0 || 13'(address) + 13'(count) <= 13'(DataWords);
  endfunction

  function automatic logic meets_d(count_t address, count_t count);
    return count != '0 && d_words != '0 && 13'(address) < 13'(instruction_i.d) + 13'(d_words) &&
        13'(instruction_i.d) < 13'(address) + 13'(count);
  endfunction

  always_comb begin
    a_words = words(a_bits);
    b_words = words(b_bits);
    case (instruction_i.opcode)
      OpSha3_256: d_words = 4;
      OpSha3_512: d_words = 8;
      OpShake128, OpShake256: d_words = instruction_i.b;
      default: d_words = words(d_bits);
    endcase
  end

  // A conditional move reads its own destination as operand b.
  assign b = block == BlockCmov ? instruction_i.d : instruction_i.b;

  assign legal = known &&
      (widest == '0 || (instruction_i.width != '0 && instruction_i.width <= widest)) &&
      (hashes ? d_words != '0 : !by_words || instruction_i.n != '0);
  assign in_ram = fits(instruction_i.d, d_words) && fits(instruction_i.a, a_words) &&
      fits(b, b_words);
  // A hash has read all its input before it writes.
  assign overlap = !hashes &&
      (meets_d(instruction_i.a, a_words) || (block != BlockCmov && meets_d(b, b_words)));
  assign error_o = !legal ? ErrorCommand : !in_ram || overlap ? ErrorOperand : ErrorNone;

  assign operation_o = '{
          block: block,
          groups: by_words ? instruction_i.n : count_t'(N / Lanes),
          b_address: address_t'(b),
          a_bits: a_bits,
          b_bits: b_bits,
          d_bits: block == BlockCopmaOutput ? bits_t'(OutputBits) : d_bits,
          d_words: d_words
      };

  logic unused;
  assign unused = ^instruction_i.ignored;

endmodule
