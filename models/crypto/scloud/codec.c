/* The message as points of the Barnes-Wall lattice BW32. A point is 16 Gaussian integers, and phi
 * is 1 + i. */
#include "models/crypto/activity.h"
#include "models/crypto/scloud/bits.h"
#include "models/crypto/scloud/masks.h"
#include "models/crypto/scloud/scloud.h"

enum {
  SLOTS = 32, /* slot 2j is the real part of element j, and slot 2j + 1 its imaginary part */
  MAX_NARROWING = 2,
  GUARD_BITS = 2 /* enough for four divisions by phi to be exact */
};

/* The bits by which a slot is narrower than tau: half the weight of j, rounded down for a real
 * part and up for an imaginary one. */
static uint32_t narrowing(uint32_t slot) {
  uint32_t ones = 0;
  for (; slot != 0; slot >>= 1) ones += slot & 1;
  return ones / 2;
}

static void read_label(int32_t* v, pqvp_scloud_reader* message, uint32_t tau) {
  for (uint32_t less = 0; less <= MAX_NARROWING; ++less) {
    for (uint32_t slot = 0; slot < SLOTS; ++slot) {
      if (narrowing(slot) == less) v[slot] = (int32_t)pqvp_scloud_read(message, tau - less);
    }
  }
}

/* `v` is any label of the point; this writes the one whose slots are in range. */
static void write_label(pqvp_scloud_writer* message, int32_t* v, uint32_t tau) {
  for (uint32_t slot = 0; slot < SLOTS; slot += 2) {
    v[slot] -= v[slot + 1] & -(1 << (tau - narrowing(slot + 1)));
  }
  for (uint32_t less = 0; less <= MAX_NARROWING; ++less) {
    for (uint32_t slot = 0; slot < SLOTS; ++slot) {
      if (narrowing(slot) == less) pqvp_scloud_write(message, (uint32_t)v[slot], tau - less);
    }
  }
}

/* out = base + phi * x, over `slots`. `out` may be `x`. */
static void add_phi_times(int32_t* out, const int32_t* base, const int32_t* x, size_t slots) {
  for (size_t s = 0; s < slots; s += 2) {
    const int32_t real = x[s];
    const int32_t imaginary = x[s + 1];
    out[s] = base[s] + real - imaginary;
    out[s + 1] = base[s + 1] + real + imaginary;
  }
}

/* Its inverse: out = (x - base) / phi, which must be exact. */
static void subtract_over_phi(int32_t* out, const int32_t* base, const int32_t* x, size_t slots) {
  for (size_t s = 0; s < slots; s += 2) {
    const int32_t real = x[s] - base[s];
    const int32_t imaginary = x[s + 1] - base[s + 1];
    out[s] = (real + imaginary) >> 1;
    out[s + 1] = (imaginary - real) >> 1;
  }
}

/* Halves go away from zero. */
static int32_t nearest_multiple(int32_t x, int32_t unit) {
  return (x + unit / 2 - (int32_t)((uint32_t)x >> 31)) & -unit;
}

static uint32_t squared_distance(const int32_t* a, const int32_t* b, size_t slots) {
  uint32_t sum = 0;
  for (size_t s = 0; s < slots; ++s) sum += (uint32_t)((a[s] - b[s]) * (a[s] - b[s]));
  return sum;
}

/* Bounded-distance decoding. Each of two candidates trusts one half of the target and decodes the
 * other against it. The nearer wins, and the one that trusts the second half wins a tie. */
static void nearest_point(int32_t* point, const int32_t* target, size_t slots, int32_t unit) {
  if (slots == 2) {
    point[0] = nearest_multiple(target[0], unit);
    point[1] = nearest_multiple(target[1], unit);
    return;
  }
  const size_t half = slots / 2;
  int32_t candidates[2][SLOTS];
  for (size_t side = 0; side < 2; ++side) {
    int32_t* const trusted = candidates[side] + side * half;
    int32_t* const other = candidates[side] + (1 - side) * half;
    int32_t rest[SLOTS / 2];
    nearest_point(trusted, target + side * half, half, unit);
    subtract_over_phi(rest, trusted, target + (1 - side) * half, half);
    nearest_point(other, rest, half, unit);
    add_phi_times(other, trusted, other, half);
  }
  const uint32_t first = pqvp_scloud_below(squared_distance(candidates[0], target, slots),
                                           squared_distance(candidates[1], target, slots));
  for (size_t s = 0; s < slots; ++s) {
    point[s] =
        (int32_t)pqvp_scloud_select(first, (uint32_t)candidates[0][s], (uint32_t)candidates[1][s]);
  }
}

void pqvp_scloud_encode(const pqvp_scloud_level* level, uint16_t* matrix, const uint8_t* message) {
  PQVP_ENTER(PQVP_PACKING);
  pqvp_scloud_reader reader = {.next = message};
  for (size_t group = 0; group < level->groups; ++group) {
    int32_t v[SLOTS];
    read_label(v, &reader, level->tau);
    for (size_t half = 2; half < SLOTS; half *= 2) {
      for (int32_t* x = v; x < v + SLOTS; x += 2 * half) add_phi_times(x + half, x, x + half, half);
    }
    for (size_t s = 0; s < SLOTS; ++s) {
      matrix[group * SLOTS + s] = (uint16_t)(((uint32_t)v[s] << (12 - level->tau)) % PQVP_SCLOUD_Q);
    }
  }
  for (uint32_t k = level->groups * SLOTS; k < level->mbar * level->nbar; ++k) matrix[k] = 0;
  PQVP_LEAVE();
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the writer writes through it */
void pqvp_scloud_decode(const pqvp_scloud_level* level, uint8_t* message, const uint16_t* matrix) {
  PQVP_ENTER(PQVP_PACKING);
  const uint32_t unit_bits = 12 + GUARD_BITS - level->tau;
  pqvp_scloud_writer writer = {.next = message};
  for (size_t group = 0; group < level->groups; ++group) {
    int32_t target[SLOTS];
    int32_t v[SLOTS];
    for (size_t s = 0; s < SLOTS; ++s) target[s] = matrix[group * SLOTS + s] << GUARD_BITS;
    nearest_point(v, target, SLOTS, 1 << unit_bits);
    for (size_t s = 0; s < SLOTS; ++s) v[s] = v[s] >> unit_bits;
    for (size_t half = SLOTS / 2; half >= 2; half /= 2) {
      for (int32_t* x = v; x < v + SLOTS; x += 2 * half) {
        subtract_over_phi(x + half, x, x + half, half);
      }
    }
    write_label(&writer, v, level->tau);
  }
  PQVP_LEAVE();
}
