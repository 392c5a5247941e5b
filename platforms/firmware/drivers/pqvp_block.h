/* What a driver for your own RTL offers, and what it may call. docs/rtl/drivers.md has an example.
 */
#ifndef PQVP_BLOCK_H
#define PQVP_BLOCK_H

#include "models/accelerators/shell/register_map.h"
#include "models/crypto/schemes/table.h"
#include "pqvp_accelerator.h"
#include "pqvp_cache.h"

#ifdef __riscv
#include "platforms/firmware/kit/pqvp_map.h"
#endif

#ifdef __cplusplus
extern "C" {
#endif

enum { PQVP_SCRATCH_BYTES = 32 << 10 };

/* As the value to wait for: any bit of the mask. */
#define PQVP_ANY_BIT UINT32_MAX

typedef struct pqvp_block pqvp_block;

/* Only `scratch` is for the driver. Firmware of your own needs to set only `base` beside it. */
struct pqvp_block {
  uintptr_t base;
  uint8_t* scratch; /* PQVP_SCRATCH_BYTES that the block's DMA can reach; it begins a page */
  uint32_t (*wait)(pqvp_block* block, uint32_t offset, uint32_t mask, uint32_t value, bool sleeps);
#ifndef __riscv
  uint32_t (*read)(pqvp_block* block, uint32_t offset);
  void (*write)(pqvp_block* block, uint32_t offset, uint32_t value);
  uint32_t (*address)(pqvp_block* block, const void* buffer);
#endif
};

/* Leave out what the block does not offer. Each function returns once its outputs are in memory,
 * and any status but PQVP_OK ends the run. */
typedef struct {
  /* Called once, before any other. */
  pqvp_status (*open)(pqvp_block* block);

  /* Names with spaces between; the first is the usual one. */
  const char* rings;
  /* As pqvp_ring_multiply, with no sum. */
  pqvp_status (*multiply)(pqvp_block* block, const pqvp_ring* ring, uint16_t* product,
                          const int8_t* small, const uint16_t* large);

  const char* schemes;
  /* PQVP_ERROR_OPERAND says that the key has failed the scheme's input check. */
  pqvp_status (*operate)(pqvp_block* block, const pqvp_scheme* scheme, unsigned operation,
                         const pqvp_fields* fields);

  /* Any of "sha3-256 sha3-512 shake128 shake256". */
  const char* hashes;
  pqvp_status (*hash)(pqvp_block* block, pqvp_hash_function function, uint8_t* out,
                      size_t out_bytes, const uint8_t* in, size_t in_bytes);
  /* More of the last SHAKE, whose output so far is whole blocks. */
  pqvp_status (*squeeze)(pqvp_block* block, uint8_t* out, size_t out_bytes);
} pqvp_driver;

/* The driver's file defines it. */
#ifdef PQVP_BUILDING_A_DRIVER
__attribute__((externally_visible, visibility("default")))
#endif
extern const pqvp_driver pqvp_block_driver;

static inline uint32_t pqvp_block_read(pqvp_block* block, uint32_t offset) {
#ifdef __riscv
  return pqvp_read32(block->base + offset);
#else
  return block->read(block, offset);
#endif
}

static inline void pqvp_block_write(pqvp_block* block, uint32_t offset, uint32_t value) {
#ifdef __riscv
  pqvp_write32(block->base + offset, value);
#else
  block->write(block, offset, value);
#endif
}

/* Where the block's DMA finds a byte of `scratch`, or of a buffer that the driver was given. */
static inline uint32_t pqvp_block_address(pqvp_block* block, const void* buffer) {
#ifdef __riscv
  (void)block;
  return pqvp_bus_address(buffer);
#else
  return block->address(block, buffer);
#endif
}

#ifdef __riscv
static inline void pqvp_copy_words(uintptr_t to, uintptr_t from, size_t bytes) {
  __asm__ volatile("fence" : : : "memory");
  for (const uintptr_t end = to + bytes; to != end; to += 4, from += 4) {
    *(volatile uint32_t*)to = *(volatile uint32_t*)from;  // NOLINT(performance-no-int-to-ptr)
  }
  __asm__ volatile("fence" : : : "memory");
}
#endif

/* Copies bytes to the registers from `offset` on, four to each and the first in its low bits. */
static inline void pqvp_block_put(pqvp_block* block, uint32_t offset, const void* bytes,
                                  size_t count) {
  const uint8_t* const from = (const uint8_t*)bytes;  // NOLINT(modernize-use-auto): it is C
  size_t done = 0;
#ifdef __riscv
  if ((uintptr_t)from % 4 == 0) {
    done = count / 4 * 4;
    pqvp_copy_words(block->base + offset, (uintptr_t)from, done);
  }
#endif
  for (; done < count; done += 4) {
    uint32_t word = 0;
    for (size_t i = 0; i < 4 && done + i < count; ++i) word |= (uint32_t)from[done + i] << 8 * i;
    pqvp_block_write(block, offset + done, word);
  }
}

/* The reverse. */
static inline void pqvp_block_get(pqvp_block* block, uint32_t offset, void* bytes, size_t count) {
  uint8_t* const to = (uint8_t*)bytes;  // NOLINT(modernize-use-auto): it is C
  size_t done = 0;
#ifdef __riscv
  if ((uintptr_t)to % 4 == 0) {
    done = count / 4 * 4;
    pqvp_copy_words((uintptr_t)to, block->base + offset, done);
  }
#endif
  for (; done < count; done += 4) {
    const uint32_t word = pqvp_block_read(block, offset + done);
    for (size_t i = 0; i < 4 && done + i < count; ++i) to[done + i] = (uint8_t)(word >> 8 * i);
  }
}

static inline bool pqvp_word_shows(uint32_t word, uint32_t mask, uint32_t value) {
  return value == PQVP_ANY_BIT ? (word & mask) != 0 : (word & mask) == value;
}

/* Reads a register until the bits of `mask` have `value`, and gives what it read last. That time
 * counts as waiting. */
static inline uint32_t pqvp_block_poll(pqvp_block* block, uint32_t offset, uint32_t mask,
                                       uint32_t value) {
  if (block->wait) return block->wait(block, offset, mask, value, false);
  for (;;) {
    const uint32_t word = pqvp_block_read(block, offset);
    if (pqvp_word_shows(word, mask, value)) return word;
  }
}

/* The same for what the block's interrupt announces, so that the CPU may sleep between reads. */
static inline uint32_t pqvp_block_sleep(pqvp_block* block, uint32_t offset, uint32_t mask,
                                        uint32_t value) {
  return block->wait ? block->wait(block, offset, mask, value, true)
                     : pqvp_block_poll(block, offset, mask, value);
}

/* For a core with AXI4-Streams: runs one job of the shell around it. */
static inline pqvp_status pqvp_block_run(pqvp_block* block, const pqvp_job* job) {
  pqvp_block_write(block, PQVP_REG(IRQ_ENABLE), PQVP_MASK(IRQ_ENABLE, DONE));
  pqvp_block_write(block, PQVP_REG(COMMAND), job->command);
  for (unsigned stream = 0; stream <= PQVP_INPUTS; ++stream) {
    const pqvp_buffer buffer = stream < PQVP_INPUTS ? job->in[stream] : job->out;
    pqvp_block_write(block, PQVP_STREAM_REG(stream, LENGTH), buffer.bytes);
    if (buffer.bytes != 0)
      pqvp_block_write(block, PQVP_STREAM_REG(stream, ADDRESS), buffer.address);
  }
  pqvp_block_write(block, PQVP_REG(CTRL), PQVP_MASK(CTRL, START));
  const uint32_t status = pqvp_block_sleep(block, PQVP_REG(STATUS), PQVP_MASK(STATUS, BUSY), 0);
  pqvp_block_write(block, PQVP_REG(STATUS), PQVP_MASK(STATUS, DONE));
  return (pqvp_status)PQVP_GET(STATUS, ERROR, status);
}

#ifdef __cplusplus
}
#endif

#endif
