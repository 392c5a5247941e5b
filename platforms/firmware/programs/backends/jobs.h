/* How the back ends run jobs, with the time that they wait marked as such.
 *
 * A scheme runs up to thousands of short jobs, so these functions reach the registers directly and
 * check no argument. The device's io must be pqvp_polled_io's, with any `wait_for_interrupt`. */
#ifndef PQVP_BACKENDS_JOBS_H
#define PQVP_BACKENDS_JOBS_H

#include "models/crypto/activity.h"
#include "platforms/firmware/drivers/pqvp_accelerator.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The device whose waits count as those for a hash, or NULL. */
extern const pqvp_accelerator* pqvp_job_hasher;

/* Empty if DMA is coherent. Else whole cache lines, as long as any job's output: one that shares a
 * line with other data goes there first. */
extern pqvp_buffer pqvp_job_bounce;

static inline void* pqvp_job_bytes_at(uint32_t bus_address) {
  return (void*)(uintptr_t)bus_address;  // NOLINT(performance-no-int-to-ptr)
}

/* The program defines this, since a scheme has no way to hear of a job that failed. */
__attribute__((noreturn)) void pqvp_job_failed(const pqvp_accelerator* device, pqvp_status status);

/* For pqvp_open, in a program that keeps interrupts off and runs one job at a time. The CPU sleeps
 * until the line rises, and takes no trap. `hashes` says which kind of waiting that counts as. */
pqvp_io pqvp_sleeping_io(uint32_t base, unsigned irq, bool hashes);

/* The steps of such a sleep. All devices share one open claim at the interrupt controller. */
void pqvp_job_attach(unsigned irq);
void pqvp_job_complete_claim(void);
void pqvp_job_sleep_and_claim(void);

/* Where the device can read these constant bytes. */
pqvp_buffer pqvp_job_constant(pqvp_accelerator* device, const void* bytes, uint32_t count);

/* The device has a place for it. */
void pqvp_job_start(pqvp_accelerator* device, const pqvp_job* job);

/* Of the oldest job. If the device's io waits for an interrupt, it is for that function to mark its
 * waiting. */
void pqvp_job_finish(pqvp_accelerator* device);

static inline void pqvp_job_run(pqvp_accelerator* device, const pqvp_job* job) {
  pqvp_job_start(device, job);
  pqvp_job_finish(device);
}

/* The same for a job whose input the core may refuse. False if it ends with PQVP_ERROR_OPERAND. */
bool pqvp_job_try(pqvp_accelerator* device, const pqvp_job* job);

/* Runs a job or, if the device has a queue, puts it there. The CPU must leave its buffers alone
 * until pqvp_job_flush. */
static inline void pqvp_job_add(pqvp_accelerator* device, const pqvp_job* job) {
  pqvp_job_start(device, job);
  if (device->running + 1 < device->places) {
    ++device->running;
  } else {
    pqvp_job_finish(device);
  }
}

static inline void pqvp_job_flush(pqvp_accelerator* device) {
  for (; device->running != 0; --device->running) pqvp_job_finish(device);
}

#ifdef __cplusplus
}
#endif

#endif
