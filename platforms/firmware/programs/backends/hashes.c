#include "hashes.h"

#include "jobs.h"
#include "pqvp_keccak.h"
#include "pqvp_map.h"

static pqvp_buffer buffer_of(const uint8_t* bytes, size_t count) {
  return (pqvp_buffer){pqvp_bus_address(bytes), count};
}

static void hash(void* engine, pqvp_hash_function function, uint8_t* out, size_t out_bytes,
                 const uint8_t* in, size_t in_bytes) {
  PQVP_ENTER(PQVP_DRIVER);
  const pqvp_job job = pqvp_hash_job(function, buffer_of(out, out_bytes), buffer_of(in, in_bytes));
  pqvp_job_run(engine, &job);
  PQVP_LEAVE();
}

static void squeeze(void* engine, uint8_t* out, size_t out_bytes) {
  PQVP_ENTER(PQVP_DRIVER);
  const pqvp_job job = pqvp_squeeze_job(buffer_of(out, out_bytes));
  pqvp_job_run(engine, &job);
  PQVP_LEAVE();
}

pqvp_hash_backend pqvp_hashes_on(pqvp_accelerator* engine) {
  pqvp_job_hasher = engine;
  return (pqvp_hash_backend){engine, hash, squeeze};
}
