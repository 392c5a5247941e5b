#include "models/accelerators/ntt/arithmetic.hpp"

namespace pqvp::ntt {
namespace {

/// Cycles from a read of the RAM to the write of its results.
constexpr std::uint32_t pipeline_depth = 7;

template <std::uint32_t Q>
struct Field {
  static constexpr std::uint32_t layers = Q == kem_q ? 7 : 8;
  static constexpr std::uint32_t shortest_span = n >> layers;

  static constexpr std::uint32_t times(std::uint64_t a, std::uint64_t b) { return a * b % Q; }
  static std::uint32_t halved(std::uint32_t x) { return times(x, (Q + 1) / 2); }

  /// Powers of the root of unity, by their exponent's bits reversed.
  static constexpr Polynomial twiddles = [] {
    Polynomial powers{};
    for (std::uint32_t exponent = 0, power = 1; exponent < 1U << layers; ++exponent) {
      std::uint32_t reversed = 0;
      for (std::uint32_t bit = 0; bit < layers; ++bit) {
        reversed |= (exponent >> bit & 1U) << (layers - 1 - bit);
      }
      powers[reversed] = power;
      power = times(power, Q == kem_q ? 17 : 1753);
    }
    return powers;
  }();

  static void transform(Polynomial& f, bool inverse) {
    for (std::uint32_t layer = 0; layer < layers; ++layer) {
      const std::uint32_t span = inverse ? shortest_span << layer : n / 2 >> layer;
      const std::uint32_t blocks = n / 2 / span;
      for (std::uint32_t block = 0; block < blocks; ++block) {
        const std::uint32_t w = twiddles[inverse ? (2 * blocks) - 1 - block : blocks + block];
        for (std::uint32_t i = 2 * span * block; i < (2 * span * block) + span; ++i) {
          const std::uint32_t u = f[i];
          const std::uint32_t v = inverse ? f[i + span] : times(f[i + span], w);
          f[i] = inverse ? halved(u + v) : (u + v) % Q;
          f[i + span] = inverse ? times(halved(v + Q - u), w) : (u + Q - v) % Q;
        }
      }
    }
  }

  /// Multiplies each pair by x, modulo its own x^2 - root.
  static void twist(Polynomial& twin, const Polynomial& f) {
    for (std::uint32_t i = 0; i < n; i += 2) {
      const std::uint32_t root = twiddles[64 + (i / 4)];
      twin[i] = times(f[i + 1], i % 4 == 0 ? root : Q - root);
      twin[i + 1] = f[i];
    }
  }

  /// Gives how many butterflies that takes.
  static std::uint32_t calculate(const Instruction& instruction, const Operands& on) {
    if (instruction.op == Op::forward || instruction.op == Op::inverse) {
      transform(*on.d = *on.a, instruction.op == Op::inverse);
      return layers * n / 2;
    }
    const bool in_pairs = instruction.op == Op::pairs;
    if (instruction.twists) twist(*on.twin, *on.b);
    const auto of = [](const Polynomial* f, std::uint32_t i, std::uint32_t otherwise) {
      return f != nullptr ? (*f)[i] : otherwise;
    };
    for (std::uint32_t i = 0; i < n; ++i) {
      std::uint32_t term = times(of(on.b, i, 0), of(on.c, in_pairs ? i & ~1U : i, 1));
      if (in_pairs) term += times((*on.twin)[i], of(on.c, i | 1U, 1));
      (*on.d)[i] = (of(on.a, i, 0) + (instruction.subtract ? Q - term : term)) % Q;
    }
    return n * (1 + (in_pairs ? 1 : 0) + (instruction.twists ? 1 : 0));
  }
};

}  // namespace

Cycles calculate(const Instruction& instruction, const Operands& on, std::uint32_t q,
                 std::uint32_t butterflies) {
  const std::uint32_t work = q == kem_q ? Field<kem_q>::calculate(instruction, on)
                                        : Field<dsa_q>::calculate(instruction, on);
  return Cycles{(work / butterflies) + pipeline_depth};
}

}  // namespace pqvp::ntt
