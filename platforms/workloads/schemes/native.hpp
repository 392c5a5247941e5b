#pragma once

#include <utility>

#include "models/crypto/hash/drbg.h"
#include "platforms/workloads/schemes/operation.hpp"

namespace pqvp::schemes {

/// A job's random bytes: NIST's generator, or a string that was given.
class Randomness {
 public:
  static constexpr std::size_t seed_bytes = 48;

  static Randomness seeded(const Bytes& seed);
  static Randomness given(Bytes bytes);

  void draw(std::uint8_t* out, std::size_t bytes);
  /// What has been drawn since the last call, after drawing more if that is less than `least`.
  Bytes take_drawn(std::size_t least);
  /// How much the job has drawn in all. Beyond a given string that comes from a generator.
  [[nodiscard]] std::size_t used() const { return used_; }

 private:
  pqvp_drbg generator_{};
  Bytes given_;
  Bytes drawn_;
  std::size_t used_ = 0;
};

/// Runs a scheme on the host, to make the firmware's inputs and to check its outputs.
class NativeScheme {
 public:
  /// It multiplies by the route that the firmware does not take, and hashes with a sponge of its
  /// own. For Scloud+ it has a whole scheme of its own.
  NativeScheme(const pqvp_scheme& scheme, bool firmware_offloads)
      : scheme_(scheme), offloaded_(firmware_offloads) {}

  [[nodiscard]] const pqvp_scheme& scheme() const { return scheme_; }

  /// Takes the operation's inputs from `known`, and puts its outputs there. It needs about 100 KiB
  /// of stack, which a SystemC process has only if it asks for `blocking_stack_bytes`.
  Request run(Operation operation, FieldValues& known, Randomness& randomness) const;

 private:
  /// Notes in `request` what it refuses, and its rounds.
  void compute(Request& request, FieldValues& values, Randomness& randomness) const;

  const pqvp_scheme& scheme_;
  bool offloaded_;
};

}  // namespace pqvp::schemes
