// Modulo x^(2h) + 1 a real polynomial is a complex one modulo x^h - i, with its upper half as the
// imaginary parts. Each level of the transform splits x^(2m) - w^2 into x^m - w and x^m + w.

#include "platforms/workloads/fourier_product.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <complex>
#include <cstring>

#include "models/kernel/wide_vectors.hpp"

namespace pqvp {
namespace {

constexpr std::size_t lanes = 4;
constexpr std::size_t most_terms = std::bit_ceil(2U * PQVP_RING_MAX_N);
using Lanes [[gnu::vector_size(lanes * sizeof(double))]] = double;
using Root = std::complex<double>;

/// Four coefficients in a row. The transform stops at this size.
struct Terms {
  Lanes re;
  Lanes im;

  Terms operator+(const Terms& other) const { return {re + other.re, im + other.im}; }
  Terms operator-(const Terms& other) const { return {re - other.re, im - other.im}; }
  Terms operator*(Root w) const {
    return {(re * w.real()) - (im * w.imag()), (re * w.imag()) + (im * w.real())};
  }
};

/// Node k of the tree of factors is modulo x^m - roots[k], and its children are 2k and 2k + 1.
const auto roots = [] {
  std::array<Root, most_terms / lanes> tree{Root{}, Root{0, 1}};
  for (std::size_t k = 2; k < tree.size(); ++k) {
    tree[k] = k % 2 == 0 ? std::sqrt(tree[k / 2]) : -tree[k - 1];
  }
  return tree;
}();

template <typename Butterfly>
void for_each_pair(std::span<Terms> all, std::size_t nodes, Butterfly butterfly) {
  const std::size_t half = all.size() >> std::countr_zero(2 * nodes);
  for (std::size_t node = 0; node < nodes; ++node) {
    const Root w = roots[2 * (nodes + node)];
    Terms* const low = &all[2 * half * node];
    for (std::size_t i = 0; i < half; ++i) butterfly(low[i], low[half + i], w);
  }
}

template <typename Coefficient>
void transform(std::span<Terms> all, const std::vector<Coefficient>& coefficients) {
  std::array<double, most_terms> real;  // NOLINT(*-member-init): filled as far as it is read
  std::fill(std::ranges::copy(coefficients, real.data()).out,
            real.data() + (2 * lanes * all.size()), 0);
  for (std::size_t i = 0; i < all.size(); ++i) {
    std::memcpy(&all[i].re, &real[lanes * i], sizeof(Lanes));
    std::memcpy(&all[i].im, &real[lanes * (all.size() + i)], sizeof(Lanes));
  }
  for (std::size_t nodes = 1; nodes < all.size(); nodes *= 2) {
    for_each_pair(all, nodes, [](Terms& low, Terms& high, Root w) {
      const Terms kept = low;
      const Terms turned = high * w;
      low = kept + turned;
      high = kept - turned;
    });
  }
}

/// It leaves everything `all.size()` times too large.
void transform_back(std::span<Terms> all) {
  for (std::size_t nodes = all.size() / 2; nodes != 0; nodes /= 2) {
    for_each_pair(all, nodes, [](Terms& low, Terms& high, Root w) {
      const Terms difference = low - high;
      low = low + high;
      high = difference * std::conj(w);
    });
  }
}

/// Modulo x^4 - w.
Terms product_of(const Terms& a, const Terms& b, Root w) {
  const Terms wrapped = b * w;
  const auto term = [&]<int Power> {
    constexpr int first = lanes - Power;
    return Terms{
               __builtin_shufflevector(wrapped.re, b.re, first, first + 1, first + 2, first + 3),
               __builtin_shufflevector(wrapped.im, b.im, first, first + 1, first + 2, first + 3)} *
           Root{a.re[Power], a.im[Power]};
  };
  return term.operator()<0>() + term.operator()<1>() + term.operator()<2>() + term.operator()<3>();
}

}  // namespace

PQVP_WIDE_VECTORS void add_fourier_product(std::span<std::uint16_t> sum, const Operands& operands) {
  const pqvp_ring& ring = *operands.ring;
  const std::size_t n = ring.n;
  // Unless the transform's modulus is the ring's own, it has room for the whole product.
  const bool wraps = ring.modulus == PQVP_NEGACYCLIC && std::has_single_bit(n);
  const std::size_t count = std::bit_ceil(wraps ? n : 2 * n) / (2 * lanes);
  std::array<Terms, most_terms / (2 * lanes)> a;  // NOLINT(*-member-init)
  std::array<Terms, most_terms / (2 * lanes)> b;  // NOLINT(*-member-init)
  transform(std::span(a).first(count), operands.small);
  transform(std::span(b).first(count), operands.large);
  for (std::size_t i = 0; i < count; ++i) a[i] = product_of(a[i], b[i], roots[count + i]);
  transform_back(std::span(a).first(count));

  std::array<double, most_terms> full;  // NOLINT(*-member-init)
  for (std::size_t i = 0; i < count; ++i) {
    std::memcpy(&full[lanes * i], &a[i].re, sizeof(Lanes));
    std::memcpy(&full[lanes * (count + i)], &a[i].im, sizeof(Lanes));
  }
  // x^(n+i) = x^n * x^i, and x^n is -1, 1 or x + 1.
  for (std::size_t i = 0; !wraps && i + 1 < n; ++i) {
    full[i] += ring.modulus == PQVP_NEGACYCLIC ? -full[n + i] : full[n + i];
    if (ring.modulus == PQVP_TRINOMIAL) full[i + 1] += full[n + i];
  }
  // With a multiple of q and a half added, cutting off a fraction rounds, and then divides.
  const std::int32_t q = ring.q;
  const std::int32_t multiple = (1 << 29) / q * q;
  const double scale = 1.0 / static_cast<double>(count);
  const double by_q = 1.0 / q;
  for (std::size_t i = 0; i < n; ++i) {
    const double value = (full[i] * scale) + (sum[i] + multiple) + 0.5;
    sum[i] = static_cast<std::uint16_t>(static_cast<std::int32_t>(value) -
                                        (static_cast<std::int32_t>(value * by_q) * q));
  }
}

}  // namespace pqvp
