/* The kit's memcpy, memmove, memset and memcmp against byte loops, at every alignment. Returns the
 * line of the first check that fails. */
#include <string.h>

#include "pqvp.h"

enum { SIZE = 64, LONGEST = 44 };

static uint8_t got[SIZE] __attribute__((aligned(4)));
static uint8_t other[SIZE] __attribute__((aligned(4)));
static volatile uint8_t expected[SIZE];

static void fill(void) {
  for (int i = 0; i < SIZE; ++i) {
    got[i] = expected[i] = (uint8_t)(i * 37 + 1);
    other[i] = (uint8_t)(i * 91 + 130);
  }
}

static bool as_expected(void) {
  for (int i = 0; i < SIZE; ++i) {
    if (got[i] != expected[i]) return false;
  }
  return true;
}

static int check_writes(size_t to, size_t from, size_t bytes) {
  fill();
  for (size_t i = 0; i < bytes; ++i) expected[to + i] = got[from + i];
  if (memmove(got + to, got + from, bytes) != got + to || !as_expected()) return __LINE__;
  for (size_t i = 0; i < bytes; ++i) expected[to + i] = 0xa7;
  if (memset(got + to, (int8_t)0xa7, bytes) != got + to || !as_expected()) return __LINE__;
  for (size_t i = 0; i < bytes; ++i) expected[to + i] = other[from + i];
  if (memcpy(got + to, other + from, bytes) != got + to || !as_expected()) return __LINE__;
  return 0;
}

/* The first difference decides, as unsigned bytes, though the next byte differs the other way. */
static int check_order(uint8_t* a, uint8_t* b, size_t bytes) {
  if (memcmp(a, b, bytes) != 0) return __LINE__;
  for (size_t i = bytes; i-- > 0;) {
    a[i] = 0x80;
    b[i] = 0x7f;
    if (memcmp(a, b, bytes) <= 0 || memcmp(b, a, bytes) >= 0) return __LINE__;
    a[i] = 0;
  }
  return 0;
}

int main(void) {
  for (size_t to = 0; to < 9; ++to) {
    for (size_t from = 0; from < 9; ++from) {
      for (size_t bytes = 0; bytes <= LONGEST; ++bytes) {
        int line = check_writes(to, from, bytes);
        if (line == 0) line = check_order(got + to, other + from, bytes);
        if (line != 0) return line;
      }
    }
  }
  return 0;
}
