#include "models/kernel/random.hpp"

#include <bit>
#include <random>
#include <vector>

#include "models/kernel/wide_vectors.hpp"

namespace pqvp {
namespace {

using Twister = std::mt19937_64;
using TwisterState = std::array<std::uint64_t, Twister::state_size>;

PQVP_WIDE_VECTORS void twist(TwisterState& state, TwisterState& words) {
  constexpr std::size_t size = Twister::state_size;
  constexpr std::size_t half = Twister::shift_size;
  const auto advance = [&](std::size_t i, std::size_t next, std::size_t far) {
    constexpr std::uint64_t low = (std::uint64_t{1} << Twister::mask_bits) - 1;
    const std::uint64_t joined = (state[i] & ~low) | (state[next] & low);
    state[i] = state[far] ^ joined >> 1U ^ (-(joined & 1U) & Twister::xor_mask);
  };
  for (std::size_t i = 0; i < half; ++i) advance(i, i + 1, i + half);
  for (std::size_t i = half; i + 1 < size; ++i) advance(i, i + 1, i - half);
  advance(size - 1, 0, half - 1);
  for (std::size_t i = 0; i < size; ++i) {
    std::uint64_t word = state[i];
    word ^= word >> Twister::tempering_u & Twister::tempering_d;
    word ^= word << Twister::tempering_s & Twister::tempering_b;
    word ^= word << Twister::tempering_t & Twister::tempering_c;
    words[i] = word ^ word >> Twister::tempering_l;
  }
}

}  // namespace

Random::Random(std::uint64_t seed, std::string_view name) {
  std::vector<std::uint32_t> key(name.begin(), name.end());
  key.push_back(static_cast<std::uint32_t>(seed));
  key.push_back(static_cast<std::uint32_t>(seed >> 32U));
  std::array<std::uint32_t, 2 * Twister::state_size> halves{};
  std::seed_seq(key.begin(), key.end()).generate(halves.begin(), halves.end());
  state_ = std::bit_cast<TwisterState>(halves);
}

void Random::refill() {
  twist(state_, words_);
  used_ = 0;
}

}  // namespace pqvp
