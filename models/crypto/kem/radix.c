/* A pass merges neighbours, and gives out low bytes until each is below 2^14 again. All entries but
 * the last always have the same bound. */
#include "models/crypto/kem/radix.h"

enum { LIMIT = 1 << 14, MAX_PASSES = 11 };

typedef struct {
  size_t count;
  uint32_t bound, last_bound;
  /* Of the pass that starts from this list: */
  size_t plain_pairs; /* those without the last entry */
  unsigned pair_bytes, last_bytes;
} radix_list;

/* Returns the number of bytes that bring `*bound` below `limit`. */
static unsigned shed(uint32_t* bound, uint32_t limit) {
  unsigned bytes = 0;
  for (; *bound >= limit; ++bytes) *bound = (*bound + 255) / 256;
  return bytes;
}

/* Works out the pass from `list`, and returns the list that it leaves. */
static radix_list plan_pass(radix_list* list) {
  radix_list next = {(list->count + 1) / 2, list->bound * list->bound, list->last_bound, 0, 0, 0};
  if (list->count % 2 == 0) next.last_bound *= list->bound;
  list->plain_pairs = next.count - 1;
  list->pair_bytes = shed(&next.bound, LIMIT);
  list->last_bytes = shed(&next.last_bound, LIMIT);
  return next;
}

/* Both take at most two bytes. */
PQVP_INLINE uint16_t emit(uint8_t* out, uint32_t value, unsigned bytes) {
  if (bytes > 0) out[0] = (uint8_t)value;
  if (bytes > 1) out[1] = (uint8_t)(value >> 8);
  return (uint16_t)(value >> 8 * bytes);
}

PQVP_INLINE uint32_t restore(const uint8_t* in, uint32_t high, unsigned bytes) {
  return high << 8 * bytes | (bytes > 0 ? in[0] : 0U) | (bytes > 1 ? (uint32_t)in[1] << 8 : 0U);
}

void pqvp_radix_encode(uint8_t* out, uint16_t* values, size_t count, uint32_t bound) {
  radix_list list = {count, bound, bound, 0, 0, 0};
  while (list.count > 1) {
    const radix_list next = plan_pass(&list);
    const size_t last = list.plain_pairs;
    for (size_t i = 0; i < last; ++i, out += list.pair_bytes) {
      values[i] = emit(out, values[2 * i] + list.bound * values[2 * i + 1], list.pair_bytes);
    }
    const uint32_t upper = list.count % 2 == 0 ? values[2 * last + 1] : 0;
    values[last] = emit(out, values[2 * last] + list.bound * upper, list.last_bytes);
    out += list.last_bytes;
    list = next;
  }
  emit(out, values[0], shed(&list.last_bound, 2));
}

PQVP_INLINE void split(uint16_t* pair, uint32_t merged, pqvp_divisor low, pqvp_divisor high) {
  const pqvp_division parts = divide(merged, low);
  pair[0] = (uint16_t)parts.remainder;
  pair[1] = (uint16_t)reduce_short(parts.quotient, high);
}

void pqvp_radix_decode(uint16_t* values, const uint8_t* in, size_t count, uint32_t bound) {
  radix_list lists[MAX_PASSES + 1] = {{count, bound, bound, 0, 0, 0}};
  size_t pass = 0;
  for (; lists[pass].count > 1; ++pass) {
    lists[pass + 1] = plan_pass(&lists[pass]);
    in += lists[pass].plain_pairs * lists[pass].pair_bytes + lists[pass].last_bytes;
  }
  const pqvp_divisor top = divisor_of(lists[pass].last_bound);
  values[0] = (uint16_t)reduce_short(restore(in, 0, shed(&lists[pass].last_bound, 2)), top);

  while (pass-- > 0) {
    const radix_list list = lists[pass];
    const pqvp_divisor each = divisor_of(list.bound);
    size_t i = list.plain_pairs;
    in -= list.last_bytes;
    if (list.count % 2 == 0) {
      split(values + 2 * i, restore(in, values[i], list.last_bytes), each,
            divisor_of(list.last_bound));
    } else {
      values[2 * i] = values[i];
    }
    while (i-- > 0) {
      in -= list.pair_bytes;
      split(values + 2 * i, restore(in, values[i], list.pair_bytes), each, each);
    }
  }
}
