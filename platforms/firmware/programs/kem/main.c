/* The firmware of the `kem` workload: it runs the operations that the host asks for. */
#include "../host_call.h"
#include "operations.h"
#include "platforms/firmware/programs/backends/hashes.h"
#include "platforms/firmware/programs/backends/jobs.h"
#include "platforms/firmware/programs/backends/pool.h"
#include "platforms/firmware/programs/backends/products.h"
#include "pqvp.h"
#include "pqvp_scloud.h"

/* Each buffer begins a page, so that no other one's size moves its bursts. */
static _Alignas(4096) struct {
  uint8_t random[PQVP_KEM_POOL_BYTES];
  uint8_t pk[PQVP_KEM_BUFFER_BYTES];
  uint8_t sk[PQVP_KEM_BUFFER_BYTES];
  uint8_t ct[PQVP_KEM_BUFFER_BYTES];
  uint8_t ss[PQVP_KEM_BUFFER_BYTES];
} buffers PQVP_NOINIT;

static pqvp_products products PQVP_NOINIT;
static pqvp_accelerator accelerator, keccak;

static inline uint32_t call_host(uint32_t operation, const void* argument) {
  return pqvp_host_call(operation, pqvp_bus_address(argument));
}

void pqvp_job_failed(const pqvp_accelerator* device, pqvp_status status) {
  const pqvp_kem_failure failure = {device->design, status};
  call_host(PQVP_KEM_CALL_FAILED, &failure);
  pqvp_exit(1);
}

static bool open_device(pqvp_accelerator* device, pqvp_kem_device at) {
  if (at.used == 0) return false;
  const pqvp_io io =
      at.irq != 0 ? pqvp_sleeping_io(at.base, at.irq, device == &keccak) : pqvp_polled_io(at.base);
  const pqvp_status status = pqvp_open(device, &io);
  if (status != PQVP_OK) pqvp_job_failed(device, status);
  return true;
}

/* False if the host has no more to do. */
static bool serve(const pqvp_kem* kem, const pqvp_backends* with) {
  pqvp_kem_outcome outcome = {
      PQVP_KEM_OK,
      {pqvp_bus_address(buffers.random), pqvp_bus_address(buffers.pk), pqvp_bus_address(buffers.sk),
       pqvp_bus_address(buffers.ct), pqvp_bus_address(buffers.ss)}};
  const pqvp_kem_operation operation = call_host(PQVP_KEM_CALL_NEXT, &outcome.at);
  if (operation == PQVP_KEM_NO_OPERATION) return false;

  if (accelerator.design == PQVP_COPROCESSOR) {
    const pqvp_coprocessor_program* program = pqvp_load_operation(&accelerator, kem, operation);
    call_host(PQVP_KEM_CALL_BEGIN, NULL);
    pqvp_operate_on_coprocessor(&accelerator, program, &outcome.at);
  } else if (accelerator.design == PQVP_SCLOUD) {
    call_host(PQVP_KEM_CALL_BEGIN, NULL);
    pqvp_operate_on_scloud(&accelerator, kem, operation, &outcome.at);
  } else {
    call_host(PQVP_KEM_CALL_BEGIN, NULL);
    outcome.status = pqvp_operate_on_cpu(kem, operation, with, &outcome.at);
  }
  call_host(PQVP_KEM_CALL_END, &outcome);
  return true;
}

int main(void) {
  pqvp_interrupts_off();
  pqvp_kem_setup setup = {0};
  call_host(PQVP_KEM_CALL_SETUP, &setup);

  const uint8_t* next_random = NULL;
  pqvp_backends with = {.random = pqvp_random_from(&next_random)};
  if (open_device(&accelerator, setup.device)) {
    with.product = pqvp_products_on(&products, &accelerator, setup.longest_sum);
  }
  if (open_device(&keccak, setup.keccak)) with.hash = pqvp_hashes_on(&keccak);

  const pqvp_kem* const kem = pqvp_kem_at(setup.scheme);
  do {
    next_random = buffers.random;
  } while (serve(kem, &with));
  return 0;
}
