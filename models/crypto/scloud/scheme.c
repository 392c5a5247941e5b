#include "models/crypto/scloud/scheme.h"

#include "models/crypto/scloud/hashing.h"

const pqvp_scloud_kernels* pqvp_scloud_avx2_kernels(void) {
#ifdef PQVP_CRYPTO_AVX2
  if (__builtin_cpu_supports("avx2")) return &pqvp_scloud_kernels_avx2;
#endif
  return NULL;
}

pqvp_scloud_scheme pqvp_scloud_scheme_of(const pqvp_scloud_level* level,
                                         const pqvp_scloud_profile* profile,
                                         const pqvp_hash_backend* hash, pqvp_scloud_steps* steps) {
  const pqvp_scloud_kernels* kernels = pqvp_scloud_avx2_kernels();
  if (kernels == NULL || pqvp_scloud_offloads(hash)) kernels = &pqvp_scloud_kernels_portable;
  return (pqvp_scloud_scheme){level, profile, kernels, hash, steps};
}
