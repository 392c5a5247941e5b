/* Jobs for the Saber coprocessor, and whole KEM operations made of them. */
#ifndef PQVP_COPROCESSOR_H
#define PQVP_COPROCESSOR_H

#include "pqvp_accelerator.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The handle's `design`. */
enum { PQVP_COPROCESSOR = 7 };

/* Single jobs, to give to pqvp_start or pqvp_run. `word` is an address in the data RAM. */
pqvp_job pqvp_coprocessor_program_job(pqvp_buffer program);
pqvp_job pqvp_coprocessor_write_job(uint32_t word, pqvp_buffer from);
pqvp_job pqvp_coprocessor_run_job(void);
pqvp_job pqvp_coprocessor_read_job(uint32_t word, pqvp_buffer to);

typedef enum {
  PQVP_COPROCESSOR_RANDOM,
  PQVP_COPROCESSOR_PK,
  PQVP_COPROCESSOR_SK,
  PQVP_COPROCESSOR_CT,
  PQVP_COPROCESSOR_SS
} pqvp_coprocessor_operand;

/* Where a program has an operand in the data RAM. */
typedef struct {
  pqvp_coprocessor_operand operand;
  uint32_t word;
  uint32_t bytes;
} pqvp_coprocessor_area;

#define PQVP_COPROCESSOR_AREAS 4
#define PQVP_COPROCESSOR_JOBS (PQVP_COPROCESSOR_AREAS + 2)

/* A KEM operation. pqvp_saber_programs.h has Saber's. */
typedef struct {
  const uint64_t* words;
  uint32_t bytes;
  uint8_t inputs, outputs;
  pqvp_coprocessor_area areas[PQVP_COPROCESSOR_AREAS]; /* the inputs, then the outputs */
} pqvp_coprocessor_program;

/* Bus addresses. An operation uses only those of its own operands. */
typedef struct {
  uint32_t program; /* of the program's words: in firmware, (uintptr_t)program->words */
  uint32_t random;  /* 96 bytes for keygen and 32 for encaps, in the order of the scheme's draws */
  uint32_t pk, sk, ct, ss;
} pqvp_coprocessor_addresses;

/* The jobs of an operation, in order: load the program, write the inputs, run, and read the
 * outputs. Gives their number, or 0 if there is no program or it has too many areas. */
unsigned pqvp_coprocessor_jobs(pqvp_job jobs[PQVP_COPROCESSOR_JOBS],
                               const pqvp_coprocessor_program* program,
                               const pqvp_coprocessor_addresses* at);

/* Runs those jobs, up to the first that fails. Secrets stay in the data RAM until pqvp_zeroize. */
pqvp_status pqvp_coprocessor_run(pqvp_accelerator* device, const pqvp_coprocessor_program* program,
                                 const pqvp_coprocessor_addresses* at);

#ifdef __cplusplus
}
#endif

#endif
