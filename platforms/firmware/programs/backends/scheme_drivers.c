#include "scheme_driver.h"

#include "models/accelerators/services.h"

static const void* prepare(pqvp_accelerator* device, const pqvp_scheme* scheme, unsigned operation,
                           const void* held) {
  (void)device, (void)operation, (void)held;
  return scheme;
}

unsigned pqvp_plain_jobs(pqvp_accelerator* device, const pqvp_scheme* scheme, unsigned operation,
                         pqvp_field_buffers* at, uint32_t first_command, uint32_t next_command) {
  PQVP_ENTER(PQVP_DRIVER);
  const pqvp_operation* const does = &scheme->kind->operations[operation];
  pqvp_job job = {.command = first_command};
  for (unsigned field = 0, stream = 0; does->inputs >> field != 0; ++field) {
    if (does->inputs >> field & 1)
      job.in[stream++] = (pqvp_buffer){at->address[field], at->bytes[field]};
  }
  unsigned key = pqvp_key_of(does); /* until the core has taken it */
  for (unsigned field = 0; does->outputs >> field != 0; ++field) {
    if (!(does->outputs >> field & 1)) continue;
    job.out = (pqvp_buffer){at->address[field], scheme->bytes[field]};
    if (key == 0) {
      pqvp_job_run(device, &job);
    } else if (!pqvp_job_try(device, &job)) {
      break;
    }
    key = 0;
    job = (pqvp_job){.command = next_command};
  }
  PQVP_LEAVE();
  return key;
}

static unsigned operate(pqvp_accelerator* device, const void* prepared, unsigned operation,
                        pqvp_field_buffers* at) {
  const pqvp_scheme* const scheme = prepared;
  const uint32_t id = (uint32_t)scheme->id << 8;
  return pqvp_plain_jobs(device, scheme, operation, at, id | operation, id | PQVP_NEXT_OUTPUT);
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
