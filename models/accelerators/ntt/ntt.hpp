#pragma once

#include <string>

#include "models/accelerators/ntt/sequencer.hpp"
#include "models/crypto/ring.h"
#include "models/kernel/parameters.hpp"

namespace pqvp {

/// The NTT coprocessor: all of ML-KEM and ML-DSA, and products in ML-KEM's ring.
/// docs/designs/ntt.md describes it.
class Ntt : public Core {
 public:
  static constexpr const char* help = "An NTT coprocessor for ML-KEM, ML-DSA and Kyber's products.";

  struct Config {
    std::uint32_t butterflies = 4;
    std::string ring = "mlkem768";

    void declare(Parameters& parameters);
  };

  /// Throws an InputError if no such core exists.
  explicit Ntt(const Config& config);

  [[nodiscard]] CoreDescription describe() const override;
  [[nodiscard]] pqvp_services services() const override;
  Process run(Job job) override;
  Process zeroize() override;
  [[nodiscard]] std::span<const std::uint32_t> counters() const override {
    return sequencer_.events;
  }
  void forget() override { held_ = 0; }

 private:
  std::uint32_t butterflies_;
  const pqvp_ring& ring_;
  ntt::Sequencer sequencer_;
  std::uint32_t held_ = 0;  ///< the tag of what the last job left
};

}  // namespace pqvp
