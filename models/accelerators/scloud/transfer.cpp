#include "models/accelerators/scloud/transfer.hpp"

#include <algorithm>
#include <initializer_list>

namespace pqvp::scloud {
namespace {

constexpr std::uint32_t word_bits = 8 * word_bytes;
constexpr std::uint32_t cell_bits = 12;
constexpr std::uint32_t ternary_bits = 2;

/// The mover's buffer, which lies between a stream's words and the items.
constexpr std::uint32_t gearbox_register = 1;
/// A RAM's output, from which an item enters that buffer.
constexpr std::uint32_t ram_register = 1;

/// Items of one width, of which the mover handles one a cycle. A field begins with a new word.
struct Field {
  std::uint32_t items = 0;
  std::uint32_t bits = 0;
  Events on_load{};
  Events on_store{};

  [[nodiscard]] std::uint32_t words() const { return ceil_div(items * bits, word_bits); }
  /// The slower side sets the pace.
  [[nodiscard]] std::uint32_t cycles() const { return std::max(items, words()); }
  [[nodiscard]] Words paced(std::uint32_t after) const {
    return {.words = 1, .after = after, .every = std::max(1U, word_bits / bits), .times = words()};
  }
};

using Fields = std::vector<Field>;

Fields join(std::initializer_list<Fields> parts) {
  Fields all;
  for (const Fields& part : parts) all.insert(all.end(), part.begin(), part.end());
  return all;
}

Fields in_register(std::uint32_t bytes) { return {{bytes / word_bytes, word_bits}}; }

/// Each item is one word of one bank.
Field in_ram(std::uint32_t items, std::uint32_t bits, Event write, Event read) {
  Field field{items, bits};
  field.on_load.at(write) = field.on_store.at(read) = items;
  return field;
}

Fields pke_secret_key(const Level& level) {
  return {in_ram(level.nbar * level.n / block_side, block_side * ternary_bits, ram_s_writes,
                 ram_s_reads)};
}

/// A row of B has a cell in each bank. It is written by itself, and read with seven others.
Fields public_key(const Level& level) {
  Field b{level.m, level.nbar * cell_bits};
  b.on_load[ram_b_writes] = level.m * level.nbar;
  b.on_store[ram_b_reads] = b.on_load[ram_b_writes] / block_side;
  return join({{b}, in_register(PQVP_SCLOUD_SEED_A_BYTES)});
}

/// Entries of 9 or 10 bits lie in two fields: all the low bytes, then all the high bits.
std::vector<std::uint32_t> parts_of(std::uint32_t bits) {
  if (bits == 9 || bits == 10) return {8, bits - 8};
  return {bits};
}

Fields ciphertext(const Level& level) {
  Fields fields;
  for (const std::uint32_t bits : parts_of(level.c1_bits)) {
    fields.push_back(
        in_ram(level.mbar * level.n / block_side, block_side * bits, ram_c_writes, ram_c_reads));
  }
  for (const std::uint32_t bits : parts_of(level.c2_bits)) {
    fields.push_back({level.mbar, level.nbar * bits});
  }
  return fields;
}

/// In the order in which the core takes them.
struct Operands {
  Fields key, seed, ciphertext, result;
};

Operands operands_of(const Level& level, Operation operation) {
  const Fields seed = in_register(PQVP_SCLOUD_SEED_BYTES);
  const Fields message = in_register(level.message_bytes);
  const Fields pke_sk = pke_secret_key(level);
  const Fields pk = public_key(level);
  const Fields sk = join({pke_sk, pk, seed, seed});
  const Fields ct = ciphertext(level);
  switch (operation) {
    case Operation::pke_keygen:
      return {.seed = seed, .result = join({pke_sk, pk})};
    case Operation::pke_encrypt:
      return {.key = pk, .seed = join({message, seed}), .result = ct};
    case Operation::pke_decrypt:
      return {.key = pke_sk, .ciphertext = ct, .result = message};
    case Operation::keygen:
      return {.seed = join({seed, seed}), .result = sk};
    case Operation::encaps:
      return {.key = pk, .seed = message, .result = join({message, ct})};
    case Operation::decaps:
      break;
  }
  return {.key = sk, .ciphertext = ct, .result = message};
}

}  // namespace

Transfer::Transfer(const Level& level, Operation operation) {
  const auto tally = [&](std::size_t stream, const Field& field, const Events& accesses) {
    bytes.at(stream) += ceil_div(field.items * field.bits, 8);
    std::ranges::transform(events, accesses, events.begin(), std::plus{});
  };
  const auto take = [&](std::size_t stream, const Fields& fields) {
    for (const Field& field : fields) {
      loads.push_back(
          load(Cycles{gearbox_register + field.cycles()}).taking(stream, field.paced(0)));
      tally(stream, field, field.on_load);
    }
  };

  const Operands operands = operands_of(level, operation);
  take(key_stream, operands.key);
  take(seed_stream, operands.seed);
  take(ciphertext_stream, operands.ciphertext);
  for (const Field& field : operands.result) {
    const std::uint32_t items_in_first_word = ceil_div(word_bits, field.bits);
    stores.push_back(output(Cycles{ram_register + gearbox_register + field.cycles()})
                         .giving(field.paced(ram_register + items_in_first_word)));
    tally(output_stream, field, field.on_store);
  }
}

}  // namespace pqvp::scloud
