/* Marks what firmware is doing, so that pqvp's CPU can add up its cycles by activity.
 *
 * A mark is `slti x0, x0, N`, one of the hints that RISC-V leaves to custom use: pqvp's CPU spends
 * no cycle on it, and any other skips it. Marks nest, and the innermost counts. On the host they
 * are nothing. */
#ifndef PQVP_CRYPTO_ACTIVITY_H
#define PQVP_CRYPTO_ACTIVITY_H

typedef enum {
  PQVP_OTHER = 1, /* also all that is outside any mark */
  PQVP_HASHING,
  PQVP_SAMPLING,
  PQVP_PACKING,
  PQVP_TRANSFORMS,
  PQVP_MULTIPLYING, /* in software */
  PQVP_INVERTING,
  PQVP_DRIVER,
  PQVP_WAITING,          /* for a multiplier, or for a core that does a whole KEM */
  PQVP_WAITING_FOR_HASH, /* for the Keccak engine */
  PQVP_ACTIVITY_END
} pqvp_activity;

#ifdef __riscv
#define PQVP_ENTER(activity) __asm__ volatile("slti x0, x0, %0" : : "i"(activity) : "memory")
#else
#define PQVP_ENTER(activity) ((void)0)
#endif
#define PQVP_LEAVE() PQVP_ENTER(0)

#endif
