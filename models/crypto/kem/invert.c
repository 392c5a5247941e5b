/* For a modulus of degree d, f starts as the modulus and g as the operand, both reversed; v as 0
 * and r as 1. A step cancels g's constant term with a multiple of f and divides by x; before that,
 * if delta > 0 and the term is not 0, the old g becomes the next f. (v, r) follows (f, g), except
 * that v is multiplied by x instead. After 2d - 1 steps v / f(0), reversed, is the inverse.
 *
 * Early steps need only the low part of v and r, and late ones only the low part of f and g. */
#include "models/crypto/kem/invert.h"

#include "models/crypto/activity.h"
#include "models/crypto/kem/arithmetic.h"

enum { MAX_WORDS = PQVP_RING_MAX_N / 32 + 2 };

static size_t lesser(size_t a, size_t b) { return a < b ? a : b; }

/* Returns the mask that says whether g becomes f. */
PQVP_INLINE uint32_t step_delta(uint32_t* delta, uint32_t g_is_nonzero) {
  const uint32_t swap = opaque(negative_mask(-*delta) & g_is_nonzero);
  *delta = (*delta ^ swap) - swap + 1;
  return swap;
}

/* 32 coefficients mod 3. A zero's sign means nothing, and mod 2 the signs are not used. */
typedef struct {
  uint32_t nonzero, negative;
} trits;

/* Of f and g, or of v and r. */
typedef struct {
  trits kept, cancelled;
} trit_pair;

/* `factor` holds the same value in all 32 places. */
PQVP_INLINE trit_pair combine(trit_pair in, uint32_t swap, trits factor, unsigned p) {
  const trits f = in.kept;
  const trits g = in.cancelled;
  const uint32_t added = f.nonzero & factor.nonzero;
  const uint32_t turns =
      p == 2 ? 0 : added & (g.negative ^ f.negative ^ factor.negative ^ g.nonzero);
  return (trit_pair){{f.nonzero ^ (swap & (f.nonzero ^ g.nonzero)),
                      f.negative ^ (swap & (f.negative ^ g.negative))},
                     {(g.nonzero ^ added) | turns, g.negative ^ turns}};
}

PQVP_INLINE void put(trits* out, trits value, unsigned p) {
  out->nonzero = value.nonzero;
  if (p == 3) out->negative = value.negative;
}

/* The low word of (high, low) shifted down. */
PQVP_INLINE trits funnel(trits high, trits low, unsigned by) {
  return (trits){high.nonzero << (32 - by) | low.nonzero >> by,
                 high.negative << (32 - by) | low.negative >> by};
}

/* Returns delta. */
PQVP_INLINE uint32_t small_steps(trit_pair* fg, trit_pair* vr, size_t d, unsigned p) {
  uint32_t delta = 1;
  for (size_t step = 0; step < 2 * d - 1; ++step) {
    const trits factor = {-(fg->cancelled.nonzero & 1),
                          -(~(fg->kept.negative ^ fg->cancelled.negative) & 1)};
    const uint32_t swap = step_delta(&delta, factor.nonzero);
    trits carried = {0, 0};
    PQVP_UNROLL(2)
    for (trit_pair* at = fg + lesser(d, 2 * d - 2 - step) / 32 + 1; at != fg;) {
      const trit_pair next = combine(*--at, swap, factor, p);
      put(&at->kept, next.kept, p);
      put(&at->cancelled, funnel(carried, next.cancelled, 1), p);
      carried = next.cancelled;
    }
    carried = (trits){0, 0};
    const trit_pair* const end = vr + lesser(d, step + 1) / 32 + 1;
    PQVP_UNROLL(2)
    for (trit_pair* at = vr; at != end; ++at) {
      const trit_pair next = combine(*at, swap, factor, p);
      put(&at->kept, funnel(next.kept, carried, 31), p);
      put(&at->cancelled, next.cancelled, p);
      carried = next.kept;
    }
  }
  return delta;
}

static void set_trit(trits* word, size_t index, int32_t value) {
  word->nonzero |= ((uint32_t)value & 1) << index % 32;
  word->negative |= ((uint32_t)value >> 31) << index % 32;
}

