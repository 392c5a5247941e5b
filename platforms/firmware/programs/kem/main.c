/* The firmware of a scheme's workload: it runs the operations that the host asks for. */
#include "../host_call.h"
#include "blocks.h"
#include "platforms/firmware/programs/backends/hashes.h"
#include "platforms/firmware/programs/backends/pool.h"
#include "platforms/firmware/programs/backends/products.h"
#include "pqvp.h"
#include "protocol.h"

/* Each buffer begins a page, so that no other one's size moves its bursts. */
static _Alignas(4096) struct {
  uint8_t random[PQVP_KEM_POOL_BYTES];
  uint8_t others[PQVP_FIELDS - 1][PQVP_KEM_BUFFER_BYTES];
} buffers PQVP_NOINIT;

static pqvp_products products PQVP_NOINIT;
static pqvp_accelerator accelerator, hasher;
static pqvp_kem_setup setup;
static pqvp_scheme scheme;
static pqvp_fields fields;
static pqvp_kem_outcome outcome;

static inline uint32_t call_host(uint32_t operation, const void* argument) {
  return pqvp_host_call(operation, pqvp_bus_address(argument));
}

void pqvp_job_failed(const pqvp_accelerator* device, pqvp_status status) {
  const pqvp_kem_failure failure = {device == &hasher, status};
  call_host(PQVP_KEM_CALL_FAILED, &failure);
  pqvp_exit(1);
}

static bool open_device(pqvp_accelerator* device, pqvp_kem_device at) {
  if (at.used == 0) return false;
  const pqvp_io io =
      at.irq != 0 ? pqvp_sleeping_io(at.base, at.irq, device == &hasher) : pqvp_polled_io(at.base);
  const pqvp_status status = pqvp_open(device, &io);
  if (status != PQVP_OK) pqvp_job_failed(device, status);
  return true;
}

/* False if the host has no more to do. */
static bool serve(const pqvp_backends* with) {
  static const void* prepared;
  for (unsigned i = 0; i < PQVP_FIELDS; ++i)
    outcome.at.address[i] = pqvp_bus_address(fields.data[i]);
  const unsigned operation = call_host(PQVP_KEM_CALL_NEXT, &outcome.at);
  if (operation == PQVP_NO_OPERATION) return false;

  if (setup.driver >= 0) {
    const pqvp_scheme_driver driver = *pqvp_scheme_drivers[setup.driver];
    const void* const held = prepared = driver.prepare(&accelerator, &scheme, operation, prepared);
    call_host(PQVP_KEM_CALL_BEGIN, NULL);
    driver.operate(&accelerator, held, operation, &outcome.at);
  } else {
    for (unsigned i = 0; i < PQVP_FIELDS; ++i) fields.bytes[i] = outcome.at.bytes[i];
    const pqvp_run_operation run = scheme.kind->run;
    const void* const code = scheme.code;
    call_host(PQVP_KEM_CALL_BEGIN, NULL);
    outcome.refused = run(code, operation, with, &fields);
  }
  call_host(PQVP_KEM_CALL_END, &outcome);
  return true;
}

int main(void) {
  pqvp_interrupts_off();
  call_host(PQVP_KEM_CALL_SETUP, &setup);
  scheme = pqvp_scheme_at(setup.scheme);
  fields.data[PQVP_RANDOM] = buffers.random;
  for (unsigned i = 1; i < PQVP_FIELDS; ++i) fields.data[i] = buffers.others[i - 1];

  const uint8_t* next_random = NULL;
  pqvp_backends with = {.random = pqvp_random_from(&next_random)};
  if (open_device(&accelerator, setup.device) && setup.driver < 0) {
    with.product = pqvp_products_on(&products, &accelerator, &setup.product, scheme.ring);
  }
  if (open_device(&hasher, setup.hasher)) with.hash = pqvp_hashes_on(&hasher);
  if (PQVP_BLOCKS) pqvp_use_blocks(&with, &scheme);

  do {
    next_random = buffers.random;
  } while (serve(&with));
  return 0;
}
