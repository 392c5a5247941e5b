#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "models/crypto/hash/sha3.h"

namespace pqvp {

/// SHA-3 and SHAKE for checking results. It shares only the permutation with the models.
class PlainSponge {
 public:
  PlainSponge(pqvp_hash_function function, std::span<const std::uint8_t> message)
      : rate_(function == PQVP_SHA3_512   ? 72
              : function == PQVP_SHAKE128 ? 168
                                          : 136) {
    for (const std::uint8_t byte : message) {
      bytes()[used_++] ^= byte;
      if (used_ == rate_) permute();
    }
    bytes()[used_] ^= function == PQVP_SHA3_256 || function == PQVP_SHA3_512 ? 0x06 : 0x1F;
    bytes()[rate_ - 1] ^= 0x80;
    permute();
  }

  /// The next bytes of the output.
  std::vector<std::uint8_t> take(std::size_t count) {
    std::vector<std::uint8_t> out;
    out.reserve(count);
    while (out.size() < count) {
      if (used_ == rate_) permute();
      const std::size_t part = std::min(count - out.size(), rate_ - used_);
      out.insert(out.end(), bytes() + used_, bytes() + used_ + part);
      used_ += part;
    }
    return out;
  }

 private:
  std::uint8_t* bytes() { return reinterpret_cast<std::uint8_t*>(lanes_.data()); }
  void permute() {
    pqvp_keccak_f(lanes_.data());
    used_ = 0;
  }

  std::array<std::uint64_t, 25> lanes_{};
  std::size_t rate_;
  std::size_t used_ = 0;
};

}  // namespace pqvp
