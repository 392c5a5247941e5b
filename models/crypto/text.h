/* Names, without a C library. */
#ifndef PQVP_CRYPTO_TEXT_H
#define PQVP_CRYPTO_TEXT_H

#include <stdbool.h>

static inline bool pqvp_same_text(const char* a, const char* b) {
  while (*a != '\0' && *a == *b) {
    ++a;
    ++b;
  }
  return *a == *b;
}

#endif
