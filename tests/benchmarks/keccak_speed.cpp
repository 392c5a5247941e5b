// The CPU time of a Keccak permutation in Scloud+'s draws, and in OpenSSL's SHAKE256.
//
// A draw's time includes setting up its state and cutting its output into fields. OpenSSL absorbs
// one long message, so its time is that of a 136-byte block, with no cost of a call.

#include <benchmark/benchmark.h>
#ifdef PQVP_HAVE_OPENSSL
#include <openssl/evp.h>
#endif

#include <array>
#include <memory>
#include <stdexcept>

#include "models/crypto/scloud/kernels.h"
#include "tests/benchmarks/subject.hpp"

namespace pqvp {
namespace {

constexpr std::size_t strip_blocks = 112;  // of A at level 192
constexpr std::size_t strips = 16;
constexpr std::size_t permutations = strips * strip_blocks;

double time_draws(const pqvp_scloud_kernels& kernels) {
  const std::array<std::uint8_t, PQVP_SCLOUD_SEED_A_BYTES> seed{};
  std::vector<pqvp_scloud_block> strip(strip_blocks);
  const auto work = [&] {
    for (std::uint32_t i = 0; i < strips; ++i) {
      const pqvp_scloud_draws draws{seed.data(), i, PQVP_SCLOUD_NEXT_J, PQVP_SCLOUD_TAG_A, 2};
      kernels.draw(strip.data(), strip.size(), &draws, nullptr);
      benchmark::ClobberMemory();
    }
  };
  return seconds_of(work) / permutations;
}

#ifdef PQVP_HAVE_OPENSSL
double time_openssl() {
  const std::vector<std::uint8_t> message(permutations * pqvp_hash_rate(PQVP_SHAKE256));
  const std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> context(EVP_MD_CTX_new(),
                                                                   EVP_MD_CTX_free);
  if (EVP_DigestInit(context.get(), EVP_shake256()) != 1)
    throw std::runtime_error("OpenSSL has no SHAKE256");
  return seconds_of([&] { EVP_DigestUpdate(context.get(), message.data(), message.size()); }) /
         permutations;
}
#endif

}  // namespace

Subjects keccak_subjects() {
  Subjects subjects{{"portable", [] { return time_draws(pqvp_scloud_kernels_portable); }}};
  if (const pqvp_scloud_kernels* avx2 = pqvp_scloud_avx2_kernels()) {
    subjects["avx2"] = [avx2] { return time_draws(*avx2); };
  }
#ifdef PQVP_HAVE_OPENSSL
  subjects["openssl"] = time_openssl;
#endif
  return subjects;
}

}  // namespace pqvp
