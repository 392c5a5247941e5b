#include "models/crypto/ring.h"

#include "models/crypto/ring_backends.h"
#include "models/crypto/text.h"

/* In the order of their ids. A new ring goes at the end. */
static const pqvp_ring rings[] = {
    {"lightsaber", 1, 256, 8192, PQVP_NEGACYCLIC, -5, 5},
    {"saber", 2, 256, 8192, PQVP_NEGACYCLIC, -4, 4},
    {"firesaber", 3, 256, 8192, PQVP_NEGACYCLIC, -3, 3},
    {"kyber512", 4, 256, 3329, PQVP_NEGACYCLIC, -3, 3},
    {"kyber768", 5, 256, 3329, PQVP_NEGACYCLIC, -2, 2},
    {"kyber1024", 6, 256, 3329, PQVP_NEGACYCLIC, -2, 2},
    {"mlkem512", 7, 256, 3329, PQVP_NEGACYCLIC, -3, 3},
    {"mlkem768", 8, 256, 3329, PQVP_NEGACYCLIC, -2, 2},
    {"mlkem1024", 9, 256, 3329, PQVP_NEGACYCLIC, -2, 2},
    {"ntruhps2048509", 10, 509, 2048, PQVP_CYCLIC, -1, 1},
    {"ntruhps2048677", 11, 677, 2048, PQVP_CYCLIC, -1, 1},
    {"ntruhps4096821", 12, 821, 4096, PQVP_CYCLIC, -1, 1},
    {"ntruhrss701", 13, 701, 8192, PQVP_CYCLIC, -1, 1},
    {"sntrup653", 14, 653, 4621, PQVP_TRINOMIAL, -1, 1},
    {"sntrup761", 15, 761, 4591, PQVP_TRINOMIAL, -1, 1},
    {"sntrup857", 16, 857, 5167, PQVP_TRINOMIAL, -1, 1},
    {"sntrup953", 17, 953, 6343, PQVP_TRINOMIAL, -1, 1},
    {"sntrup1013", 18, 1013, 7177, PQVP_TRINOMIAL, -1, 1},
    {"sntrup1277", 19, 1277, 7879, PQVP_TRINOMIAL, -1, 1},
    {"ntrulpr653", 20, 653, 4621, PQVP_TRINOMIAL, -1, 1},
    {"ntrulpr761", 21, 761, 4591, PQVP_TRINOMIAL, -1, 1},
    {"ntrulpr857", 22, 857, 5167, PQVP_TRINOMIAL, -1, 1},
    {"ntrulpr953", 23, 953, 6343, PQVP_TRINOMIAL, -1, 1},
    {"ntrulpr1013", 24, 1013, 7177, PQVP_TRINOMIAL, -1, 1},
    {"ntrulpr1277", 25, 1277, 7879, PQVP_TRINOMIAL, -1, 1},
    {"brlwe256", 26, 256, 256, PQVP_NEGACYCLIC, 0, 1},
    {"brlwe512", 27, 512, 256, PQVP_NEGACYCLIC, 0, 1},
};

size_t pqvp_ring_count(void) { return sizeof rings / sizeof rings[0]; }

const pqvp_ring* pqvp_ring_at(size_t index) {
  return index < pqvp_ring_count() ? &rings[index] : NULL;
}

const pqvp_ring* pqvp_ring_by_name(const char* name) {
  for (size_t i = 0; i < pqvp_ring_count(); ++i) {
    if (pqvp_same_text(rings[i].name, name)) return &rings[i];
  }
  return NULL;
}

const pqvp_ring* pqvp_ring_by_id(unsigned id) { return id == 0 ? NULL : pqvp_ring_at(id - 1); }

pqvp_ring_backend* pqvp_ring_avx2_backend(void) {
#ifdef PQVP_CRYPTO_AVX2
  if (__builtin_cpu_supports("avx2")) return pqvp_ring_multiply_avx2;
#endif
  return NULL;
}

void pqvp_ring_multiply(const pqvp_ring* ring, uint16_t* product, const int8_t* small,
                        const uint16_t* large, bool accumulate) {
  pqvp_ring_backend* const avx2 = pqvp_ring_avx2_backend();
  (avx2 != NULL ? avx2 : pqvp_ring_multiply_portable)(ring, product, small, large, accumulate);
}
