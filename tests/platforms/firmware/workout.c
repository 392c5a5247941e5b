/* A subject for observer.S: the kinds of code that a compiler makes. Every result stays in memory.
 */
#include <stdarg.h>
#include <stdint.h>
#include <string.h>

#include "models/crypto/schoolbook.h"

#ifndef SEED
#define SEED 1
#endif

enum { COUNT = 96 };

static uint32_t state = SEED;

struct __attribute__((packed)) pqvp_record {
  uint8_t tag;
  uint32_t word;
  int16_t half;
  signed narrow : 5;
  unsigned wide : 19;
};

int32_t sorted[COUNT];
uint64_t quotients[COUNT];
double reals[COUNT];
struct pqvp_record records[COUNT];
uint32_t machine[4];
uint16_t product[PQVP_RING_MAX_N];

static uint32_t draw(void) {
  state ^= state << 13;
  state ^= state >> 17;
  state ^= state << 5;
  return state;
}

static uint64_t draw_wide(void) {
  const uint64_t high = draw();
  const uint64_t both = high << 32 | draw();
  return both >> draw() % 64;
}

static void sort(int32_t* items, int count) {
  if (count < 2) return;
  int below = 0;
  for (int i = 0; i < count; ++i) {
    if (items[i] > items[count - 1]) continue;
    const int32_t item = items[i];
    items[i] = items[below];
    items[below++] = item;
  }
  sort(items, below - 1);
  sort(items + below, count - below);
}

static uint32_t sum(int count, ...) {
  va_list terms;
  va_start(terms, count);
  uint32_t total = 0;
  while (count-- > 0) total += va_arg(terms, uint32_t);
  va_end(terms);
  return total;
}

static uint32_t rotate(uint32_t a, uint32_t b) { return a << b % 32 | a >> -b % 32; }
static uint32_t count_bits(uint32_t a, uint32_t b) { return b + (uint32_t)__builtin_popcount(a); }

static uint32_t operate(uint32_t code, uint32_t a, uint32_t b) {
  static uint32_t (*const helpers[])(uint32_t, uint32_t) = {rotate, count_bits};
  switch (code % 8) {
    case 0:
      return a / (b >> 20 | 1);
    case 1:
      return (uint32_t)((int32_t)a % (int32_t)(b >> 8 | 1));
    case 2:
      return (uint32_t)((int64_t)(int32_t)a * b >> 32);
    case 3:
      return (uint32_t)((int8_t)a * (int16_t)b);
    case 4:
      return sum(3, a, b, code);
    case 5:
      return __builtin_bswap32(a) ^ b;
    default:
      return helpers[code % 2](a, b);
  }
}

static void multiply(void) {
  static int8_t small[PQVP_RING_MAX_N];
  static uint16_t large[PQVP_RING_MAX_N];
  const pqvp_ring ring = {.n = 61, .q = 4591, .modulus = PQVP_TRINOMIAL};
  for (int i = 0; i < ring.n; ++i) {
    small[i] = (int8_t)((int)(draw() % 3) - 1);
    large[i] = (uint16_t)(draw() % ring.q);
  }
  pqvp_ring_schoolbook(&ring, product, small, large, false);
}

void subject(void) {
  for (int i = 0; i < COUNT; ++i) {
    sorted[i] = (int32_t)draw();
    const uint64_t a = draw_wide();
    const uint64_t b = draw_wide() | 1;
    quotients[i] = a / b + (uint64_t)((int64_t)a % (int64_t)b) * a;
    reals[i] = (double)a / (double)(float)b - (double)sorted[i] * 0.3;
    records[i] =
        (struct pqvp_record){(uint8_t)a, (uint32_t)b, (int16_t)a, (int)(a % 16) - 8, b >> 45};
  }
  sort(sorted, COUNT);
  memmove((char*)records + 3, records, sizeof records - 3);
  for (int i = 0; i < 20 * COUNT; ++i) {
    const struct pqvp_record* record = &records[i % COUNT];
    machine[i % 4] +=
        operate(draw(), machine[(i + 1) % 4] + record->word, record->wide) + record->narrow;
  }
  multiply();
}
