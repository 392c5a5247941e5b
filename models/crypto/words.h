/* Words in byte buffers of any alignment, and hints to the compiler, for the hashes and schemes. */
#ifndef PQVP_CRYPTO_WORDS_H
#define PQVP_CRYPTO_WORDS_H

#include <stddef.h>
#include <stdint.h>

/* For a function whose arguments are constants that must fold. */
#ifdef __OPTIMIZE__
#define PQVP_INLINE static inline __attribute__((always_inline))
#else
#define PQVP_INLINE static inline
#endif

/* For a function whose large frame or many registers would burden its caller. */
#define PQVP_APART static __attribute__((noinline))

#define PQVP_PRAGMA(text) _Pragma(#text)
#define PQVP_UNROLL(times) PQVP_PRAGMA(GCC unroll times)

/* On RV32, GCC hoists the loads of a long unrolled block until it runs out of registers. */
#ifdef __riscv
#define PQVP_SCHEDULING_FENCE() __asm__ volatile("" : : : "memory")
#else
#define PQVP_SCHEDULING_FENCE() ((void)0)
#endif

/* Returns `value`. On RV32, GCC must work out such values in the order written, and cannot regroup
 * a sum so that all its terms are live at once. */
PQVP_INLINE uint32_t pqvp_in_turn(uint32_t value) {
#ifdef __riscv
  __asm__ volatile("" : "+r"(value));
#endif
  return value;
}

/* Little-endian. */
PQVP_INLINE uint32_t pqvp_load32(const uint8_t* in) {
  return in[0] | (uint32_t)in[1] << 8 | (uint32_t)in[2] << 16 | (uint32_t)in[3] << 24;
}

PQVP_INLINE void pqvp_store32(uint8_t* out, uint32_t word) {
  out[0] = (uint8_t)word;
  out[1] = (uint8_t)(word >> 8);
  out[2] = (uint8_t)(word >> 16);
  out[3] = (uint8_t)(word >> 24);
}

#endif
