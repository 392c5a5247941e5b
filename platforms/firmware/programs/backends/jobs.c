#include "jobs.h"

#include <string.h>

#include "models/crypto/words.h"
#include "pqvp.h"

#define PLIC_CLAIM (PQVP_PLIC_BASE + 0x200004)

const pqvp_accelerator* pqvp_job_hasher;
pqvp_buffer pqvp_job_bounce;

/* Where the job in flight was asked to put its output, unless DMA is coherent. */
static pqvp_buffer wanted_output;

/* The line stays high until DONE has been cleared, so a claim is completed one wait later. */
static uint32_t claimed;

#define SLEEP_AS(activity)           \
  pqvp_write32(PLIC_CLAIM, claimed); \
  PQVP_ENTER(activity);              \
  pqvp_wfi();                        \
  PQVP_LEAVE();                      \
  claimed = pqvp_read32(PLIC_CLAIM)

static void sleep_for_product(void* context) {
  (void)context;
  SLEEP_AS(PQVP_WAITING);
}

static void sleep_for_hash(void* context) {
  (void)context;
  SLEEP_AS(PQVP_WAITING_FOR_HASH);
}

static void never_called(void* context) { (void)context; }

void pqvp_job_attach(unsigned irq) { pqvp_plic_attach(irq, never_called, NULL); }

void pqvp_job_complete_claim(void) {
  if (claimed != 0) pqvp_write32(PLIC_CLAIM, claimed);
  claimed = 0;
}

void pqvp_job_sleep_and_claim(void) {
  pqvp_wfi();
  claimed = pqvp_read32(PLIC_CLAIM);
}

pqvp_io pqvp_sleeping_io(uint32_t base, unsigned irq, bool hashes) {
  pqvp_io io = pqvp_polled_io(base);
  pqvp_job_attach(irq);
  io.wait_for_interrupt = hashes ? sleep_for_hash : sleep_for_product;
  return io;
}

pqvp_buffer pqvp_job_constant(pqvp_accelerator* device, const void* bytes, uint32_t count) {
  (void)device;
  return (pqvp_buffer){pqvp_bus_address(bytes), count};
}

PQVP_INLINE void update(uintptr_t address, uint32_t* held, uint32_t value) {
  if (*held == value) return;
  *held = value;
  pqvp_write32(address, value);
}

PQVP_INLINE void start(pqvp_accelerator* device, const pqvp_job* job) {
  const uintptr_t base = (uintptr_t)device->io.context;
  update(base + PQVP_REG(COMMAND), &device->programmed.command, job->command);
  PQVP_UNROLL(4)
  for (unsigned stream = 0; stream <= PQVP_INPUTS; ++stream) {
    const pqvp_buffer wanted = stream < PQVP_INPUTS ? job->in[stream] : job->out;
    pqvp_buffer* const held =
        stream < PQVP_INPUTS ? &device->programmed.in[stream] : &device->programmed.out;
    update(base + PQVP_STREAM_REG(stream, LENGTH), &held->bytes, wanted.bytes);
    if (wanted.bytes == 0) continue;
    update(base + PQVP_STREAM_REG(stream, ADDRESS), &held->address, wanted.address);
  }
  pqvp_write32(base + PQVP_REG(CTRL), PQVP_MASK(CTRL, START) | PQVP_MASK(CTRL, BEHIND));
}

/* Where the job in flight puts its output. */
static uint32_t landing(void) {
  const bool has_whole_lines =
      ((wanted_output.address | wanted_output.bytes) & (pqvp_cache_line - 1)) == 0;
  return has_whole_lines ? wanted_output.address : pqvp_job_bounce.address;
}

__attribute__((noinline)) static void start_past_cache(pqvp_accelerator* device,
                                                       const pqvp_job* job) {
  pqvp_job moved = *job;
  for (unsigned i = 0; i < PQVP_INPUTS; ++i) {
    pqvp_cache_clean(pqvp_job_bytes_at(job->in[i].address), job->in[i].bytes);
  }
  wanted_output = job->out;
  moved.out.address = landing();
  if (job->out.bytes > pqvp_job_bounce.bytes) pqvp_job_failed(device, PQVP_ERROR_LENGTH);
  /* It may be an input too, which is clean by now. */
  pqvp_cache_invalidate(pqvp_job_bytes_at(landing()), job->out.bytes);
  start(device, &moved);
}

/* The CPU has not touched the output's lines since they were invalidated. */
__attribute__((noinline)) static void take_output(void) {
  if (landing() != pqvp_job_bounce.address) return;
  memcpy(pqvp_job_bytes_at(wanted_output.address), pqvp_job_bytes_at(landing()),
         wanted_output.bytes);
}

void pqvp_job_start(pqvp_accelerator* device, const pqvp_job* job) {
  pqvp_job_bounce.bytes != 0 ? start_past_cache(device, job) : start(device, job);
}

PQVP_INLINE uint32_t status_when_done(uintptr_t address) {
  for (;;) {
    const uint32_t status = pqvp_read32(address);
    if (PQVP_GET(STATUS, DONE, status)) return status;
  }
}

PQVP_INLINE bool finish(pqvp_accelerator* device, bool may_refuse) {
  const uintptr_t address = (uintptr_t)device->io.context + PQVP_REG(STATUS);
  uint32_t status;
  if (device->io.wait_for_interrupt != NULL) {
    do {
      device->io.wait_for_interrupt(device->io.context);
      status = pqvp_read32(address);
    } while (!PQVP_GET(STATUS, DONE, status));
  } else if (device == pqvp_job_hasher) {
    PQVP_ENTER(PQVP_WAITING_FOR_HASH);
    status = status_when_done(address);
    PQVP_LEAVE();
  } else {
    PQVP_ENTER(PQVP_WAITING);
    status = status_when_done(address);
    PQVP_LEAVE();
  }
  pqvp_write32(address, PQVP_MASK(STATUS, DONE));
  const pqvp_status error = (pqvp_status)PQVP_GET(STATUS, ERROR, status);
  if (may_refuse && error == PQVP_ERROR_OPERAND) return false;
  if (error != PQVP_OK) pqvp_job_failed(device, error);
  if (pqvp_job_bounce.bytes != 0) take_output();
  return true;
}

void pqvp_job_finish(pqvp_accelerator* device) { finish(device, false); }

bool pqvp_job_try(pqvp_accelerator* device, const pqvp_job* job) {
  pqvp_job_start(device, job);
  return finish(device, true);
}
