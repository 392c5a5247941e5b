#include "pool.h"

#include <string.h>

#include "models/crypto/activity.h"

static void draw(void* context, uint8_t* out, size_t bytes) {
  PQVP_ENTER(PQVP_SAMPLING);
  const uint8_t** const next = (const uint8_t**)context;
  const uint8_t* const from = *next;
  *next = from + bytes;
  /* NTRU Prime draws a word for each coefficient. */
  if (bytes == 4) {
    memcpy(out, from, 4);
  } else {
    memcpy(out, from, bytes);
  }
  PQVP_LEAVE();
}

pqvp_random_source pqvp_random_from(const uint8_t** next) {
  return (pqvp_random_source){(void*)next, draw};
}
