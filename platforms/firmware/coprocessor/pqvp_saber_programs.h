/* Saber's programs for the coprocessor, assembled by the build from the sources beside this file.
 */
#ifndef PQVP_SABER_PROGRAMS_H
#define PQVP_SABER_PROGRAMS_H

#include "models/crypto/ring.h"
#include "platforms/firmware/drivers/pqvp_coprocessor.h"
#include "pqvp_firesaber_decaps.h"
#include "pqvp_firesaber_encaps.h"
#include "pqvp_firesaber_keygen.h"
#include "pqvp_lightsaber_decaps.h"
#include "pqvp_lightsaber_encaps.h"
#include "pqvp_lightsaber_keygen.h"
#include "pqvp_saber_decaps.h"
#include "pqvp_saber_encaps.h"
#include "pqvp_saber_keygen.h"

/* clang-format off */
#define PQVP_AREA(program, name) \
  {PQVP_COPROCESSOR_##name, program##_##name, 8 * program##_##name##_WORDS}

#define PQVP_SABER_PROGRAMS(set, SET)                                                              \
  {{set##_keygen, sizeof set##_keygen, 1, 2,                                                       \
    {PQVP_AREA(SET##_KEYGEN, RANDOM), PQVP_AREA(SET##_KEYGEN, PK), PQVP_AREA(SET##_KEYGEN, SK)}},  \
   {set##_encaps, sizeof set##_encaps, 2, 2,                                                       \
    {PQVP_AREA(SET##_ENCAPS, RANDOM), PQVP_AREA(SET##_ENCAPS, PK), PQVP_AREA(SET##_ENCAPS, CT),    \
     PQVP_AREA(SET##_ENCAPS, SS)}},                                                                \
   {set##_decaps, sizeof set##_decaps, 2, 1,                                                       \
    {PQVP_AREA(SET##_DECAPS, SK), PQVP_AREA(SET##_DECAPS, CT), PQVP_AREA(SET##_DECAPS, SS)}}}
/* clang-format on */

typedef enum {
  PQVP_SABER_KEYGEN_PROGRAM,
  PQVP_SABER_ENCAPS_PROGRAM,
  PQVP_SABER_DECAPS_PROGRAM
} pqvp_saber_operation;

/* NULL unless `scheme` is lightsaber, saber or firesaber. */
static inline const pqvp_coprocessor_program* pqvp_saber_program(const char* scheme,
                                                                 pqvp_saber_operation operation) {
  /* In the order of the rings' ids, which begin at 1. */
  static const pqvp_coprocessor_program programs[3][3] = {
      PQVP_SABER_PROGRAMS(pqvp_lightsaber, PQVP_LIGHTSABER),
      PQVP_SABER_PROGRAMS(pqvp_saber, PQVP_SABER),
      PQVP_SABER_PROGRAMS(pqvp_firesaber, PQVP_FIRESABER)};
  const pqvp_ring* ring = pqvp_ring_by_name(scheme);
  if (ring && ring->id <= 3) return &programs[ring->id - 1][operation];
  return NULL; /* NOLINT(modernize-use-nullptr): this header is also C */
}

#undef PQVP_SABER_PROGRAMS
#undef PQVP_AREA

#endif
