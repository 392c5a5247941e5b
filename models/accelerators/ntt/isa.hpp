#pragma once

#include <array>
#include <cstdint>

#include "models/accelerators/shell/step.hpp"

/// The NTT coprocessor's microinstructions. pqvp_ntt_pkg.sv has the same enums, in the same order.
namespace pqvp::ntt {

inline constexpr std::uint32_t n = 256;
inline constexpr std::uint32_t kem_q = 3329;
inline constexpr std::uint32_t dsa_q = 8380417;
inline constexpr std::uint32_t word_bytes = 8;
inline constexpr std::uint32_t ram_bytes = 10 << 10;

using Polynomial = std::array<std::uint32_t, n>;

enum class Op : std::uint8_t {
  // The sequencer's own. The first three wait until both units are idle.
  end,
  refuse,  ///< ends the job with an operand error if a check has failed
  retry,   ///< if one has, adds `limit` to kappa and jumps, or refuses once that is `value`
  jump,    ///< to `to`
  next,    ///< counts `index` up and jumps, until it reaches `limit`
  // The stream unit's.
  move,         ///< `bytes` from source to sink; 0 from port 1 or 2 is all that it has
  decode,       ///< fields of `bits` from the source, into a new hand-over slot
  encode,       ///< slot `a` into fields of `bits`, for the sink
  ball,         ///< marks a challenge of weight `limit`
  read_hints,   ///< marks a row's hints, and reads where the next row's end from byte `value`
  write_hints,  ///< lists the marks among `limit` hints, and puts their end in byte `value`
  // The arithmetic unit's.
  forward,    ///< d = NTT(a)
  inverse,    ///< a = NTT(d)
  pointwise,  ///< d = a + b c
  pairs,      ///< the same in ML-KEM's pairs of coefficients, with b in y and x b in twin
};

enum class Source : std::uint8_t {
  zero,
  port0,
  port1,
  port2,
  ram,
  sponge,
  nonce,    ///< value + index + kappa
  indices,  ///< `index` in the low byte, and the other index in the next
  marks,
  verdict,  ///< 1 unless a check has failed
};

/// The input stream's number, or a larger one if the source is no port.
inline std::size_t port_of(Source source) { return static_cast<std::size_t>(source) - 1; }

enum class Sink : std::uint8_t { none, port, ram, ram_if_failed, compare, sponge };

/// Those that check a value let it pass from `limit` to 2 `value` - `limit`, counted down from
/// `value`.
enum class Format : std::uint8_t {
  plain,
  compressed,
  offset,  ///< `value` less the coefficient; checked
  top,     ///< ML-DSA's t1
  // Only to decode.
  reduced,  ///< plain, and checked to be below q
  uniform,
  binomial,
  bounded,  ///< by rejection, up to `value`
  small,    ///< two's complement, and checked to be within `value`
  // Only to encode. The last four decompose with `value` as gamma 2.
  bottom,  ///< ML-DSA's t0
  high,
  hinted,  ///< the high part as the marks correct it
  low,     ///< checked
  parity,  ///< turns a mark over where the high part is odd
};

enum class Index : std::uint8_t { none, i, j };

/// Where a polynomial lies. An operand with none is 0, or 1 in the place of c.
enum class Slot : std::uint8_t { none, row, last_row, y, twin, handover };

struct Instruction {
  Op op = Op::end;
  Source source = Source::zero;
  Sink sink = Sink::none;
  Format format = Format::plain;
  /// Counts polynomials on from an address in decode and encode. Elsewhere it adds to `value`.
  Index index = Index::none;
  Slot d = Slot::none, a = Slot::none, b = Slot::none, c = Slot::none;
  /// It begins a hash or clears the marks; in a sum, `a` is 0 while j is.
  bool fresh = false;
  bool open = false;          ///< more of the hash's message follows
  bool subtract = false;      ///< d = a - b c
  bool twists = false;        ///< while i is 0, `pairs` first makes the twin
  std::uint8_t function = 0;  ///< a pqvp_hash_function
  std::uint32_t bits = 0;
  std::uint32_t from = 0, to = 0;  ///< words of the byte RAM
  std::uint32_t bytes = 0;
  std::uint32_t value = 0;
  std::uint32_t limit = 0;
};

/// Where the job for a command begins.
struct Entry {
  static constexpr std::uint32_t any_length = 0xFF'FFFF;

  std::uint32_t command = 0;
  std::array<std::uint32_t, stream_count> lengths{};
  /// Tags for what one job leaves to the next; 0 for nothing.
  std::uint32_t needs = 0, leaves = 0;
  std::uint32_t q = kem_q;
  std::uint32_t start = 0;
};

}  // namespace pqvp::ntt
