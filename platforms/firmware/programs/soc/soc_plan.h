/* What the `soc` firmware and the host that feeds it agree on. */
#ifndef PQVP_SOC_PLAN_H
#define PQVP_SOC_PLAN_H

#include "platforms/firmware/drivers/pqvp_accelerator.h"

enum { PQVP_SOC_DEVICES = 32, PQVP_SOC_JOBS = 6, PQVP_SOC_ARENA_BYTES = 1 << 20 };

/* Semihosting operations. */
enum {
  /* The host fills in the plan at this address, and gives the number of devices. */
  PQVP_SOC_PLAN = 0x100,
  /* The device with this index is idle. The host checks its last request's outputs, if any, and
   * gives 1 once it has put new inputs in the same buffers, or 0 if there is no more to do. */
  PQVP_SOC_NEXT,
  /* The argument is the device's index, times 256, plus the driver's status. */
  PQVP_SOC_FAILED
};

/* A request is these jobs in turn. Only the first request has the first `setup_jobs`. */
typedef struct {
  uint32_t base;
  uint32_t irq;
  uint32_t setup_jobs;
  uint32_t job_count;
  pqvp_job jobs[PQVP_SOC_JOBS];
} pqvp_soc_device;

#endif
