/* A DMA's write breaks a reservation even if it leaves the value, and its read does not. */
#include "pqvp.h"
#include "pqvp_keccak.h"

static PQVP_DMA_BUFFER uint32_t in[16], out[16];
static pqvp_accelerator engine;

static bool survives_a_job(const uint32_t* word) {
  const pqvp_job job = pqvp_hash_job(PQVP_SHA3_256, (pqvp_buffer){pqvp_bus_address(out), 32},
                                     (pqvp_buffer){pqvp_bus_address(in), 4});
  uint32_t value;
  uint32_t failed;
  pqvp_cache_flush(in, sizeof in);
  __asm__ volatile("lr.w %0, (%1)" : "=r"(value) : "r"(word) : "memory");
  pqvp_cache_flush(out, sizeof out);
  pqvp_run(&engine, &job);
  __asm__ volatile("sc.w %0, %1, (%2)" : "=r"(failed) : "r"(value), "r"(word) : "memory");
  return !failed;
}

int main(void) {
  const pqvp_io io = pqvp_polled_io(0x40001000);
  if (pqvp_open(&engine, &io) != PQVP_OK) return 1;
  if (!survives_a_job(&in[0]) || !survives_a_job(&out[8])) return 2;
  return survives_a_job(&out[7]) ? 3 : 0;
}
