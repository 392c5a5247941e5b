#include "scheme_driver.h"

#include "models/accelerators/services.h"

static const void* prepare(pqvp_accelerator* device, const pqvp_scheme* scheme, unsigned operation,
                           const void* held) {
  (void)device, (void)operation, (void)held;
  return scheme;
}

/* The first job takes all inputs and gives the first output. Each further output has a job. */
static void operate(pqvp_accelerator* device, const void* prepared, unsigned operation,
                    pqvp_field_buffers* at) {
  PQVP_ENTER(PQVP_DRIVER);
  const pqvp_scheme* const scheme = prepared;
  const pqvp_operation* const does = &scheme->kind->operations[operation];
  pqvp_job job = {.command = (uint32_t)scheme->id << 8 | operation};
  for (unsigned field = 0, stream = 0; field < PQVP_FIELDS; ++field) {
    if (does->inputs >> field & 1)
      job.in[stream++] = (pqvp_buffer){at->address[field], at->bytes[field]};
  }
  for (unsigned field = 0; field < PQVP_FIELDS; ++field) {
    if (!(does->outputs >> field & 1)) continue;
    job.out = (pqvp_buffer){at->address[field], scheme->bytes[field]};
    pqvp_job_run(device, &job);
    job = (pqvp_job){.command = job.command | PQVP_NEXT_OUTPUT};
  }
  PQVP_LEAVE();
}

static const pqvp_scheme_driver plain = {"", prepare, operate};

/* The build lists the designs' folders that have a driver. */
#define PQVP_DRIVER_OF(folder) extern const pqvp_scheme_driver pqvp_##folder##_driver;
#include "scheme_drivers.inc"
#undef PQVP_DRIVER_OF
#define PQVP_DRIVER_OF(folder) &pqvp_##folder##_driver,

const pqvp_scheme_driver* const pqvp_scheme_drivers[] = {&plain,
#include "scheme_drivers.inc"
                                                         NULL};
