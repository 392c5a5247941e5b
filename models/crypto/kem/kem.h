/* The schemes, behind one interface. This code is for modelling, not for protecting data. */
#ifndef PQVP_CRYPTO_KEM_KEM_H
#define PQVP_CRYPTO_KEM_KEM_H

#include "models/crypto/hash/sha3.h"
#include "models/crypto/ring.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The lengths and the order of the calls are those of the scheme's known answers. */
typedef struct {
  void* context;
  void (*draw)(void* context, uint8_t* out, size_t bytes);
} pqvp_random_source;

typedef struct {
  void* context;
  /* sum = small[0] * large[0] + ... + small[terms - 1] * large[terms - 1], with operands and result
   * as for pqvp_ring_multiply. `sum` overlaps no operand. NULL: the scheme's own fast software. */
  void (*multiply)(void* context, const pqvp_ring* ring, uint16_t* sum, const int8_t* const* small,
                   const uint16_t* const* large, size_t terms);
} pqvp_product_backend;

typedef struct {
  void* context;
  /* As pqvp_hash, except that `out` and `in` do not overlap. NULL: software. */
  void (*hash)(void* context, pqvp_hash_function function, uint8_t* out, size_t out_bytes,
               const uint8_t* in, size_t in_bytes);
  /* More of the last SHAKE, whose output so far must be whole blocks. */
  void (*squeeze)(void* context, uint8_t* out, size_t out_bytes);
  /* `hash` of a message in two parts, of which the first is whole 8-byte words and not empty. NULL:
   * software hashes such messages. */
  void (*hash_both)(void* context, pqvp_hash_function function, uint8_t* out, size_t out_bytes,
                    const uint8_t* first, size_t first_bytes, const uint8_t* rest,
                    size_t rest_bytes);
} pqvp_hash_backend;

typedef struct {
  pqvp_random_source random;
  pqvp_product_backend product;
  pqvp_hash_backend hash;
  unsigned* rounds; /* where a scheme's `run` notes how many a signature took; may be NULL */
} pqvp_backends;

typedef enum {
  PQVP_KEM_OK,
  PQVP_KEM_BAD_PUBLIC_KEY, /* it fails the scheme's input check */
  PQVP_KEM_BAD_SECRET_KEY
} pqvp_kem_status;

typedef enum {
  PQVP_FAMILY_SABER,
  PQVP_FAMILY_KYBER,
  PQVP_FAMILY_MLKEM,
  PQVP_FAMILY_NTRU,
  PQVP_FAMILY_SNTRUP,
  PQVP_FAMILY_NTRULPR,
  PQVP_FAMILY_BRLWE,
  PQVP_FAMILY_SCLOUD
} pqvp_kem_family;

typedef struct pqvp_kem pqvp_kem;

/* Each takes a KEM's `parameters`. A message is as long as a shared secret. */
typedef struct {
  void (*keygen)(const void* parameters, uint8_t* pk, uint8_t* sk, const uint8_t* seed);
  void (*encrypt)(const void* parameters, uint8_t* ct, const uint8_t* pk, const uint8_t* message,
                  const uint8_t* seed);
  void (*decrypt)(const void* parameters, uint8_t* message, const uint8_t* sk, const uint8_t* ct);
} pqvp_pke;

struct pqvp_kem {
  const char* name; /* also that of its ring, if it has one */
  pqvp_kem_family family;
  uint32_t pk_bytes, sk_bytes, ct_bytes, ss_bytes;
  const void* parameters; /* the family's own */
  /* Buffers may have any alignment. All working storage is on the stack. */
  pqvp_kem_status (*keygen)(const pqvp_kem* kem, const pqvp_backends* with, uint8_t* pk,
                            uint8_t* sk);
  pqvp_kem_status (*encaps)(const pqvp_kem* kem, const pqvp_backends* with, uint8_t* ct,
                            uint8_t* ss, const uint8_t* pk);
  pqvp_kem_status (*decaps)(const pqvp_kem* kem, const pqvp_backends* with, uint8_t* ss,
                            const uint8_t* ct, const uint8_t* sk);
  const pqvp_pke* pke; /* NULL unless the encryption inside it is offered too */
};

size_t pqvp_kem_count(void);
const pqvp_kem* pqvp_kem_at(size_t index);
/* The name of the array that holds it, and its place there. */
const char* pqvp_kem_array(size_t index, size_t* place);
/* NULL if there is no such scheme. */
const pqvp_kem* pqvp_kem_by_name(const char* name);

#ifdef __cplusplus
}
#endif

#endif
