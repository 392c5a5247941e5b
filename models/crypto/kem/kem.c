#include "models/crypto/kem/kem.h"

#include "models/crypto/kem/families.h"
#include "models/crypto/scloud/scloud.h"
#include "models/crypto/text.h"
#include "models/crypto/words.h"

#define FAMILY(sets) {#sets, sets, sizeof(sets) / sizeof *(sets)}

static const struct {
  const char* name;
  const pqvp_kem* sets;
  size_t count;
} families[] = {
    FAMILY(pqvp_saber_kems),  FAMILY(pqvp_kyber_kems),   FAMILY(pqvp_ntru_kems),
    FAMILY(pqvp_sntrup_kems), FAMILY(pqvp_ntrulpr_kems), FAMILY(pqvp_brlwe_kems),
    FAMILY(pqvp_scloud_kems),
};

enum { FAMILIES = sizeof families / sizeof *families };

/* It folds to a constant, so firmware that calls it need not hold every family. */
size_t pqvp_kem_count(void) {
  size_t count = 0;
  PQVP_UNROLL(16)
  for (size_t i = 0; i < FAMILIES; ++i) count += families[i].count;
  return count;
}

/* Turns an index into a place in the family that it gives. */
static size_t family_of(size_t* index) {
  size_t i = 0;
  while (i < FAMILIES && *index >= families[i].count) *index -= families[i++].count;
  return i;
}

const pqvp_kem* pqvp_kem_at(size_t index) {
  const size_t family = family_of(&index);
  return family < FAMILIES ? &families[family].sets[index] : NULL;
}

const char* pqvp_kem_array(size_t index, size_t* place) {
  *place = index;
  const size_t family = family_of(place);
  return family < FAMILIES ? families[family].name : NULL;
}

const pqvp_kem* pqvp_kem_by_name(const char* name) {
  const size_t count = pqvp_kem_count();
  for (size_t i = 0; i < count; ++i) {
    if (pqvp_same_text(pqvp_kem_at(i)->name, name)) return pqvp_kem_at(i);
  }
  return NULL;
}
