#include "platforms/workloads/schemes/plain_code.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <complex>

namespace pqvp::schemes::plain {
namespace {

/// In lattice units. Every part is a short binary fraction, so the arithmetic is exact.
using Complex = std::complex<double>;
using Point = std::vector<Complex>;
/// The real and imaginary parts of a point, in turn.
using Label = std::array<int, 32>;

constexpr std::size_t dimension = 16;
constexpr Complex phi{1, 1};
constexpr Complex over_phi{0.5, -0.5};

/// The order in which a label's parts take the message's bits.
constexpr std::array<std::size_t, 32> order{0,  1,  2,  4,  8,  16, 3,  5,  6,  7,  9,
                                            10, 11, 12, 13, 14, 17, 18, 19, 20, 21, 22,
                                            24, 25, 26, 28, 15, 23, 27, 29, 30, 31};

std::size_t width_of(const pqvp_scloud_level& level, std::size_t part) {
  return level.tau - ((std::popcount(part / 2) + (part % 2)) / 2);
}

/// An entry of the generator matrix, the fourth Kronecker power of [[1, 0], [1, phi]].
Complex generator(std::size_t row, std::size_t column) {
  if ((row & ~column) != 0) return 0;
  Complex entry = 1;
  for (int i = 0; i < std::popcount(row); ++i) entry *= phi;
  return entry;
}

Point nearest(const Point& target) {
  if (target.size() == 1) return {{std::round(target[0].real()), std::round(target[0].imag())}};
  const std::size_t half = target.size() / 2;
  Point best;
  double least = INFINITY;
  for (const std::size_t sure : {std::size_t{0}, half}) {
    const std::size_t other = half - sure;
    Point part(half);
    for (std::size_t i = 0; i < half; ++i) part[i] = target[sure + i];
    const Point y = nearest(part);
    for (std::size_t i = 0; i < half; ++i) part[i] = (target[other + i] - y[i]) * over_phi;
    const Point z = nearest(part);
    Point candidate(target.size());
    for (std::size_t i = 0; i < half; ++i) {
      candidate[sure + i] = y[i];
      candidate[other + i] = y[i] + phi * z[i];
    }
    double distance = 0;
    for (std::size_t i = 0; i < target.size(); ++i) distance += std::norm(candidate[i] - target[i]);
    if (distance > least) continue;  // so the second wins a tie
    least = distance;
    best = candidate;
  }
  return best;
}

/// Solves the triangular system, and brings each part into its range.
Label label_of(const pqvp_scloud_level& level, Point point) {
  Label label{};
  for (std::size_t j = 0; j < dimension; ++j) {
    const Complex diagonal = generator(j, j);
    const Complex v = point[j] * std::conj(diagonal) / std::norm(diagonal);
    for (std::size_t k = j; k < dimension; ++k) point[k] -= v * generator(j, k);
    const auto imaginary = static_cast<int>(v.imag());
    label[(2 * j) + 1] = imaginary & ((1 << width_of(level, (2 * j) + 1)) - 1);
    label[2 * j] = static_cast<int>(v.real()) - imaginary + label[(2 * j) + 1];
  }
  return label;
}

}  // namespace

Entries encode(const pqvp_scloud_level& level, std::span<const std::uint8_t> message) {
  Entries entries;
  std::size_t bit = 0;
  for (std::size_t group = 0; group < level.groups; ++group) {
    Label label{};
    for (const std::size_t part : order) {
      label[part] = static_cast<int>(bits_at(message, bit, width_of(level, part)));
      bit += width_of(level, part);
    }
    for (std::size_t k = 0; k < dimension; ++k) {
      Complex x;
      for (std::size_t j = 0; j <= k; ++j) {
        x += Complex(label[2 * j], label[(2 * j) + 1]) * generator(j, k);
      }
      for (const double part : {x.real(), x.imag()}) {
        entries.push_back(static_cast<int>(part) * (PQVP_SCLOUD_Q >> level.tau) & 0xFFF);
      }
    }
  }
  entries.resize(std::size_t{level.mbar} * level.nbar);
  return entries;
}

std::vector<std::uint8_t> decode(const pqvp_scloud_level& level, const Entries& received) {
  const double unit = PQVP_SCLOUD_Q >> level.tau;
  std::vector<std::uint8_t> message(level.message_bytes);
  std::size_t bit = 0;
  for (std::size_t group = 0; group < level.groups; ++group) {
    Point target;
    for (std::size_t j = group * dimension; target.size() < dimension; ++j) {
      target.emplace_back(received[2 * j] / unit, received[(2 * j) + 1] / unit);
    }
    const Label label = label_of(level, nearest(target));
    for (const std::size_t part : order) {
      put_bits(message, bit, width_of(level, part), label[part]);
      bit += width_of(level, part);
    }
  }
  return message;
}

}  // namespace pqvp::schemes::plain
