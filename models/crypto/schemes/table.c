#include "models/crypto/schemes/table.h"

#include "models/crypto/mldsa/message.h"
#include "models/crypto/mldsa/mldsa.h"

enum { RANDOM = 1, PK = 1 << PQVP_PK, SK = 1 << PQVP_SK, CT = 1 << PQVP_CT, SS = 1 << PQVP_SS };
enum {
  MESSAGE = 1 << PQVP_MESSAGE,
  MU = 1 << PQVP_MU,
  SIGNATURE = 1 << PQVP_SIGNATURE,
  VALID = 1 << PQVP_VALID,
  FUNCTION = 1 << PQVP_FUNCTION,
  DIGEST = 1 << PQVP_DIGEST
};

_Static_assert(1 << PQVP_KEM_BAD_PUBLIC_KEY == PK && 1 << PQVP_KEM_BAD_SECRET_KEY == SK,
               "a KEM's status is the field that it refuses");

static unsigned run_kem(const void* code, unsigned operation, const pqvp_backends* with,
                        const pqvp_fields* fields) {
  const pqvp_kem* const kem = code;
  const uint8_t* const random = fields->data[PQVP_RANDOM];
  uint8_t* const pk = fields->data[PQVP_PK];
  uint8_t* const sk = fields->data[PQVP_SK];
  uint8_t* const ct = fields->data[PQVP_CT];
  uint8_t* const ss = fields->data[PQVP_SS];
  switch (operation) {
    case PQVP_KEYGEN:
      return kem->keygen(kem, with, pk, sk);
    case PQVP_ENCAPS:
      return kem->encaps(kem, with, ct, ss, pk);
    case PQVP_DECAPS:
      return kem->decaps(kem, with, ss, ct, sk);
    case PQVP_PKE_KEYGEN:
      kem->pke->keygen(kem->parameters, pk, sk, random);
      break;
    case PQVP_PKE_ENCRYPT:
      kem->pke->encrypt(kem->parameters, ct, pk, random, random + kem->ss_bytes);
      break;
    default:
      kem->pke->decrypt(kem->parameters, ss, sk, ct);
  }
  return 0;
}

const pqvp_scheme_kind pqvp_kems = {.name = "kem",
                                    .usual = "saber",
                                    .fields = {"random", "pk", "sk", "ct", "ss"},
                                    .operations = {{"keygen", RANDOM, PK | SK},
                                                   {"encaps", RANDOM | PK, CT | SS, true},
                                                   {"decaps", SK | CT, SS, true},
                                                   {"pke_keygen", RANDOM, PK | SK},
                                                   {"pke_encrypt", RANDOM | PK, CT, true},
                                                   {"pke_decrypt", SK | CT, SS, true}},
                                    .plain = PQVP_DECAPS + 1,
                                    .sent = PQVP_CT,
                                    .run = run_kem};

static unsigned run_signature(const void* code, unsigned operation, const pqvp_backends* with,
                              const pqvp_fields* fields) {
  const pqvp_mldsa* const set = code;
  uint8_t* const* const of = fields->data;
  const bool is_mu = operation == PQVP_SIGN_MU || operation == PQVP_VERIFY_MU;
  const unsigned given = is_mu ? PQVP_MU : PQVP_MESSAGE;
  const pqvp_mldsa_message message = {of[given], fields->bytes[given], is_mu};
  if (operation == PQVP_KEYGEN) {
    set->code->keygen(set, with, of[PQVP_PK], of[PQVP_SK]);
  } else if (operation == PQVP_SIGN || operation == PQVP_SIGN_MU) {
    const unsigned rounds = set->code->sign(set, with, of[PQVP_SIGNATURE], of[PQVP_SK], message);
    if (with->rounds != NULL) *with->rounds = rounds;
    if (rounds == 0) return PQVP_SK;
  } else if (operation == PQVP_PREHASH) {
    set->code->prehash(with, *of[PQVP_FUNCTION], of[PQVP_DIGEST], message.bytes, message.count);
  } else {
    *of[PQVP_VALID] = set->code->verify(set, with, of[PQVP_PK], message, of[PQVP_SIGNATURE]);
  }
  return 0;
}

const pqvp_scheme_kind pqvp_signatures = {
    .name = "signature",
    .usual = "mldsa65",
    .fields = {"random", "pk", "sk", "message", "mu", "signature", "valid", "function", "digest"},
    .operations = {{"keygen", RANDOM, PK | SK},
                   {"sign", RANDOM | SK | MESSAGE, SIGNATURE, true},
                   {"verify", PK | MESSAGE | SIGNATURE, VALID, true},
                   {"sign_mu", RANDOM | SK | MU, SIGNATURE},
                   {"verify_mu", PK | MU | SIGNATURE, VALID, true},
                   {"prehash", MESSAGE | FUNCTION, DIGEST, .stays_on_cpu = true}},
    .plain = PQVP_VERIFY_MU + 1,
    .sent = PQVP_SIGNATURE,
    .run = run_signature};

