/* The table of schemes: all that a workload, a driver or `pqvp kat` knows of one. */
#ifndef PQVP_CRYPTO_SCHEMES_TABLE_H
#define PQVP_CRYPTO_SCHEMES_TABLE_H

#include "models/crypto/kem/kem.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A field is a byte string that operations read or write. The first holds all that they draw. */
enum { PQVP_RANDOM = 0, PQVP_FIELDS = 9, PQVP_OPERATIONS = 6, PQVP_DRAWS = 3 };

typedef struct {
  const char* name;
  uint16_t inputs, outputs; /* a bit for each field */
  bool needs_last;          /* its inputs come from the operation before it in the table */
  bool stays_on_cpu;        /* no core runs it */
} pqvp_operation;

/* The field that an operation may refuse: its first input after the random one. 0 if it has none.
 */
static inline unsigned pqvp_key_of(const pqvp_operation* operation) {
  for (unsigned field = PQVP_RANDOM + 1; operation->inputs >> field != 0; ++field) {
    if (operation->inputs >> field & 1U) return field;
  }
  return 0;
}

typedef struct {
  uint8_t* data[PQVP_FIELDS];
  uint32_t bytes[PQVP_FIELDS]; /* of the inputs */
} pqvp_fields;

/* Gives 0, or else the field that has failed an input check. `code` is the scheme's. */
typedef unsigned (*pqvp_run_operation)(const void* code, unsigned operation,
                                       const pqvp_backends* with, const pqvp_fields* fields);

/* What the schemes of one kind share: the KEMs, for example. */
typedef struct {
  const char* name;                /* also that of their workload */
  const char* usual;               /* the scheme of a platform that suggests none */
  const char* fields[PQVP_FIELDS]; /* NULL after the last */
  pqvp_operation operations[PQVP_OPERATIONS];
  uint8_t plain; /* a core's plain jobs, and a file of jobs, have the first so many operations */
  uint8_t sent;  /* the field that travels, and so may be corrupted */
  pqvp_run_operation run;
} pqvp_scheme_kind;

/* A part of what an operation draws, where vector files give it a name. */
typedef struct {
  const char* name;
  uint8_t operation;
  uint8_t bytes;
} pqvp_draw;

typedef struct {
  const void* code; /* for the kind's `run` */
  const char* name;
  const pqvp_scheme_kind* kind;
  uint8_t id;                  /* its place in the table */
  uint8_t operations;          /* it has the first so many of its kind's */
  uint32_t bytes[PQVP_FIELDS]; /* 0 for a field of any length */
  const pqvp_ring* ring;       /* in which it can use the service `product`, or NULL */
  bool uses_sha3;              /* so it can use the service `hash` */
  bool may_fail;               /* honest inputs do not always give matching outputs */
  bool is_slow;                /* its software takes hundreds of millions of cycles */
  double expected_rounds;      /* of an operation that tries until it succeeds; else 0 */
  /* What vector files may call the fields, and what is drawn. NULL where they have no name. */
  const char* aliases[PQVP_FIELDS];
  pqvp_draw draws[PQVP_DRAWS];
} pqvp_scheme;

size_t pqvp_scheme_count(void);
pqvp_scheme pqvp_scheme_at(size_t id);

/* The same in two steps, for firmware that is to hold the code of only one family. The first gives
 * the symbol of an array and a place in it, and the second takes that array. */
const char* pqvp_scheme_array(size_t id, size_t* place);
pqvp_scheme pqvp_scheme_in(const void* array, size_t place, size_t id);

/* A back end that multiplies with pqvp_ring_multiply, and so not as a scheme's own software. */
pqvp_product_backend pqvp_ring_products(void);

/* The kind `kem`. Only Scloud+ has the last three operations, with the message in PQVP_SS. */
extern const pqvp_scheme_kind pqvp_kems;
enum { PQVP_PK = 1, PQVP_SK, PQVP_CT, PQVP_SS };
enum { PQVP_KEYGEN, PQVP_ENCAPS, PQVP_DECAPS, PQVP_PKE_KEYGEN, PQVP_PKE_ENCRYPT, PQVP_PKE_DECRYPT };

/* The kind `signature`, whose keys and first operation are as above. Signing and verifying take the
 * formatted message, M'. The pre-hash takes the message itself, and the byte that is its function's
 * place in pqvp_prehashes; its digest may be shorter than the field. */
extern const pqvp_scheme_kind pqvp_signatures;
enum { PQVP_MESSAGE = 3, PQVP_MU, PQVP_SIGNATURE, PQVP_VALID, PQVP_FUNCTION, PQVP_DIGEST };
enum { PQVP_SIGN = 1, PQVP_VERIFY, PQVP_SIGN_MU, PQVP_VERIFY_MU, PQVP_PREHASH };

#ifdef __cplusplus
}
#endif

#endif
