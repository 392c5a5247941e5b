// The NTT coprocessor's microinstructions, which models/accelerators/ntt/isa.hpp explains, and the
// arithmetic that its units share.
package pqvp_ntt_pkg;

  localparam int unsigned N = 256;
  localparam int unsigned KemQ = 3329;
  localparam int unsigned DsaQ = 8380417;
  localparam int unsigned RamWords = 1280;
  localparam int unsigned WidestField = 24;

  typedef logic [22:0] coefficient_t;  // below q
  typedef logic [63:0] word_t;
  typedef logic [10:0] address_t;  // in the ROM or the byte RAM

  typedef enum logic [3:0] {
    OpEnd, OpRefuse, OpRetry, OpJump, OpNext,
    OpMove, OpDecode, OpEncode, OpBall, OpReadHints, OpWriteHints,
    OpForward, OpInverse, OpPointwise, OpPairs
  } op_e;

  typedef enum logic [3:0] {
    FromZero, FromPort0, FromPort1, FromPort2, FromRam, FromSponge,
    FromNonce, FromIndices, FromMarks, FromVerdict
  } source_e;

  typedef enum logic [2:0] {ToNone, ToPort, ToRam, ToRamIfFailed, ToCompare, ToSponge} sink_e;

  typedef enum logic [3:0] {
    Plain, Compressed, Offset, Top,
    Reduced, Uniform, Binomial, Bounded, Small,
    Bottom, High, Hinted, Low, Parity
  } format_e;

  typedef enum logic [1:0] {IndexNone, IndexI, IndexJ} index_e;

  typedef enum logic [2:0] {SlotNone, SlotRow, SlotLastRow, SlotY, SlotTwin, SlotHandover} slot_e;

  typedef struct packed {
    op_e         op;
    source_e     source;
    format_e     format;
    sink_e       sink;
    slot_e [3:0] slots;  // d, a, b and c
    index_e      index;
    logic [1:0]  hash;
    logic        fresh, open, subtract, twists;
    logic [4:0]  bits;
    address_t    from, to;
    logic [13:0] bytes;
    logic [19:0] value;
    logic [7:0]  limit;
  } instruction_t;

  localparam int unsigned D = 3, A = 2, B = 1, C = 0;

  typedef struct packed {
    logic             known;
    logic [3:0][23:0] lengths;  // all ones for any
    logic [5:0]       needs, leaves;
    logic             dsa;      // the modulus
    address_t         start;
  } entry_t;

  // A slot among the polynomial RAMs: 0 has the rows, 1 y and its twin, 2 and 3 a hand-over each.
  typedef struct packed {
    logic       valid;
    logic [1:0] ram;
    logic [2:0] place;
  } polynomial_t;

  localparam polynomial_t Twin = '{valid: 1'b1, ram: 2'd1, place: 3'd1};

  // A word is as many coefficients in a row as there are butterflies.
  typedef struct packed {
    polynomial_t polynomial;
    logic [7:0]  word;
  } access_t;

  function automatic access_t access(logic wanted, polynomial_t polynomial, logic [7:0] word);
    polynomial.valid = polynomial.valid && wanted;
    return '{polynomial: polynomial, word: word};
  endfunction

  function automatic coefficient_t modulus(logic dsa);
    return coefficient_t'(dsa ? DsaQ : KemQ);
  endfunction

  // From below 2q.
  function automatic coefficient_t reduced(logic [23:0] x, logic dsa);
    logic [24:0] less = 25'(x) - 25'(modulus(dsa));
    return coefficient_t'(less[24] ? x : less[23:0]);
  endfunction

  function automatic coefficient_t difference(coefficient_t x, coefficient_t y, logic dsa);
    logic [23:0] less = 24'(x) - 24'(y);
    return less[22:0] + (less[23] ? modulus(dsa) : '0);
  endfunction

  function automatic logic is_outside(logic [19:0] value, logic [7:0] limit, coefficient_t below);
    return below < 23'(limit) || below > 23'({value, 1'b0}) - 23'(limit);
  endfunction

endpackage
