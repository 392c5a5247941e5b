/* The firmware of a scheme's workload: it runs the operations that the host asks for. */
#include "../host_call.h"
#include "blocks.h"
#include "platforms/firmware/programs/backends/hashes.h"
#include "platforms/firmware/programs/backends/pool.h"
#include "platforms/firmware/programs/backends/products.h"
#include "pqvp.h"
#include "protocol.h"

static pqvp_products products;
static pqvp_accelerator accelerator, hasher;
static pqvp_kem_setup setup;
static pqvp_scheme scheme;
static pqvp_fields fields;
static pqvp_kem_outcome outcome;
static const uint8_t* next_random;

static inline uint32_t call_host(uint32_t operation, const void* argument) {
  return pqvp_host_call(operation, pqvp_bus_address(argument));
}

void pqvp_job_failed(const pqvp_accelerator* device, pqvp_status status) {
  const pqvp_kem_failure failure = {device == &hasher, status};
  call_host(PQVP_KEM_CALL_FAILED, &failure);
  pqvp_exit(1);
}

static bool open_device(pqvp_accelerator* device, pqvp_kem_device at) {
  if (at.places == 0) return false;
  const pqvp_io io =
      at.irq != 0 ? pqvp_sleeping_io(at.base, at.irq, device == &hasher) : pqvp_polled_io(at.base);
  const pqvp_status status = pqvp_open(device, &io);
  if (status != PQVP_OK) pqvp_job_failed(device, status);
  /* Without coherent DMA, the CPU has work to do between any two jobs. */
  device->places = setup.bounce_bytes == 0 ? at.places : 1;
  return true;
}

/* False if the host has no more to do. */
static bool serve(const pqvp_backends* with) {
  static const void* prepared;
  const unsigned operation = call_host(PQVP_KEM_CALL_NEXT, &outcome.at);
  if (operation == PQVP_NO_OPERATION) return false;

  if (setup.driver >= 0 && !scheme.kind->operations[operation].stays_on_cpu) {
    const pqvp_scheme_driver driver = *pqvp_scheme_drivers[setup.driver];
    const void* const held = prepared = driver.prepare(&accelerator, &scheme, operation, prepared);
    call_host(PQVP_KEM_CALL_BEGIN, NULL);
    outcome.refused = driver.operate(&accelerator, held, operation, &outcome.at);
  } else {
    for (unsigned i = 0; i < PQVP_FIELDS; ++i) {
      fields.data[i] = pqvp_job_bytes_at(outcome.at.address[i]);
      fields.bytes[i] = outcome.at.bytes[i];
    }
    next_random = fields.data[PQVP_RANDOM];
    const pqvp_run_operation run = scheme.kind->run;
    const void* const code = scheme.code;
    call_host(PQVP_KEM_CALL_BEGIN, NULL);
    outcome.refused = run(code, operation, with, &fields);
  }
  call_host(PQVP_KEM_CALL_END, &outcome);
  return true;
}

static void work(void) {
  scheme = pqvp_scheme_in(pqvp_job_bytes_at(setup.array), setup.place, setup.scheme);
  pqvp_job_bounce = (pqvp_buffer){setup.bounce, setup.bounce_bytes};
  pqvp_cache_line = setup.cache_line;

  pqvp_backends with = {.random = pqvp_random_from(&next_random)};
  if (open_device(&accelerator, setup.device) && setup.driver < 0) {
    with.product = pqvp_products_on(&products, &accelerator, &setup.product, scheme.ring,
                                    pqvp_job_bytes_at(setup.products));
  }
  if (open_device(&hasher, setup.hasher)) with.hash = pqvp_hashes_on(&hasher);
  if (PQVP_BLOCKS) pqvp_use_blocks(&with, &scheme);
  if (setup.joined != 0) pqvp_join_parts(&with.hash, pqvp_job_bytes_at(setup.joined));

  while (serve(&with)) {
  }
  pqvp_exit(0);
}

int main(void) {
  pqvp_interrupts_off();
  call_host(PQVP_KEM_CALL_SETUP, &setup);
  __asm__ volatile("mv sp, %0\n jalr %1" : : "r"(setup.stack), "r"(work) : "memory");
  __builtin_unreachable();
}
