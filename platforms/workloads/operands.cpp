#include "platforms/workloads/operands.hpp"

namespace pqvp {
namespace {

template <typename Small, typename Large>
Operands generate(const pqvp_ring& ring, Small small, Large large) {
  Operands operands{&ring, std::vector<std::int8_t>(ring.n), std::vector<std::uint16_t>(ring.n)};
  for (int i = 0; i < ring.n; ++i) {
    operands.small[i] = static_cast<std::int8_t>(small(i));
    operands.large[i] = static_cast<std::uint16_t>(large(i));
  }
  return operands;
}

}  // namespace

Operands random_operands(const pqvp_ring& ring, Random& random) {
  Operands operands{&ring, std::vector<std::int8_t>(ring.n), std::vector<std::uint16_t>(ring.n)};
  std::int8_t* const small = operands.small.data();
  std::uint16_t* const large = operands.large.data();
  const auto draw = [=](std::size_t i, std::uint64_t first, std::uint64_t second) {
    small[i] = static_cast<std::int8_t>(Random::scaled(first, ring.small_min, ring.small_max));
    large[i] = static_cast<std::uint16_t>(Random::scaled(second, 0, ring.q - 1));
  };
  for (std::size_t i = 0; i < ring.n;) {
    const auto words = random.take(2 * (ring.n - i));
    for (std::size_t at = 0; at + 1 < words.size(); at += 2) draw(i++, words[at], words[at + 1]);
    if (const std::uint64_t odd = words.back(); words.size() % 2 != 0) {
      draw(i++, odd, random.take(1).front());
    }
  }
  return operands;
}

Operands extreme_operands(const pqvp_ring& ring, Random& random, std::int64_t kind) {
  const auto all = [](int value) { return [value](int) { return value; }; };
  const auto either = [&](int a, int b) {
    return [&random, a, b](int) { return random.between(0, 1) == 0 ? a : b; };
  };
  const auto monomial = [](int power) { return [power](int i) { return i == power ? 1 : 0; }; };
  const int top = ring.q - 1;
  const int half = ring.q / 2;  // the largest magnitude, if coefficients are centred
  switch (kind % 8) {
    case 0:
      return generate(ring, all(ring.small_max), all(top));
    case 1:
      return generate(ring, all(ring.small_min), all(top));
    case 2:
      return generate(ring, monomial(ring.n - 1), monomial(1));
    case 3:
      return generate(ring, either(ring.small_min, ring.small_max), either(0, top));
    case 4:
      return generate(ring, all(ring.small_max), all(half));
    case 5:
      return generate(ring, all(ring.small_min), either(half, half + 1));
    case 6:
      return generate(ring, either(ring.small_min, ring.small_max), monomial(ring.n - 1));
    default:
      return generate(ring, all(0), all(top));
  }
}

}  // namespace pqvp
