/* Counts the instructions and the stack of each operation of SCHEMES (a list of names, or all
 * schemes with a ring), on both routes. The generator's and the multiplier's instructions are left
 * out. It prints a line of `name=value` fields for each scheme and route. */
#include "models/crypto/hash/drbg.h"
#include "models/crypto/kem/kem.h"
#include "models/crypto/words.h"
#include "platforms/firmware/kit/pqvp_uart.h"

enum { LONGEST = 4096, PAINTED_WORDS = 48 * 1024, PAINT = 0x5AA5C33C };

static uint32_t left_out;

static uint32_t instructions(void) {
  uint32_t count = 0;
  __asm__ volatile("csrr %0, minstret" : "=r"(count) : : "memory");
  return count - left_out;
}

static void draw(void* drbg, uint8_t* out, size_t bytes) {
  const uint32_t start = instructions();
  pqvp_drbg_draw(drbg, out, bytes);
  left_out += instructions() - start;
}

static void multiply(void* context, const pqvp_ring* ring, uint16_t* sum,
                     const int8_t* const* small, const uint16_t* const* large, size_t terms) {
  (void)context;
  const uint32_t start = instructions();
  for (size_t t = 0; t < terms; ++t) pqvp_ring_multiply(ring, sum, small[t], large[t], t > 0);
  left_out += instructions() - start;
}

static void report(const char* field, uint32_t value) {
  pqvp_uart_print(field);
  pqvp_uart_print_decimal(value);
}

typedef enum { KEYGEN, ENCAPS, DECAPS } operation;

/* Never inlined or cloned, so that every count has the same overhead. */
static __attribute__((noipa)) void count(const char* field, const pqvp_kem* kem,
                                         const pqvp_backends* with, operation which, uint8_t* a,
                                         uint8_t* b, const uint8_t* key) {
  const uint32_t start = instructions();
  if (which == KEYGEN) kem->keygen(kem, with, a, b);
  if (which == ENCAPS) kem->encaps(kem, with, a, b, key);
  if (which == DECAPS) kem->decaps(kem, with, a, b, key);
  report(field, instructions() - start);
}

static __attribute__((noinline)) void measure(const pqvp_kem* kem, bool offload) {
  static _Alignas(16) uint8_t pk[2][LONGEST];
  static _Alignas(16) uint8_t sk[2][LONGEST];
  static _Alignas(16) uint8_t ct[LONGEST];
  static _Alignas(16) uint8_t ss[2][64];
  uint8_t seed[48];
  pqvp_drbg drbg;
  for (size_t i = 0; i < sizeof seed; ++i) seed[i] = (uint8_t)i;
  pqvp_drbg_seed(&drbg, seed);
  pqvp_drbg_draw(&drbg, seed, sizeof seed);
  pqvp_drbg_seed(&drbg, seed); /* that of count 0 */
  const pqvp_backends with = {{&drbg, draw}, {NULL, offload ? multiply : NULL}, {0}};

  count(" keygen=", kem, &with, KEYGEN, pk[0], sk[0], NULL);
  count(" encaps=", kem, &with, ENCAPS, ct, ss[0], pk[0]);
  count(" decaps=", kem, &with, DECAPS, ss[1], ct, sk[0]);
  report(" secret=", pqvp_load32(ss[0]));
  report(" recovered=", pqvp_load32(ss[1]));

  ct[0] ^= 1;
  count(" corrupted=", kem, &with, DECAPS, ss[1], ct, sk[0]);
  count(" other_keygen=", kem, &with, KEYGEN, pk[1], sk[1], NULL);
  if (kem->family == PQVP_FAMILY_KYBER || kem->family == PQVP_FAMILY_MLKEM) {
    /* The time to sample the public matrix varies, so keep the first key's. */
    const size_t secret_bytes = kem->pk_bytes - 32;
    for (size_t i = secret_bytes; i < kem->sk_bytes; ++i) sk[1][i] = sk[0][i];
  }
  count(" other_secret=", kem, &with, DECAPS, ss[1], ct, sk[1]);
  count(" other_encaps=", kem, &with, ENCAPS, ct, ss[1], pk[0]);
}

static void run(const pqvp_kem* kem) {
  volatile uint32_t* top = NULL;
  __asm__("mv %0, sp" : "=r"(top));
  for (int offload = 0; offload < 2; ++offload) {
    for (ptrdiff_t i = 1; i <= PAINTED_WORDS; ++i) top[-i] = PAINT;
    pqvp_uart_print("scheme=");
    pqvp_uart_print(kem->name);
    report(" offload=", (uint32_t)offload);
    measure(kem, offload);
    ptrdiff_t used = PAINTED_WORDS;
    while (top[-used] == PAINT) --used;
    report(" stack=", 4 * (uint32_t)used);
    pqvp_uart_put('\n');
  }
}

int main(void) {
#ifdef SCHEMES
  static const char* const names[] = {SCHEMES};
  for (size_t i = 0; i < sizeof names / sizeof *names; ++i) run(pqvp_kem_by_name(names[i]));
#else
  for (size_t i = 0; i < pqvp_kem_count(); ++i) {
    if (pqvp_kem_at(i)->family != PQVP_FAMILY_SCLOUD) run(pqvp_kem_at(i));
  }
#endif
  return 0;
}
