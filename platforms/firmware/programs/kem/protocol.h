/* What kem.elf and the host's `kem` workload share. Every field is laid out alike on both. */
#ifndef PQVP_KEM_PROTOCOL_H
#define PQVP_KEM_PROTOCOL_H

#include <stdint.h>

/* Semihosting operations, with what their argument is the address of. */
enum {
  PQVP_KEM_CALL_SETUP = 0x100, /* pqvp_kem_setup, which the host fills */
  PQVP_KEM_CALL_NEXT,  /* pqvp_kem_buffers. The host fills them, and gives a pqvp_kem_operation */
  PQVP_KEM_CALL_BEGIN, /* nothing. The operation's cycles count from here */
  PQVP_KEM_CALL_END,   /* pqvp_kem_outcome */
  PQVP_KEM_CALL_FAILED /* pqvp_kem_failure */
};

typedef enum {
  PQVP_KEM_KEYGEN,
  PQVP_KEM_ENCAPS,
  PQVP_KEM_DECAPS,
  PQVP_KEM_PKE_KEYGEN, /* these three are Scloud+'s alone, with the message in `ss` */
  PQVP_KEM_PKE_ENCRYPT,
  PQVP_KEM_PKE_DECRYPT,
  PQVP_KEM_NO_OPERATION
} pqvp_kem_operation;

/* Bytes of the random pool, and of each other buffer. */
enum { PQVP_KEM_POOL_BYTES = 128 << 10, PQVP_KEM_BUFFER_BYTES = 32 << 10 };

typedef struct {
  uint32_t used; /* 0 if there is none to use */
  uint32_t base;
  uint32_t irq; /* 0 to poll */
} pqvp_kem_device;

typedef struct {
  uint32_t scheme;        /* for pqvp_kem_at */
  pqvp_kem_device device; /* a multiplier, or a core that does a whole KEM */
  uint32_t longest_sum;
  pqvp_kem_device keccak;
} pqvp_kem_setup;

/* Addresses. */
typedef struct {
  uint32_t random, pk, sk, ct, ss;
} pqvp_kem_buffers;

typedef struct {
  uint32_t status;     /* a pqvp_kem_status */
  pqvp_kem_buffers at; /* where the outputs are, which a core may have put side by side */
} pqvp_kem_outcome;

typedef struct {
  uint32_t design; /* of the accelerator; 0 if it could not be opened */
  uint32_t status; /* a pqvp_status */
} pqvp_kem_failure;

#endif
