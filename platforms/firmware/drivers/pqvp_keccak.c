#include "pqvp_keccak.h"

#include "models/accelerators/services.h"

pqvp_job pqvp_hash_job(pqvp_hash_function function, pqvp_buffer out, pqvp_buffer in) {
  return (pqvp_job){.command = function, .in = {in}, .out = out};
}

pqvp_job pqvp_squeeze_job(pqvp_buffer out) {
  return (pqvp_job){.command = PQVP_KECCAK_SQUEEZE, .out = out};
}

pqvp_job pqvp_absorb_job(pqvp_hash_function function, pqvp_buffer in, bool first) {
  const uint32_t flags = first ? PQVP_KECCAK_OPEN : PQVP_KECCAK_OPEN + PQVP_KECCAK_APPEND;
  return (pqvp_job){.command = function | flags, .in = {in}};
}

pqvp_job pqvp_finish_job(pqvp_hash_function function, pqvp_buffer out, pqvp_buffer in) {
  return (pqvp_job){.command = (uint32_t)function | PQVP_KECCAK_APPEND, .in = {in}, .out = out};
}

pqvp_job pqvp_permute_job(uint32_t out, uint32_t in) {
  return (pqvp_job){.command = PQVP_KECCAK_PERMUTE,
                    .in = {{in, PQVP_STATE_BYTES}},
                    .out = {out, PQVP_STATE_BYTES}};
}
