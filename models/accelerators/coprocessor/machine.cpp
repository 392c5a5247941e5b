#include "models/accelerators/coprocessor/machine.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "models/crypto/hash/sha3.h"
#include "models/crypto/ring.h"

namespace pqvp::coprocessor {
namespace {

constexpr unsigned q = 1U << q_bits;
constexpr unsigned p = 1U << p_bits;
constexpr unsigned rounding = q / p / 2;
constexpr unsigned sign_bit = 1U << (small_bits - 1);

unsigned to_sign_magnitude(int value) { return value < 0 ? sign_bit - value : value; }

int from_sign_magnitude(unsigned code) {
  const auto magnitude = static_cast<int>(code % sign_bit);
  return code >= sign_bit ? -magnitude : magnitude;
}

bool is_small(int value) { return std::abs(value) <= static_cast<int>(small_max); }

}  // namespace

Machine::Polynomial Machine::load(std::uint32_t address, std::uint32_t bits) {
  Polynomial polynomial{};
  if (bits == 0) return polynomial;
  auto byte = words(address, polynomial_words(bits)).begin();
  std::uint32_t held = 0;
  std::uint32_t held_bits = 0;
  for (auto& coefficient : polynomial) {
    for (; held_bits < bits; held_bits += 8) held |= *byte++ << held_bits;
    coefficient = held & ((1U << bits) - 1);
    held >>= bits;
    held_bits -= bits;
  }
  return polynomial;
}

void Machine::store(std::uint32_t address, std::uint32_t bits, const Polynomial& polynomial) {
  auto byte = words(address, polynomial_words(bits)).begin();
  std::uint32_t held = 0;
  std::uint32_t held_bits = 0;
  for (const auto coefficient : polynomial) {
    held |= (coefficient & ((1U << bits) - 1)) << held_bits;
    for (held_bits += bits; held_bits >= 8; held_bits -= 8, held >>= 8) *byte++ = held;
  }
}

template <typename Function>
void Machine::transform(const Instruction& instruction, Function function) {
  const Extents size = extents(instruction);
  const Polynomial a = load(instruction.a, size.a / polynomial_words(1));
  const Polynomial b = load(instruction.b, size.b / polynomial_words(1));
  Polynomial d;
  std::ranges::transform(a, b, d.begin(), function);
  store(instruction.d, size.d / polynomial_words(1), d);
}

bool Machine::multiply(const Instruction& instruction) {
  static const pqvp_ring* const widest_ring = pqvp_ring_by_name("lightsaber");
  std::array<std::int8_t, coefficients> small{};
  std::ranges::transform(load(instruction.b, small_bits), small.begin(), from_sign_magnitude);
  if (!std::ranges::all_of(small, is_small)) return false;
  pqvp_ring_multiply(widest_ring, sum_.data(), small.data(), load(instruction.a, q_bits).data(),
                     holds_sum_);
  holds_sum_ = true;
  return true;
}

bool Machine::narrow(const Instruction& instruction) {
  bool all_small = true;
  transform(instruction, [&](unsigned a, unsigned) {
    const auto centred = static_cast<int>(a < q / 2 ? a : a - q);
    all_small = all_small && is_small(centred);
    return to_sign_magnitude(centred);
  });
  return all_small;
}

bool Machine::execute(const Instruction& instruction) {
  const Extents size = extents(instruction);
  const auto operand = [&](std::uint32_t address, std::uint32_t count) {
    return words(count == 0 ? 0 : address, count);  // an unused field may hold anything
  };
  const auto d_bytes = operand(instruction.d, size.d);
  const auto a_bytes = operand(instruction.a, size.a);
  const std::uint32_t width = instruction.width;

  switch (instruction.opcode) {
    case Opcode::none:
    case Opcode::halt:
      break;
    case Opcode::mac:
      return multiply(instruction);
    case Opcode::read:
      store(instruction.d, q_bits, sum_);
      holds_sum_ = false;
      break;
    case Opcode::sha3_256:
    case Opcode::sha3_512:
    case Opcode::shake128:
    case Opcode::shake256:
      pqvp_hash(instruction.hash_function(), d_bytes.data(), d_bytes.size(), a_bytes.data(),
                a_bytes.size());
      break;
    case Opcode::sample:
      transform(instruction, [&](unsigned a, unsigned) {
        return to_sign_magnitude(std::popcount(a % (1U << width)) - std::popcount(a >> width));
      });
      break;
    case Opcode::round:
      transform(instruction, [](unsigned a, unsigned) { return (a + rounding) / (q / p); });
      break;
    case Opcode::pack:
      transform(instruction, [&](unsigned a, unsigned message) {
        return (a + rounding - (message * p / 2)) % p >> (p_bits - width);
      });
      break;
    case Opcode::unpack:
      transform(instruction, [](unsigned a, unsigned) { return a; });
      break;
    case Opcode::widen:
      transform(instruction, [](unsigned a, unsigned) { return from_sign_magnitude(a); });
      break;
    case Opcode::narrow:
      return narrow(instruction);
    case Opcode::decode:
      transform(instruction, [&](unsigned a, unsigned kept) {
        const unsigned step = p >> width;
        return (a + rounding + (p / 4) - (kept * step) - (step / 2)) % p / (p / 2);
      });
      break;
    case Opcode::verify:
      differ_ = !std::ranges::equal(a_bytes, words(instruction.b, size.b));
      break;
    case Opcode::cmov:
      if (differ_) std::ranges::copy(a_bytes, d_bytes.begin());
      break;
    case Opcode::copy:
      std::ranges::copy(a_bytes, d_bytes.begin());
      break;
  }
  return true;
}

}  // namespace pqvp::coprocessor
