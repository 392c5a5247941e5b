/* How the back ends run jobs, with the time that they wait marked as such.
 *
 * A scheme runs up to thousands of short jobs, so these functions reach the registers directly and
 * check no argument. The device's io must be pqvp_polled_io's, with any `wait_for_interrupt`. */
#ifndef PQVP_BACKENDS_JOBS_H
#define PQVP_BACKENDS_JOBS_H

#include "models/crypto/activity.h"
#include "pqvp_accelerator.h"

/* The program defines this, since a scheme has no way to hear of a job that failed. */
__attribute__((noreturn)) void pqvp_job_failed(const pqvp_accelerator* device, pqvp_status status);

/* For pqvp_open, in a program that keeps interrupts off and runs one job at a time. The CPU sleeps
 * until the line rises, and takes no trap. `hashes` says which kind of waiting that counts as. */
pqvp_io pqvp_sleeping_io(uint32_t base, unsigned irq, bool hashes);

/* The device is idle. */
void pqvp_job_start(pqvp_accelerator* device, const pqvp_job* job);

/* If the device's io waits for an interrupt, it is for that function to mark its waiting. */
void pqvp_job_finish(pqvp_accelerator* device);

static inline void pqvp_job_run(pqvp_accelerator* device, const pqvp_job* job) {
  pqvp_job_start(device, job);
  pqvp_job_finish(device);
}

#endif
