#include "blocks.h"

#include "../host_call.h"
#include "platforms/firmware/programs/backends/products.h"
#include "pqvp.h"
#include "pqvp_block.h"
#include "protocol.h"

enum { DEVICE, HASHER };

static pqvp_kem_blocks plan;
static pqvp_block blocks[2];
static _Alignas(16) uint16_t term[PQVP_RING_MAX_N] PQVP_NOINIT;
/* As the table has it. */
static pqvp_scheme whole;

static const pqvp_driver* driver_of(unsigned role) {
  return (const pqvp_driver*)(uintptr_t)plan.at[role].driver;  // NOLINT(performance-no-int-to-ptr)
}

static void require(unsigned role, pqvp_status status) {
  if (status == PQVP_OK) return;
  const pqvp_kem_failure failure = {role == HASHER, status};
  pqvp_host_call(PQVP_KEM_CALL_FAILED, pqvp_bus_address(&failure));
  pqvp_exit(1);
}

static void count(unsigned role, pqvp_status status) {
  require(role, status);
  ++plan.jobs[role];
}

static uint32_t wait(pqvp_block* block, uint32_t offset, uint32_t mask, uint32_t value,
                     bool sleeps) {
  const unsigned role = block - blocks;
  sleeps &= plan.at[role].irq != 0;
  if (role == HASHER) {
    PQVP_ENTER(PQVP_WAITING_FOR_HASH);
  } else {
    PQVP_ENTER(PQVP_WAITING);
  }
  uint32_t word;
  for (;;) {
    /* Before the read, so that no pulse is lost between the two. */
    if (sleeps) pqvp_job_complete_claim();
    word = pqvp_block_read(block, offset);
    if (pqvp_word_shows(word, mask, value)) break;
    if (sleeps) pqvp_job_sleep_and_claim();
  }
  PQVP_LEAVE();
  return word;
}

static void multiply(void* context, const pqvp_ring* ring, uint16_t* sum,
                     const int8_t* const* small, const uint16_t* const* large, size_t terms) {
  PQVP_ENTER(PQVP_DRIVER);
  for (size_t t = 0; t < terms; ++t) {
    count(DEVICE,
          driver_of(DEVICE)->multiply(context, ring, t == 0 ? sum : term, small[t], large[t]));
    if (t != 0) pqvp_add_product(ring, sum, term);
  }
  PQVP_LEAVE();
}

static void hash(void* context, pqvp_hash_function function, uint8_t* out, size_t out_bytes,
                 const uint8_t* in, size_t in_bytes) {
  PQVP_ENTER(PQVP_DRIVER);
  count(HASHER, driver_of(HASHER)->hash(context, function, out, out_bytes, in, in_bytes));
  PQVP_LEAVE();
}

static void squeeze(void* context, uint8_t* out, size_t out_bytes) {
  PQVP_ENTER(PQVP_DRIVER);
  count(HASHER, driver_of(HASHER)->squeeze(context, out, out_bytes));
  PQVP_LEAVE();
}

static unsigned operate(const void* code, unsigned operation, const pqvp_backends* with,
                        const pqvp_fields* fields) {
  const pqvp_operation* const does = &whole.kind->operations[operation];
  if (does->stays_on_cpu) return whole.kind->run(code, operation, with, fields);
  PQVP_ENTER(PQVP_DRIVER);
  const pqvp_status status = driver_of(DEVICE)->operate(&blocks[DEVICE], &whole, operation, fields);
  PQVP_LEAVE();
  if (status == PQVP_ERROR_OPERAND && pqvp_key_of(does) != 0) return pqvp_key_of(does);
  count(DEVICE, status);
  return 0;
}

void pqvp_use_blocks(pqvp_backends* with, pqvp_scheme* scheme) {
  pqvp_host_call(PQVP_KEM_CALL_BLOCKS, pqvp_bus_address(&plan));
  for (unsigned role = DEVICE; role <= HASHER; ++role) {
    if (driver_of(role) == NULL) continue;
    blocks[role] = (pqvp_block){plan.at[role].base, pqvp_job_bytes_at(plan.scratch[role]), wait};
    if (plan.at[role].irq != 0) pqvp_job_attach(plan.at[role].irq);
    const bool is_open = role == HASHER && driver_of(HASHER) == driver_of(DEVICE);
    if (driver_of(role)->open && !is_open) require(role, driver_of(role)->open(&blocks[role]));
  }
  if (driver_of(HASHER)) with->hash = (pqvp_hash_backend){&blocks[HASHER], hash, squeeze};
  if (driver_of(DEVICE) == NULL) return;
  with->product = (pqvp_product_backend){&blocks[DEVICE], multiply};
  if (!plan.is_whole) return;
  static pqvp_scheme_kind on_the_block;
  whole = *scheme;
  on_the_block = *scheme->kind;
  on_the_block.run = operate;
  scheme->kind = &on_the_block;
}
