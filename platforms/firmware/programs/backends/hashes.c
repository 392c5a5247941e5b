#include "hashes.h"

#include <string.h>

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

static void hash_both(void* engine, pqvp_hash_function function, uint8_t* out, size_t out_bytes,
                      const uint8_t* first, size_t first_bytes, const uint8_t* rest,
                      size_t rest_bytes) {
  PQVP_ENTER(PQVP_DRIVER);
  pqvp_job job = pqvp_absorb_job(function, buffer_of(first, first_bytes), true);
  pqvp_job_run(engine, &job);
  job = pqvp_finish_job(function, buffer_of(out, out_bytes), buffer_of(rest, rest_bytes));
  pqvp_job_run(engine, &job);
  PQVP_LEAVE();
}

pqvp_hash_backend pqvp_hashes_on(pqvp_accelerator* engine) {
  pqvp_job_hasher = engine;
  return (pqvp_hash_backend){engine, hash, squeeze, hash_both};
}

static const pqvp_hash_backend* joining;
static uint8_t* joined;

static void join_and_hash(void* context, pqvp_hash_function function, uint8_t* out,
                          size_t out_bytes, const uint8_t* first, size_t first_bytes,
                          const uint8_t* rest, size_t rest_bytes) {
  PQVP_ENTER(PQVP_DRIVER);
  memcpy(joined, first, first_bytes);
  memcpy(joined + first_bytes, rest, rest_bytes);
  PQVP_LEAVE();
  joining->hash(context, function, out, out_bytes, joined, first_bytes + rest_bytes);
}

void pqvp_join_parts(pqvp_hash_backend* backend, uint8_t* room) {
  joining = backend;
  joined = room;
  backend->hash_both = join_and_hash;
}