bool pqvp_invert_small(const pqvp_ring* ring, unsigned p, int8_t* out, const int8_t* in) {
  PQVP_ENTER(PQVP_INVERTING);
  const bool cyclic = ring->modulus == PQVP_CYCLIC;
  const size_t d = cyclic ? ring->n - 1U : ring->n;
  trit_pair fg[MAX_WORDS] = {0};
  trit_pair vr[MAX_WORDS] = {0};
  for (size_t i = 0; i <= d; ++i)
    set_trit(&fg[i / 32].kept, i, cyclic || i == 0 ? 1 : -(i >= d - 1));
  for (size_t i = 0; i < d; ++i) set_trit(&fg[i / 32].cancelled, i, in[d - 1 - i]);
  vr->cancelled.nonzero = 1;

  const uint32_t delta = p == 2 ? small_steps(fg, vr, d, 2) : small_steps(fg, vr, d, 3);

  out[ring->n - 1] = 0;
  for (size_t i = 1; i <= d; ++i) { /* v is already multiplied by x for a further step */
    const trits v = vr[i / 32].kept;
    const uint32_t negative = (v.negative >> i % 32 ^ fg->kept.negative) & 1;
    out[d - i] = (int8_t)((v.nonzero >> i % 32 & 1) * (1 - 2 * negative));
  }
  PQVP_LEAVE();
  return delta == 0;
}

/* A coefficient of f and one of g, or of v and r. Shifting `both` selects one without a mask. */
typedef union {
  struct {
    uint16_t kept, cancelled;
  } half;
  uint32_t both;
} field_pair;

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "`kept` is the low half");

/* The cancelled values move down one place. It takes `count` rounded up to a multiple of 8. */
static void field_step(field_pair* at, size_t count, unsigned select, uint32_t fraction,
                       uint32_t q) {
  /* The whole word times `fraction` counts the upper half 2^16 times too, which this takes back. */
  const uint32_t upper = UINT32_MAX / q + 1 - (fraction << 16);
  for (const field_pair* const end = at + count; at < end; at += 8) {
    PQVP_UNROLL(8)
    for (ptrdiff_t i = 0; i < 8; ++i) {
      const uint32_t both = at[i].both;
      at[i].half.kept = (uint16_t)(both >> select);
      at[i - 1].half.cancelled = (uint16_t)high_word(both * fraction + (both >> 16) * upper, q);
    }
  }
  at[-1].half.cancelled = 0;
}

static uint32_t field_inverse(uint32_t x, pqvp_divisor q) {
  uint32_t result = 1;
  for (uint32_t exponent = q.value - 2; exponent != 0; exponent /= 2) {
    if (exponent & 1) result = divide(result * x, q).remainder;
    x = divide(x * x, q).remainder;
  }
  return result;
}

/* 2^32 c / q, rounded up, for c < q. */
static uint32_t fraction_of(uint32_t c, pqvp_divisor q) {
  const uint32_t left_over = 0U - q.reciprocal * q.value;
  return c * q.reciprocal + divide(c * left_over, q).quotient + 1;
}

void pqvp_invert_triple(const pqvp_ring* ring, uint16_t* out, const int8_t* f) {
  PQVP_ENTER(PQVP_INVERTING);
  const size_t d = ring->n;
  const pqvp_divisor q = divisor_of(ring->q);
  field_pair fg_store[PQVP_RING_MAX_N + 10] = {0};
  field_pair vr_store[2 * PQVP_RING_MAX_N + 10] = {0};
  field_pair* const fg = fg_store + 1;
  /* This moves down with r, so v moves up. */
  field_pair* vr = vr_store + 2 * d;
  fg[0].half.kept = 1;
  fg[d - 1].half.kept = fg[d].half.kept = (uint16_t)(q.value - 1);
  for (size_t i = 0; i < d; ++i) {
    fg[i].half.cancelled = (uint16_t)reduce_short(q.value + (uint32_t)(3 * f[d - 1 - i]), q);
  }
  vr->half.cancelled = 1;

  uint32_t delta = 1;
  for (size_t step = 0; step < 2 * d - 1; ++step) {
    const uint32_t g0 = fg->half.cancelled;
    const uint32_t factor = divide((q.value - g0) * field_inverse(fg->half.kept, q), q).remainder;
    const uint32_t fraction = fraction_of(factor, q);
    const unsigned select = step_delta(&delta, nonzero_mask(g0)) & 16;
    field_step(fg, lesser(d + 1, 2 * d - 1 - step), select, fraction, q.value);
    field_step(vr--, lesser(d, step + 1), select, fraction, q.value);
  }

  const uint32_t scale = fraction_of(field_inverse(fg->half.kept, q), q);
  for (size_t i = 0; i < d; ++i)
    out[i] = (uint16_t)times_fraction(vr[d - i].half.kept, scale, q.value);
  PQVP_LEAVE();
}
