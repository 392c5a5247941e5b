#include "platforms/firmware/programs/backends/scheme_driver.h"

#include "pqvp_saber_programs.h"

static const void* load_program(pqvp_accelerator* device, const pqvp_scheme* scheme,
                                unsigned operation, const void* held) {
  const pqvp_coprocessor_program* const program =
      pqvp_saber_program(scheme->name, (pqvp_saber_operation)operation);
  if (program == held) return held;
  const pqvp_job job =
      pqvp_coprocessor_program_job(pqvp_job_constant(device, program->words, program->bytes));
  pqvp_job_run(device, &job);
  return program;
}

static unsigned operate(pqvp_accelerator* device, const void* program, unsigned operation,
                        pqvp_field_buffers* at) {
  (void)operation;
  PQVP_ENTER(PQVP_DRIVER);
  const uint32_t* const of = at->address;
  const pqvp_coprocessor_addresses addresses = {0,           of[PQVP_RANDOM], of[PQVP_PK],
                                                of[PQVP_SK], of[PQVP_CT],     of[PQVP_SS]};
  pqvp_job jobs[PQVP_COPROCESSOR_JOBS];
  const unsigned count = pqvp_coprocessor_jobs(jobs, program, &addresses);
  /* The first would load the program. */
  for (unsigned i = 1; i < count; ++i) pqvp_job_add(device, &jobs[i]);
  pqvp_job_flush(device);
  PQVP_LEAVE();
  return 0;
}

const pqvp_scheme_driver pqvp_coprocessor_driver = {"coprocessor", load_program, operate};
