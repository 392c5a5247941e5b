#include "models/accelerators/ntt/rom.hpp"

#include "models/accelerators/ntt/commands.h"

namespace pqvp::ntt {
namespace {

/// Constants pass through every RAM, and through every register on the way to and from one.
void write_zeroize(RomWriter& out) {
  constexpr Region all{0, ram_bytes};
  out.move(Source::zero, Sink::ram, all);
  out.hash(PQVP_SHAKE128, {{0, word_bytes}});
  out.add({.op = Op::ball, .source = Source::sponge, .fresh = true, .limit = 1});
  out.add({.op = Op::read_hints, .source = Source::ram, .fresh = true, .bytes = 1});
  out.loop(Index::i, 8, [&] {
    out.sample({.bits = 1}, Source::zero);
    out.add({.op = Op::pointwise, .d = Slot::row, .b = Slot::handover});
  });
  for (const Slot slot : {Slot::y, Slot::twin}) out.add({.op = Op::pointwise, .d = slot});
  out.add_to(Slot::row, Slot::y);
  out.pack(Slot::row, {.bits = 1}, all, Index::none);
  out.add({.op = Op::end});
}

}  // namespace

const Rom& rom() {
  static const Rom written = [] {
    RomWriter out;
    write_zeroize(out);
    write_products(out);
    write_mlkem(out);
    write_mldsa(out);
    return out.rom;
  }();
  return written;
}

void RomWriter::begin(Entry entry) {
  entry.start = here();
  rom.entries.push_back(entry);
}

void RomWriter::begin(const pqvp_scheme& scheme, unsigned operation, std::uint32_t q,
                      std::array<std::uint32_t, stream_count> lengths) {
  begin({.command = pqvp_ntt_command(scheme.id, operation), .lengths = lengths, .q = q});
}

void RomWriter::finish(Region output, Region second) {
  move(Source::ram, Sink::port, output);
  add({.op = Op::end});
  if (second.bytes == 0) return;
  const std::uint32_t tag = rom.entries.back().leaves = rom.entries.size();
  begin({rom.entries.back().command | PQVP_NTT_SECOND_OUTPUT, {0, 0, 0, second.bytes}, tag});
  move(Source::ram, Sink::port, second);
  add({.op = Op::end});
}

void RomWriter::loop(Index index, std::uint32_t count, const std::function<void()>& body) {
  const std::uint32_t top = here();
  body();
  add({.op = Op::next, .index = index, .to = top, .limit = count});
}

void RomWriter::move(Source source, Sink sink, Region region) {
  const std::uint32_t word = region.at / word_bytes;
  const bool reads = source == Source::ram || sink == Sink::compare;
  add({.op = Op::move,
       .source = source,
       .sink = sink,
       .from = reads ? word : 0,
       .to = reads ? 0 : word,
       .bytes = region.bytes});
}

void RomWriter::copy(Region from, Region to) {
  move(Source::ram, Sink::ram, from);
  rom.instructions.back().to = to.at / word_bytes;
}

void RomWriter::hash(pqvp_hash_function function, const std::vector<Region>& parts,
                     Instruction tail) {
  const std::uint32_t first = here();
  for (const Region& part : parts) {
    move(Source::ram, Sink::sponge, part);
    rom.instructions.back().open = true;
  }
  if (tail.source != Source::zero) {
    tail.op = Op::move;
    tail.sink = Sink::sponge;
    add(tail);
  }
  rom.instructions.back().open = false;
  rom.instructions[first].fresh = true;
  rom.instructions[first].function = function;
}

void RomWriter::sample(Coding coding, Source source) {
  add({.op = Op::decode,
       .source = source,
       .format = coding.format,
       .bits = coding.bits,
       .value = coding.value,
       .limit = coding.limit});
}

void RomWriter::sample_matrix(Region rho, Index first, std::uint32_t bits) {
  hash(PQVP_SHAKE128, {rho}, {.source = Source::indices, .index = first, .bytes = 2});
  sample({Format::uniform, bits});
}

void RomWriter::unpack(Coding coding, Region vector, Index index) {
  sample(coding, Source::ram);
  rom.instructions.back().index = index;
  rom.instructions.back().from = vector.at / word_bytes;
}

void RomWriter::pack(Slot slot, Coding coding, Region vector, Index index, Sink sink) {
  inspect(slot, coding);
  Instruction& added = rom.instructions.back();
  added.sink = sink;
  added.index = index;
  added.bits = coding.bits;
  (sink == Sink::compare ? added.from : added.to) = vector.at / word_bytes;
}

void RomWriter::inspect(Slot slot, Coding coding, bool fresh) {
  add({.op = Op::encode,
       .format = coding.format,
       .a = slot,
       .fresh = fresh,
       .value = coding.value,
       .limit = coding.limit});
}

}  // namespace pqvp::ntt
