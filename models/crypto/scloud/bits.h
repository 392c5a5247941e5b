/* Byte strings as sequences of fields of up to 16 bits, least significant bit first. */
#ifndef PQVP_CRYPTO_SCLOUD_BITS_H
#define PQVP_CRYPTO_SCLOUD_BITS_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
  const uint8_t* next;
  uint32_t held, held_bits;
} pqvp_scloud_reader;

typedef struct {
  uint8_t* next;
  uint32_t held, held_bits;
} pqvp_scloud_writer;

static inline uint32_t pqvp_scloud_low_bits(uint32_t x, uint32_t bits) {
  return x & ((1U << bits) - 1);
}

static inline uint32_t pqvp_scloud_read(pqvp_scloud_reader* reader, uint32_t bits) {
  for (; reader->held_bits < bits; reader->held_bits += 8) {
    reader->held |= (uint32_t)*reader->next++ << reader->held_bits;
  }
  const uint32_t value = pqvp_scloud_low_bits(reader->held, bits);
  reader->held >>= bits;
  reader->held_bits -= bits;
  return value;
}

/* Writes the low bits of `value`. A byte appears once it is full. */
static inline void pqvp_scloud_write(pqvp_scloud_writer* writer, uint32_t value, uint32_t bits) {
  writer->held |= pqvp_scloud_low_bits(value, bits) << writer->held_bits;
  for (writer->held_bits += bits; writer->held_bits >= 8; writer->held_bits -= 8) {
    *writer->next++ = (uint8_t)writer->held;
    writer->held >>= 8;
  }
}

/* Returns the end of the copy. */
static inline uint8_t* pqvp_scloud_copy(uint8_t* to, const uint8_t* from, size_t bytes) {
  for (size_t i = 0; i < bytes; ++i) to[i] = from[i];
  return to + bytes;
}

#endif
