#pragma once

#include "models/kernel/parameters.hpp"
#include "platforms/workloads/schemes/native.hpp"

namespace pqvp::schemes {

/// By their place in pqvp_prehashes.
std::vector<std::string> prehash_names();

/// How a job's message becomes the M' that is signed or verified.
struct Framing {
  Bytes context;
  std::uint8_t prehash = 0;  ///< its place in pqvp_prehashes
  bool is_internal = false;  ///< the message is M' already

  /// NativeScheme::run. For an operation that reads the message, that is after any pre-hash.
  Job run(const NativeScheme& native, Operation operation, FieldValues& known,
          Randomness& randomness) const;
  /// What a caller that keeps the message to itself hands over.
  [[nodiscard]] Bytes mu(const NativeScheme& native, const FieldValues& known) const;

 private:
  /// Adds the pre-hash, if there is one, to `job`.
  Bytes formatted(const NativeScheme& native, const Bytes& message, Job& job) const;
};

/// What seeded jobs sign, and how.
struct SigningOptions {
  enum class Prehash : std::uint8_t {};

  static constexpr std::int64_t longest_message = 8 << 20;

  std::uint32_t message_bytes = 32;
  std::uint32_t context_bytes = 0;
  Prehash prehash{};
  bool deterministic = false;
  bool external_mu = false;

  void declare(Parameters& p);
  /// The name of a parameter that is not at its default, or null.
  [[nodiscard]] const char* changed() const;
};

}  // namespace pqvp::schemes
