/* What an accelerator offers, as plain data that its model, the host's driver and the firmware all
 * read. docs/reference/services.md gives each service's jobs. */
#ifndef PQVP_SERVICES_H
#define PQVP_SERVICES_H

#include <stdbool.h>
#include <stdint.h>

/* Small x large products. */
typedef struct {
  uint64_t rings;       /* a bit for each ring's id; 0 if it is not offered */
  uint32_t longest_sum; /* products that it can add up */
  uint8_t usual_ring;
  bool takes_addend;    /* if so, every job has one */
  bool large_top_first; /* the addend too */
  bool product_top_first;
} pqvp_product_service;

/* SHA-3 and SHAKE. A SHAKE's output can always be continued. */
typedef struct {
  uint8_t functions; /* a bit for each pqvp_hash_function; 0 if it is not offered */
  bool takes_parts;  /* it keeps its state between the parts of a message */
  bool permutes;     /* it applies Keccak-f[1600] to a state in memory */
} pqvp_hash_service;

enum { PQVP_ALL_HASH_FUNCTIONS = 0xF };

/* Of a Keccak state in memory: 25 lanes, each with its low byte first. */
enum { PQVP_STATE_BYTES = 200 };

/* In place of an operation's number, for the job that gives its next output. */
enum { PQVP_NEXT_OUTPUT = 0xFF };

/* A scheme's whole operations. */
typedef struct {
  uint64_t schemes; /* a bit for each scheme's id; 0 if it is not offered */
  uint8_t usual_scheme;
  char driver[15]; /* what turns an operation into jobs; empty for the plain ones */
} pqvp_scheme_service;

typedef struct {
  pqvp_product_service product;
  pqvp_hash_service hash;
  pqvp_scheme_service scheme;
} pqvp_services;

static inline uint64_t pqvp_bit(unsigned id) { return UINT64_C(1) << id; }

#endif
