/* The constants of Keccak-f[1600], for its implementations. */
#ifndef PQVP_CRYPTO_HASH_KECCAK_CONSTANTS_H
#define PQVP_CRYPTO_HASH_KECCAK_CONSTANTS_H

#include <stdint.h>

/* With rotations, RV32 keeps a lane's even bits in its low word and its odd ones in the high. A
 * round constant has only bits 2^j - 1. */
#if defined(__riscv_zbb) && __riscv_xlen == 32
#define PQVP_KECCAK_INTERLEAVED 1
#define ODD_BIT(c, j) (((uint64_t)(c) >> ((2 << (j)) - 1) & 1) << (31 + (1 << (j))))
#define LANE(c)                                                                              \
  ((c) % 2 | ODD_BIT(c, 0) | ODD_BIT(c, 1) | ODD_BIT(c, 2) | ODD_BIT(c, 3) | ODD_BIT(c, 4) | \
   ODD_BIT(c, 5))
#else
#define PQVP_KECCAK_INTERLEAVED 0
#define LANE(c) (c)
#endif

static const uint64_t round_constants[24] = {
    LANE(0x0000000000000001), LANE(0x0000000000008082), LANE(0x800000000000808A),
    LANE(0x8000000080008000), LANE(0x000000000000808B), LANE(0x0000000080000001),
    LANE(0x8000000080008081), LANE(0x8000000000008009), LANE(0x000000000000008A),
    LANE(0x0000000000000088), LANE(0x0000000080008009), LANE(0x000000008000000A),
    LANE(0x000000008000808B), LANE(0x800000000000008B), LANE(0x8000000000008089),
    LANE(0x8000000000008003), LANE(0x8000000000008002), LANE(0x8000000000000080),
    LANE(0x000000000000800A), LANE(0x800000008000000A), LANE(0x8000000080008081),
    LANE(0x8000000000008080), LANE(0x0000000080000001), LANE(0x8000000080008008)};

#undef LANE

/* Of lane x + 5y. */
static const uint8_t rotations[25] = {0,  1,  62, 28, 27, 36, 44, 6,  55, 20, 3,  10, 43,
                                      25, 39, 41, 45, 15, 21, 8,  18, 2,  61, 56, 14};

#endif
