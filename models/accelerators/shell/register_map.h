/* Offsets and fields of the shell's registers, for C and C++, from the generated header. */
#ifndef PQVP_SHELL_REGISTER_MAP_H
#define PQVP_SHELL_REGISTER_MAP_H

#include <stddef.h>

#include "generated/pqvp_shell_registers.h"

/* PQVP_REG(STATUS) */
#define PQVP_REG(name) ((uint32_t)offsetof(pqvp_shell_t, name))

/* PQVP_STREAM_REG(2, LENGTH) */
#define PQVP_STREAM_REG(stream, name)                                       \
  (PQVP_REG(STREAM) + (uint32_t)((stream) * sizeof(pqvp_shell__STREAM_t)) + \
   (uint32_t)offsetof(pqvp_shell__STREAM_t, name))

/* PQVP_COUNTER_REG(5) */
#define PQVP_COUNTER_REG(index) (PQVP_REG(CORE_COUNTER) + 4 * (uint32_t)(index))

/* PQVP_MASK(STATUS, DONE) */
#define PQVP_MASK(reg, field) ((uint32_t)PQVP_SHELL__##reg##__##field##_bm)

/* A field's value out of a register's, and into its place. */
#define PQVP_GET(reg, field, word) \
  (((word) & PQVP_MASK(reg, field)) >> PQVP_SHELL__##reg##__##field##_bp)
#define PQVP_PUT(reg, field, value) \
  (((uint32_t)(value) << PQVP_SHELL__##reg##__##field##_bp) & PQVP_MASK(reg, field))

#endif
