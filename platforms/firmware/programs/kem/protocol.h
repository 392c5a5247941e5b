/* What the program `kem` and the host's workload share. Every field is laid out alike on both. */
#ifndef PQVP_KEM_PROTOCOL_H
#define PQVP_KEM_PROTOCOL_H

#include "models/accelerators/services.h"
#include "platforms/firmware/programs/backends/scheme_driver.h"
#include "platforms/firmware/programs/blocks.h"

/* Semihosting operations, with what their argument is the address of. */
enum {
  PQVP_KEM_CALL_SETUP = 0x100, /* pqvp_kem_setup, which the host fills */
  PQVP_KEM_CALL_NEXT,   /* pqvp_field_buffers. The host fills all in, and gives an operation */
  PQVP_KEM_CALL_BEGIN,  /* nothing. The operation's cycles count from here */
  PQVP_KEM_CALL_END,    /* pqvp_kem_outcome */
  PQVP_KEM_CALL_FAILED, /* pqvp_kem_failure */
  PQVP_KEM_CALL_BLOCKS  /* pqvp_kem_blocks, which the host fills and later reads */
};

enum { PQVP_NO_OPERATION = PQVP_OPERATIONS };

typedef struct {
  uint32_t places; /* of its queue that may be used; 0 if there is no device */
  uint32_t base;
  uint32_t irq; /* 0 to poll */
} pqvp_kem_device;

typedef struct {
  pqvp_product_service product;  /* that of `device`, if it is to multiply */
  uint32_t scheme, array, place; /* for pqvp_scheme_in */
  int32_t driver; /* in pqvp_scheme_drivers, if `device` is to run whole operations; or -1 */
  pqvp_kem_device device;
  pqvp_kem_device hasher;
  uint32_t stack;                /* its top */
  uint32_t products;             /* pqvp_products_bytes, if `device` is to multiply */
  uint32_t bounce, bounce_bytes; /* as pqvp_job_bounce */
  uint32_t cache_line;
  uint32_t joined; /* the room for pqvp_join_parts, if the hasher needs that */
} pqvp_kem_setup;

/* Users' blocks, in the place of the setup's `device` and `hasher`. */
typedef struct {
  pqvp_block_place at[2];
  uint32_t is_whole; /* if not, the first multiplies */
  uint32_t scratch[2];
  uint32_t jobs[2]; /* that each has done */
} pqvp_kem_blocks;

typedef struct {
  uint32_t refused;      /* as a scheme's `run` gives it */
  pqvp_field_buffers at; /* where the outputs are, which a core may have put side by side */
} pqvp_kem_outcome;

typedef struct {
  uint32_t on_hasher;
  uint32_t status; /* a pqvp_status */
} pqvp_kem_failure;

#endif
