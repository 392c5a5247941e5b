#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "models/crypto/hash/drbg.h"
#include "models/crypto/kem/kem.h"
#include "models/crypto/schoolbook.h"

namespace pqvp::kem_test {

using Bytes = std::vector<std::uint8_t>;

inline Bytes from_hex(const std::string& text) {
  Bytes bytes;
  for (std::size_t i = 0; i < text.size(); i += 2) {
    bytes.push_back(static_cast<std::uint8_t>(std::stoi(text.substr(i, 2), nullptr, 16)));
  }
  return bytes;
}

inline std::string to_hex(const Bytes& bytes) {
  std::string text;
  for (const auto byte : bytes)
    text += {"0123456789ABCDEF"[byte / 16], "0123456789ABCDEF"[byte % 16]};
  return text;
}

inline Bytes joined(Bytes first, const Bytes& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// 0, 1, 2, ...
inline Bytes counting(std::size_t count) {
  Bytes bytes(count);
  std::iota(bytes.begin(), bytes.end(), 0);
  return bytes;
}

inline Bytes hash(pqvp_hash_function function, std::size_t bytes, const Bytes& in) {
  Bytes out(bytes);
  pqvp_hash(function, out.data(), bytes, in.data(), in.size());
  return out;
}

/// The seed of count 0 in NIST's files.
inline Bytes first_seed() {
  Bytes seed = counting(48);
  pqvp_drbg drbg;
  pqvp_drbg_seed(&drbg, seed.data());
  pqvp_drbg_draw(&drbg, seed.data(), seed.size());
  return seed;
}

enum class Route { software, back_ends };

/// A scheme and its latest keys. Its back ends check their contracts, as hardware would.
class Scheme {
 public:
  Scheme(const std::string& name, Route route, const Bytes& seed = first_seed())
      : kem_(pqvp_kem_by_name(name.c_str())) {
    if (kem_ == nullptr) throw std::invalid_argument("no scheme is called " + name);
    pk.resize(kem_->pk_bytes);
    sk.resize(kem_->sk_bytes);
    ct.resize(kem_->ct_bytes);
    ss.resize(kem_->ss_bytes);
    pqvp_drbg_seed(&drbg_, seed.data());
    with_.random = pqvp_drbg_source(&drbg_);
    if (route == Route::back_ends) {
      with_.product = {this, multiply};
      with_.hash = {this, hash, squeeze};
    }
  }
  Scheme(const Scheme&) = delete;
  Scheme& operator=(const Scheme&) = delete;

  /// The next draw must ask for exactly these bytes.
  void give(const Bytes& bytes) {
    given_ = bytes;
    with_.random = {&given_, [](void* context, std::uint8_t* out, std::size_t count) {
                      const auto& given = *static_cast<Bytes*>(context);
                      ASSERT_EQ(count, given.size());
                      std::ranges::copy(given, out);
                    }};
  }

  pqvp_kem_status keygen() { return kem_->keygen(kem_, begin(), pk.data(), sk.data()); }
  pqvp_kem_status encaps() { return kem_->encaps(kem_, begin(), ct.data(), ss.data(), pk.data()); }

  /// Empty if the secret key is refused.
  Bytes decaps() {
    Bytes secret(ss.size());
    const auto status = kem_->decaps(kem_, begin(), secret.data(), ct.data(), sk.data());
    EXPECT_NE(status, PQVP_KEM_BAD_PUBLIC_KEY);
    return status == PQVP_KEM_OK ? secret : Bytes();
  }

  void exchange() {
    EXPECT_EQ(keygen(), PQVP_KEM_OK);
    EXPECT_EQ(encaps(), PQVP_KEM_OK);
  }

  Bytes pk, sk, ct, ss;
  /// What the back ends did in the last operation.
  std::size_t products = 0, sums = 0, hashes = 0, squeezes = 0;

 private:
  const pqvp_backends* begin() {
    products = sums = hashes = squeezes = 0;
    return &with_;
  }

  static void multiply(void* context, const pqvp_ring* ring, std::uint16_t* sum,
                       const std::int8_t* const* small, const std::uint16_t* const* large,
                       std::size_t terms) {
    auto& self = *static_cast<Scheme*>(context);
    ASSERT_STREQ(ring->name, self.kem_->name);
    self.products += terms;
    ++self.sums;
    std::fill_n(sum, ring->n, 0xFFFF);  // which would spoil an operand that overlaps it
    for (std::size_t t = 0; t < terms; ++t) {
      const auto [least, most] = std::ranges::minmax(std::span(small[t], ring->n));
      EXPECT_GE(least, ring->small_min);
      EXPECT_LE(most, ring->small_max);
      EXPECT_LT(std::ranges::max(std::span(large[t], ring->n)), ring->q);
      pqvp_ring_schoolbook(ring, sum, small[t], large[t], t > 0);
    }
  }

  static void hash(void* context, pqvp_hash_function function, std::uint8_t* out,
                   std::size_t out_bytes, const std::uint8_t* in, std::size_t in_bytes) {
    auto& self = *static_cast<Scheme*>(context);
    ++self.hashes;
    std::fill_n(out, out_bytes, 0xFF);  // likewise
    pqvp_sponge_begin(&self.sponge_, function);
    pqvp_sponge_absorb(&self.sponge_, in, in_bytes);
    pqvp_sponge_finish(&self.sponge_);
    pqvp_sponge_squeeze(&self.sponge_, out, out_bytes);
  }

  static void squeeze(void* context, std::uint8_t* out, std::size_t out_bytes) {
    auto& self = *static_cast<Scheme*>(context);
    ++self.squeezes;
    EXPECT_EQ(self.sponge_.position, pqvp_hash_rate(self.sponge_.function));
    pqvp_sponge_squeeze(&self.sponge_, out, out_bytes);
  }

  const pqvp_kem* kem_;
  pqvp_backends with_{};
  pqvp_drbg drbg_{};
  pqvp_sponge sponge_{};
  Bytes given_;
};

}  // namespace pqvp::kem_test
