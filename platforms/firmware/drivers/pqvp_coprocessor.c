#include "pqvp_coprocessor.h"

enum { JOB_PROGRAM, JOB_WRITE, JOB_RUN, JOB_READ };
enum { WORD_SHIFT = 16, WORD_MAX = 0xFFF };

/* An address too large for its field must not wrap round into the RAM. */
static uint32_t addressed(uint32_t kind, uint32_t word) {
  return kind | (word < WORD_MAX ? word : WORD_MAX) << WORD_SHIFT;
}

pqvp_job pqvp_coprocessor_program_job(pqvp_buffer program) {
  return (pqvp_job){.command = JOB_PROGRAM, .in = {program}};
}

pqvp_job pqvp_coprocessor_write_job(uint32_t word, pqvp_buffer from) {
  return (pqvp_job){.command = addressed(JOB_WRITE, word), .in = {from}};
}

pqvp_job pqvp_coprocessor_run_job(void) { return (pqvp_job){.command = JOB_RUN}; }

pqvp_job pqvp_coprocessor_read_job(uint32_t word, pqvp_buffer to) {
  return (pqvp_job){.command = addressed(JOB_READ, word), .out = to};
}

static pqvp_buffer buffer_of(const pqvp_coprocessor_area* area,
                             const pqvp_coprocessor_addresses* at) {
  const uint32_t addresses[] = {at->random, at->pk, at->sk, at->ct, at->ss};
  return (pqvp_buffer){addresses[area->operand], area->bytes};
}

unsigned pqvp_coprocessor_jobs(pqvp_job jobs[PQVP_COPROCESSOR_JOBS],
                               const pqvp_coprocessor_program* program,
                               const pqvp_coprocessor_addresses* at) {
  if (!program || !at || program->inputs + program->outputs > PQVP_COPROCESSOR_AREAS) return 0;
  const pqvp_coprocessor_area* area = program->areas;
  unsigned count = 0;
  jobs[count++] = pqvp_coprocessor_program_job((pqvp_buffer){at->program, program->bytes});
  for (unsigned i = 0; i < program->inputs; ++i, ++area) {
    jobs[count++] = pqvp_coprocessor_write_job(area->word, buffer_of(area, at));
  }
  jobs[count++] = pqvp_coprocessor_run_job();
  for (unsigned i = 0; i < program->outputs; ++i, ++area) {
    jobs[count++] = pqvp_coprocessor_read_job(area->word, buffer_of(area, at));
  }
  return count;
}

pqvp_status pqvp_coprocessor_run(pqvp_accelerator* device, const pqvp_coprocessor_program* program,
                                 const pqvp_coprocessor_addresses* at) {
  pqvp_job jobs[PQVP_COPROCESSOR_JOBS];
  const unsigned count = pqvp_coprocessor_jobs(jobs, program, at);
  pqvp_status status = count == 0 ? PQVP_BAD_ARGUMENT : PQVP_OK;
  for (unsigned i = 0; i < count && status == PQVP_OK; ++i) status = pqvp_run(device, &jobs[i]);
  return status;
}
