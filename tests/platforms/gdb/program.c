/* What test_gdb.py steps through. It finds lines by the words in their comments. */
#include <stdint.h>
#include <stdio.h>

#include "pqvp.h"

#ifndef FACTOR
#define FACTOR 3
#endif

#define FOUR(n) (n), (n) + 1, (n) + 2, (n) + 3
#define SIXTEEN(n) FOUR(n), FOUR((n) + 4), FOUR((n) + 8), FOUR((n) + 12)
#define SIXTY_FOUR(n) SIXTEEN(n), SIXTEEN((n) + 16), SIXTEEN((n) + 32), SIXTEEN((n) + 48)

const uint8_t every_byte[256] = {SIXTY_FOUR(0), SIXTY_FOUR(64), SIXTY_FOUR(128), SIXTY_FOUR(192)};
volatile uint8_t array[512];
volatile int total = 100;
int chosen = 42;
int status;

int scale(int value) {
  const int scaled = value * FACTOR; /* scale's first */
  return scaled;                     /* scale's last */
}

int main(void) {
  array[300] = every_byte[chosen];                /* store */
  for (int i = 1; i <= 3; ++i) total += scale(i); /* loop */
  printf("total %d\n", total);                    /* print */
  return status;
}
