#include "platforms/firmware/programs/backends/scheme_driver.h"

#include "models/accelerators/ntt/commands.h"

static const void* prepare(pqvp_accelerator* device, const pqvp_scheme* scheme, unsigned operation,
                           const void* held) {
  (void)device, (void)operation, (void)held;
  return scheme;
}

static unsigned operate(pqvp_accelerator* device, const void* prepared, unsigned operation,
                        pqvp_field_buffers* at) {
  const pqvp_scheme* const scheme = prepared;
  const uint32_t command = pqvp_ntt_command(scheme->id, operation);
  return pqvp_plain_jobs(device, scheme, operation, at, command, command | PQVP_NTT_SECOND_OUTPUT);
}

const pqvp_scheme_driver pqvp_ntt_driver = {"ntt", prepare, operate};
