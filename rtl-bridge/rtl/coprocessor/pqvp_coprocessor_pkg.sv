// The instruction set of the Saber coprocessor, as in models/accelerators/coprocessor/isa.hpp, and
// what its blocks say to each other.
package pqvp_coprocessor_pkg;

  localparam int DataWords = 2048;
  localparam int ProgramWords = 256;

  localparam int N = 256;
  localparam int QBits = 13;
  localparam int PBits = 10;
  localparam int SmallBits = 4;  // in sign-magnitude
  localparam int SmallMax = 5;
  localparam int Lanes = 4;  // coefficients in a group, which a block handles in one cycle

  typedef logic [63:0] word_t;
  typedef logic [$clog2(DataWords)-1:0] address_t;
  typedef logic [$clog2(ProgramWords)-1:0] program_address_t;
  typedef logic [11:0] count_t;
  typedef logic [3:0] width_t;  // of a coefficient
  typedef logic [6:0] bits_t;  // of a group: 0 to 64
  typedef logic [QBits-1:0] coefficient_t;
  typedef coefficient_t [Lanes-1:0] group_t;

  typedef enum logic [7:0] {
    OpHalt = 1,
    OpMac,
    OpRead,
    OpSha3_256,  // the low two bits of these four are the sponge's function
    OpSha3_512,
    OpShake128,
    OpShake256,
    OpSample,
    OpRound,
    OpPack,
    OpUnpack,
    OpWiden,
    OpNarrow,
    OpDecode,
    OpVerify,
    OpCmov,
    OpCopy
  } opcode_e;

  typedef struct packed {
    logic [3:0] ignored;
    count_t     n;
    count_t     b;
    count_t     a;
    count_t     d;
    width_t     width;
    logic [7:0] opcode;
  } instruction_t;

  // Who has a cycle of a program's run, in the order of the core's counters.
  typedef enum logic [3:0] {
    BlockControl,
    BlockKeccak,
    BlockSampler,
    BlockCopmaLoad,
    BlockCopmaCalculate,
    BlockCopmaOutput,
    BlockAddRound,
    BlockAddPack,
    BlockUnpack,
    BlockVerify,
    BlockCmov,
    BlockCopy
  } block_e;
  localparam int Blocks = 12;

  // An instruction as the data bus sees it: so many groups from operands a and b to result d.
  typedef struct packed {
    block_e   block;      // in which it begins
    count_t   groups;
    address_t b_address;
    bits_t    a_bits;     // of a group; 0 if there is no such operand
    bits_t    b_bits;
    bits_t    d_bits;
    count_t   d_words;
  } operation_t;

  typedef struct packed {
    logic     valid;
    address_t address;
  } read_t;

  typedef struct packed {
    logic     valid;
    address_t address;
    word_t    word;
  } write_t;

  // The lowest four fields of `width` bits.
  function automatic group_t split(word_t bits, width_t width);
    group_t group;
    for (int i = 0; i < Lanes; i++) begin
      group[i] = coefficient_t'(bits >> (6'(i) * 6'(width))) & ~({QBits{1'b1}} << width);
    end
    return group;
  endfunction

endpackage
