#pragma once

#include <functional>
#include <vector>

#include "models/accelerators/ntt/isa.hpp"
#include "models/crypto/hash/sha3.h"
#include "models/crypto/schemes/table.h"

namespace pqvp::ntt {

/// The microprograms, which the model runs and from which the RTL's ROM is generated. The program
/// at address 0 is the zeroize.
struct Rom {
  std::vector<Instruction> instructions;
  std::vector<Entry> entries;
};

const Rom& rom();

/// Bytes of the byte RAM. Each begins a word.
struct Region {
  std::uint32_t at = 0, bytes = 0;

  [[nodiscard]] Region then(std::uint32_t more) const { return {at + bytes, more}; }
  [[nodiscard]] Region through(Region last) const { return {at, last.at + last.bytes - at}; }
};

/// How a polynomial is written as bits.
struct Coding {
  Format format = Format::plain;
  std::uint32_t bits = 0, value = 0, limit = 0;

  [[nodiscard]] std::uint32_t bytes() const { return bits * n / 8; }
};

/// Writes microprograms.
class RomWriter {
 public:
  Rom rom;

  [[nodiscard]] std::uint32_t here() const { return rom.instructions.size(); }
  void add(const Instruction& instruction) { rom.instructions.push_back(instruction); }
  void begin(Entry entry);
  /// The job for an operation. A `message` may have any length.
  void begin(const pqvp_scheme& scheme, unsigned operation, std::uint32_t q,
             std::array<std::uint32_t, stream_count> lengths);
  /// Ends the operation with this output, or with this one and a job that gives a second.
  void finish(Region output, Region second = {});
  void loop(Index index, std::uint32_t count, const std::function<void()>& body);

  void move(Source source, Sink sink, Region region);
  void copy(Region from, Region to);
  /// The message is these regions, and then whatever `tail` moves.
  void hash(pqvp_hash_function function, const std::vector<Region>& parts, Instruction tail = {});
  void squeeze(Region region, Sink sink = Sink::ram) { move(Source::sponge, sink, region); }

  void sample(Coding coding, Source source = Source::sponge);
  /// Entry (i, j) of the matrix; `first` is the index that its seed has first.
  void sample_matrix(Region rho, Index first, std::uint32_t bits);
  void unpack(Coding coding, Region vector, Index index);
  void pack(Slot slot, Coding coding, Region vector, Index index, Sink sink = Sink::ram);
  void inspect(Slot slot, Coding coding, bool fresh = false);

  void forward(Slot from, Slot to) { add({.op = Op::forward, .d = to, .a = from}); }
  void inverse(Slot from, Slot to) { add({.op = Op::inverse, .d = to, .a = from}); }
  void add_to(Slot sum, Slot term, bool subtract = false) {
    add({.op = Op::pointwise, .d = sum, .a = sum, .b = term, .subtract = subtract});
  }
};

inline Instruction nonce(std::uint32_t value, Index index, std::uint32_t bytes) {
  return {.source = Source::nonce, .index = index, .bytes = bytes, .value = value};
}

void write_mlkem(RomWriter& out);
void write_products(RomWriter& out);
void write_mldsa(RomWriter& out);

}  // namespace pqvp::ntt
