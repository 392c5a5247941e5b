#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "models/accelerators/shell/core.hpp"
#include "models/crypto/layout.h"

namespace pqvp {

/// Every multiplier takes its operands on the same streams.
inline constexpr std::size_t small_stream = 0;
inline constexpr std::size_t large_stream = 1;
inline constexpr std::size_t addend_stream = 2;

/// The COMMAND register, as multipliers read it.
struct MultiplyCommand {
  bool accumulate = false;  ///< bit 0: add to the last result
  bool keep = false;        ///< bit 1: leave the result in the core, and give no output
  unsigned ring = 0;        ///< bits 15:8: the ring's id
  bool reserved = false;    ///< whether any other bit is set, which is a command error

  static constexpr MultiplyCommand decode(std::uint32_t word) {
    return {.accumulate = (word & 1U) != 0,
            .keep = (word & 2U) != 0,
            .ring = (word >> 8U) & 0xFFU,
            .reserved = (word & ~0xFF03U) != 0};
  }
};

/// What software must know to use a multiplier.
struct MultiplierTraits {
  static constexpr std::uint32_t unlimited = 0xFFFF'FFFF;

  const pqvp_ring* ring = nullptr;      ///< the one that its `ring` parameter names
  std::vector<const pqvp_ring*> rings;  ///< all that a command may name; if none, `ring`
  /// Products that it can add up. With 1, accumulate and keep are command errors.
  std::uint32_t longest_sum = 1;
  bool takes_addend = false;  ///< if so, every job has one
  /// Where the datapath shifts that way, memory holds the top coefficient first.
  bool large_top_first = false;  ///< the addend too
  bool product_top_first = false;
};

using RingFilter = std::function<bool(const pqvp_ring&)>;

std::vector<const pqvp_ring*> rings_where(const RingFilter& wanted);
std::vector<const pqvp_ring*> rings_of(const pqvp_product_service& service);
std::vector<std::string> ring_names_where(const RingFilter& wanted);

/// Finds the ring that a design's `ring` parameter names, or throws an InputError.
const pqvp_ring& offered_ring(const std::string& design, const std::string& name,
                              const RingFilter& offered);

/// The rings that a core built for `ring` can do: those of the same n, q and modulus whose small
/// range it covers.
std::vector<const pqvp_ring*> rings_covered_by(const pqvp_ring& ring);

/// A core that multiplies a small polynomial by a large one. The arithmetic and the checks are the
/// same for all; a design adds the steps that they take in its hardware.
class Multiplier : public Core {
 public:
  [[nodiscard]] const MultiplierTraits& traits() const { return traits_; }
  [[nodiscard]] pqvp_services services() const override;
  void forget() override { terms_ = 0; }

 protected:
  explicit Multiplier(MultiplierTraits traits);

  /// Why the job cannot start: an error of command, length or state, in that order; or none.
  [[nodiscard]] JobError refusal(const Job& job) const;

  /// Of a job that was not refused.
  [[nodiscard]] static const pqvp_ring& ring_of(const Job& job);

  /// Computes the result once every input has been taken, and puts it in the output, if the job
  /// has one. False if a small coefficient is outside the named ring's range, or a large one is not
  /// below a prime q.
  [[nodiscard]] bool multiply(const Job& job);

  /// Clears operands and result, for zeroize.
  void wipe();

 private:
  /// The coefficients, x^0 first: where they lie in the job if that is their form, else a copy.
  const std::int8_t* small_of(const Job& job, const pqvp_ring& ring);
  const std::uint16_t* large_of(const Job& job, const pqvp_ring& ring);

  MultiplierTraits traits_;
  alignas(32) std::array<std::int8_t, PQVP_RING_MAX_N> small_{};
  alignas(32) std::array<std::uint16_t, PQVP_RING_MAX_N> large_{};
  alignas(32) std::array<std::uint16_t, PQVP_RING_MAX_N> result_{};
  const pqvp_ring* result_ring_ = nullptr;
  std::uint64_t terms_ = 0;  ///< products summed in `result_`; 0 if it holds no result
};

}  // namespace pqvp