static const pqvp_scheme families[] = {
    [PQVP_FAMILY_SABER] = {.uses_sha3 = true},
    [PQVP_FAMILY_KYBER] = {.uses_sha3 = true},
    [PQVP_FAMILY_MLKEM] = {.uses_sha3 = true,
                           .aliases = {NULL, "ek", "dk", "c", "k"},
                           .draws = {{"d", PQVP_KEYGEN, 32},
                                     {"z", PQVP_KEYGEN, 32},
                                     {"m", PQVP_ENCAPS, 32}}},
    [PQVP_FAMILY_NTRU] = {.uses_sha3 = true},
    [PQVP_FAMILY_BRLWE] = {.may_fail = true},
    [PQVP_FAMILY_SCLOUD] = {
        .uses_sha3 = true,
        .is_slow = true,
        .draws = {{"alpha", PQVP_KEYGEN, 32}, {"z", PQVP_KEYGEN, 32}, {"msg", PQVP_ENCAPS}}}};

static void multiply(void* context, const pqvp_ring* ring, uint16_t* sum,
                     const int8_t* const* small, const uint16_t* const* large, size_t terms) {
  (void)context;
  for (size_t t = 0; t < terms; ++t) pqvp_ring_multiply(ring, sum, small[t], large[t], t != 0);
}

pqvp_product_backend pqvp_ring_products(void) { return (pqvp_product_backend){NULL, multiply}; }

size_t pqvp_scheme_count(void) {
  return pqvp_kem_count() + sizeof pqvp_mldsa_sets / sizeof *pqvp_mldsa_sets;
}

pqvp_scheme pqvp_scheme_at(size_t id) {
  if (id < pqvp_kem_count()) return pqvp_scheme_in(pqvp_kem_at(id), 0, id);
  return pqvp_scheme_in(pqvp_mldsa_sets, id - pqvp_kem_count(), id);
}

const char* pqvp_scheme_array(size_t id, size_t* place) {
  if (id < pqvp_kem_count()) return pqvp_kem_array(id, place);
  *place = id - pqvp_kem_count();
  return "pqvp_mldsa_sets";
}

static pqvp_scheme signature_scheme(const pqvp_mldsa* set, size_t id) {
  return (pqvp_scheme){.code = set,
                       .name = set->name,
                       .kind = &pqvp_signatures,
                       .id = (uint8_t)id,
                       .operations = PQVP_PREHASH + 1,
                       .bytes = {[PQVP_PK] = set->pk_bytes,
                                 [PQVP_SK] = set->sk_bytes,
                                 [PQVP_MU] = PQVP_MLDSA_MU_BYTES,
                                 [PQVP_SIGNATURE] = set->signature_bytes,
                                 [PQVP_VALID] = 1,
                                 [PQVP_FUNCTION] = 1,
                                 [PQVP_DIGEST] = PQVP_LONGEST_DIGEST},
                       .uses_sha3 = true,
                       .expected_rounds = set->expected_rounds,
                       .draws = {{"xi", PQVP_KEYGEN, PQVP_MLDSA_SEED_BYTES},
                                 {"rnd", PQVP_SIGN, PQVP_MLDSA_SEED_BYTES},
                                 {"rnd", PQVP_SIGN_MU, PQVP_MLDSA_SEED_BYTES}}};
}

pqvp_scheme pqvp_scheme_in(const void* array, size_t place, size_t id) {
  if (id >= pqvp_kem_count()) return signature_scheme((const pqvp_mldsa*)array + place, id);
  const pqvp_kem* const kem = (const pqvp_kem*)array + place;
  pqvp_scheme scheme = families[kem->family];
  scheme.code = kem;
  scheme.name = kem->name;
  scheme.kind = &pqvp_kems;
  scheme.id = (uint8_t)id;
  scheme.operations = (kem->pke != NULL ? PQVP_PKE_DECRYPT : PQVP_DECAPS) + 1;
  scheme.bytes[PQVP_PK] = kem->pk_bytes;
  scheme.bytes[PQVP_SK] = kem->sk_bytes;
  scheme.bytes[PQVP_CT] = kem->ct_bytes;
  scheme.bytes[PQVP_SS] = kem->ss_bytes;
  scheme.ring = pqvp_ring_by_name(kem->name);
  if (kem->family == PQVP_FAMILY_SCLOUD) scheme.draws[2].bytes = (uint8_t)kem->ss_bytes;
  return scheme;
}
