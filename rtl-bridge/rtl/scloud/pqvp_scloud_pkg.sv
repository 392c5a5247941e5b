// The levels of Scloud+, the core's data types, and what its modules say to each other.
//
// In every module, clear_i sets all registers to zero, and nothing else moves without advance_i.
package pqvp_scloud_pkg;

  localparam int Side = 8;  // of a block
  localparam int Banks = 12;  // of each RAM, and lanes of the sampler: the largest mbar
  localparam int Columns = 11;  // the largest nbar
  localparam int Depth = 142;  // of a bank: the largest m, in blocks
  localparam int KeccakStages = 4;

  // Bits 15:8 and 7:0 of a command.
  typedef enum logic [1:0] {
    Level128 = 2'd1,
    Level192 = 2'd2,
    Level256 = 2'd3
  } level_e;
  typedef enum logic [2:0] {
    PkeKeygen = 3'd1,
    PkeEncrypt = 3'd2,
    PkeDecrypt = 3'd3,
    Keygen = 3'd4,
    Encaps = 3'd5,
    Decaps = 3'd6
  } operation_e;

  typedef logic [7:0] index_t;
  typedef logic [63:0] word_t;
  typedef word_t [3:0] seed_t;
  typedef logic [Banks-1:0] banks_t;

  typedef logic [11:0] cell_t;  // modulo q
  typedef cell_t [Side-1:0] line_t;
  typedef line_t [Side-1:0] block_t;  // [row][column], so its bits are the packed format
  typedef cell_t [Columns-1:0] row_t;
  typedef row_t [Banks-1:0] matrix_t;  // mbar x nbar
  typedef logic [Side-1:0][1:0] ternaries_t;  // of each entry: negative, nonzero

  typedef enum logic [4:0] {
    Idle,
    Refuse,
    Wipe,
    // Each moves one field of a packed format, in or out.
    MoveS,
    MoveB,
    MoveSeedA,
    MoveHpk,
    MoveZ,
    MoveCoins,
    MoveMessage,
    MoveSecret,
    MoveC1,
    MoveC1Low,
    MoveC1High,
    MoveC2,
    MoveC2Low,
    MoveC2High,
    // The compute phase.
    Expand,          // F
    Derive,          // G
    HashKey,         // H
    HashCiphertext,  // K
    Sample,
    MultiplyAS,
    MultiplySB,
    MultiplySA,
    MultiplyCS,
    Decode
  } stage_e;

  typedef enum logic [2:0] {
    Nothing,
    Fetch,   // a hash's next block from its RAM
    Absorb,
    Step,    // of the constant-weight sampler
    Multiply,
    AddNoise,
    AddMessage,
    AddC2
  } action_e;

  // A micro-operation. One is issued in each cycle, and travels beside the Keccak pipeline.
  typedef struct packed {
    action_e     action;
    stage_e      stage;
    logic        first;   // of a sum or a hash
    logic        last;
    logic        closes;  // the stage ends when this one has taken effect
    logic        half;    // vectors 8 and up
    index_t      outer;   // the block along the result's other side
    logic [15:0] inner;   // the block along the sum, or the sampler's step
  } token_t;

  // The micro-operations in flight, by what happens to them in this cycle.
  typedef struct packed {
    token_t issue;    // enters the Keccak pipeline
    token_t read;     // addresses the RAMs
    token_t execute;  // has its operands and its random bits
    token_t retire;   // has its sum in the accumulator
  } tokens_t;

  // An item's place in its field: bank and address, or for B address and lane.
  typedef struct packed {
    index_t major;
    index_t minor;
  } place_t;

  // What the mover asks of the storage in this cycle.
  typedef struct packed {
    stage_e field;
    logic   put;    // write the mover's item to `at`
    logic   get;    // read the item at `at`
    place_t at;
    logic   show;   // the item read last, which lies at `held`
    place_t held;
  } move_t;

  // Zeroize, as the RAMs see it.
  typedef struct packed {
    logic   write;
    logic   read;
    index_t address;
  } wipe_t;

  // The counters' increments. The first counter is at the bottom.
  typedef struct packed {
    logic [7:0] writes;
    logic [7:0] reads;
  } accesses_t;
  typedef struct packed {
    logic [7:0] decoder_cycles;
    logic [7:0] encoder_cycles;
    logic [7:0] noise_blocks;
    logic [7:0] sampler_steps;
    logic [7:0] block_products;
    logic [7:0] permutations;
    accesses_t  ram_c;
    accesses_t  ram_b;
    accesses_t  ram_s;
  } events_t;

  function automatic index_t by_level(level_e level, index_t at128, index_t at192, index_t at256);
    return level == Level128 ? at128 : level == Level192 ? at192 : at256;
  endfunction

  // Whether mbar and nbar exceed a block's side.
  function automatic logic is_wide(level_e level);
    return level == Level256;
  endfunction

  function automatic index_t m_blocks(level_e level);
    return by_level(level, 75, 116, 142);
  endfunction

  function automatic index_t n_blocks(level_e level);
    return by_level(level, 75, 112, 140);
  endfunction

  function automatic banks_t mbar_banks(level_e level);
    return is_wide(level) ? 12'hFFF : 12'h0FF;
  endfunction

  function automatic banks_t nbar_banks(level_e level);
    return is_wide(level) ? 12'h7FF : 12'h0FF;
  endfunction

  function automatic banks_t half_banks(logic half);
    return half ? 12'hF00 : 12'h0FF;
  endfunction

  function automatic logic generates_keys(operation_e operation);
    return operation inside {PkeKeygen, Keygen};
  endfunction

  function automatic block_t transpose(block_t block);
    block_t result;
    for (int r = 0; r < Side; r++) for (int c = 0; c < Side; c++) result[r][c] = block[c][r];
    return result;
  endfunction

  // Block (i, j), with zeros beyond the matrix.
  function automatic block_t block_of(matrix_t matrix, logic i, logic j);
    block_t block;
    row_t   row;
    for (int r = 0; r < Side; r++) begin
      row = !i ? matrix[r] : Side + r < Banks ? matrix[(Side+r)%Banks] : '0;
      block[r] = j ? line_t'(row[Columns-1:Side]) : row[Side-1:0];
    end
    return block;
  endfunction

  // The matrix with block (i, j) replaced.
  function automatic matrix_t with_block(matrix_t matrix, logic i, logic j, block_t block);
    matrix_t result = matrix;
    for (int r = 0; r < Banks; r++) begin
      if (i == (r >= Side) && j) result[r][Columns-1:Side] = block[r%Side][Columns-Side-1:0];
      if (i == (r >= Side) && !j) result[r][Side-1:0] = block[r%Side];
    end
    return result;
  endfunction

endpackage
