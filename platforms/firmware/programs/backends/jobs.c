#include "jobs.h"

#include "pqvp_csr.h"
#include "pqvp_io.h"
#include "pqvp_keccak.h"
#include "pqvp_plic.h"

static unsigned held_source; /* 0 for none */

/* The line stays high until the driver has cleared DONE, so the claim is completed a job later. */
static void hold(void* source) {
  held_source = (uintptr_t)source;
  pqvp_plic_hold(held_source);
}

static void sleep_for_product(void* context) {
  (void)context;
  pqvp_plic_release(held_source);
  PQVP_ENTER(PQVP_WAITING);
  pqvp_wfi();
  PQVP_LEAVE();
  pqvp_plic_serve();
}

static void sleep_for_hash(void* context) {
  (void)context;
  pqvp_plic_release(held_source);
  PQVP_ENTER(PQVP_WAITING_FOR_HASH);
  pqvp_wfi();
  PQVP_LEAVE();
  pqvp_plic_serve();
}

pqvp_io pqvp_sleeping_io(uint32_t base, unsigned irq, bool hashes) {
  pqvp_io io = pqvp_polled_io(base);
  pqvp_plic_attach(irq, hold, (void*)(uintptr_t)irq);  // NOLINT(performance-no-int-to-ptr)
  io.wait_for_interrupt = hashes ? sleep_for_hash : sleep_for_product;
  return io;
}

void pqvp_job_start(pqvp_accelerator* device, const pqvp_job* job) {
  const pqvp_status status = pqvp_start(device, job);
  if (status != PQVP_OK) pqvp_job_failed(device, status);
}

void pqvp_job_finish(pqvp_accelerator* device) {
  pqvp_status status;
  if (device->io.wait_for_interrupt != NULL) {
    status = pqvp_wait(device);
  } else {
    if (device->design == PQVP_KECCAK) {  // NOLINT(bugprone-branch-clone): the marks differ
      PQVP_ENTER(PQVP_WAITING_FOR_HASH);
    } else {
      PQVP_ENTER(PQVP_WAITING);
    }
    status = pqvp_wait(device);
    PQVP_LEAVE();
  }
  if (status != PQVP_OK) pqvp_job_failed(device, status);
}
