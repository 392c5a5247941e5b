/* The NTT coprocessor's commands for a scheme's operations, for its model and its driver. */
#ifndef PQVP_NTT_COMMANDS_H
#define PQVP_NTT_COMMANDS_H

#include <stdint.h>

/* Added to an operation's command, for the job that gives its second output. */
enum { PQVP_NTT_SECOND_OUTPUT = 0x80 };

/* Bit 16 tells it from a product's. */
static inline uint32_t pqvp_ntt_command(uint32_t scheme, uint32_t operation) {
  return 1U << 16 | scheme << 8 | operation;
}

#endif
