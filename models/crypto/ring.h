/* The polynomial rings of the lattice schemes, and the small x large product in them. */
#ifndef PQVP_CRYPTO_RING_H
#define PQVP_CRYPTO_RING_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define PQVP_RING_MAX_N 1277

typedef enum {
  PQVP_NEGACYCLIC, /* x^n + 1 */
  PQVP_CYCLIC,     /* x^n - 1 */
  PQVP_TRINOMIAL   /* x^n - x - 1 */
} pqvp_modulus;

/* Take a ring from the functions below: the products are right for those, not for any n and q. */
typedef struct {
  const char* name;
  uint8_t id; /* names the ring in a multiplier's command; never reused or renumbered */
  uint16_t n;
  uint16_t q;
  pqvp_modulus modulus;
  int8_t small_min; /* the range of a small coefficient */
  int8_t small_max;
} pqvp_ring;

size_t pqvp_ring_count(void);
const pqvp_ring* pqvp_ring_at(size_t index);

/* These return NULL if there is no such ring. */
const pqvp_ring* pqvp_ring_by_name(const char* name);
const pqvp_ring* pqvp_ring_by_id(unsigned id);

/* Every q is either a power of two or a prime. */
static inline bool pqvp_ring_q_is_prime(const pqvp_ring* ring) {
  return (ring->q & (ring->q - 1)) != 0;
}

/* product = small * large, or product += small * large if `accumulate`.
 *
 * Each array has n coefficients, x^0 first. `small` lies in the ring's small range; `large` and
 * `product` lie in [0, q), except that bits of `large` above a power-of-two q are ignored.
 * It uses up to 30 KiB of stack. */
void pqvp_ring_multiply(const pqvp_ring* ring, uint16_t* product, const int8_t* small,
                        const uint16_t* large, bool accumulate);

#ifdef __cplusplus
}
#endif

#endif
