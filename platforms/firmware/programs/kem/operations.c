#include "operations.h"

#include "platforms/firmware/programs/backends/jobs.h"
#include "pqvp_map.h"
#include "pqvp_saber_programs.h"
#include "pqvp_scloud.h"

static uint8_t* bytes_at(uint32_t address) {
  return (uint8_t*)(uintptr_t)address;  // NOLINT(performance-no-int-to-ptr)
}

pqvp_kem_status pqvp_operate_on_cpu(const pqvp_kem* kem, pqvp_kem_operation operation,
                                    const pqvp_backends* with, const pqvp_kem_buffers* at) {
  const uint8_t* const random = bytes_at(at->random);
  uint8_t* const pk = bytes_at(at->pk);
  uint8_t* const sk = bytes_at(at->sk);
  uint8_t* const ct = bytes_at(at->ct);
  uint8_t* const ss = bytes_at(at->ss);
  switch (operation) {
    case PQVP_KEM_KEYGEN:
      return kem->keygen(kem, with, pk, sk);
    case PQVP_KEM_ENCAPS:
      return kem->encaps(kem, with, ct, ss, pk);
    case PQVP_KEM_DECAPS:
      return kem->decaps(kem, with, ss, ct, sk);
    case PQVP_KEM_PKE_KEYGEN:
      pqvp_scloud_pke_keygen(kem->parameters, pk, sk, random, NULL);
      break;
    case PQVP_KEM_PKE_ENCRYPT:
      pqvp_scloud_pke_encrypt(kem->parameters, ct, pk, random, random + kem->ss_bytes, NULL);
      break;
    default:
      pqvp_scloud_pke_decrypt(kem->parameters, ss, sk, ct);
  }
  return PQVP_KEM_OK;
}

const pqvp_coprocessor_program* pqvp_load_operation(pqvp_accelerator* device, const pqvp_kem* kem,
                                                    pqvp_kem_operation operation) {
  static const pqvp_coprocessor_program* loaded;
  const pqvp_coprocessor_program* const program =
      pqvp_saber_program(kem->name, (pqvp_saber_operation)operation);
  if (program == loaded) return loaded;
  const pqvp_job job =
      pqvp_coprocessor_program_job((pqvp_buffer){pqvp_bus_address(program->words), program->bytes});
  pqvp_job_run(device, &job);
  loaded = program;
  return loaded;
}

void pqvp_operate_on_coprocessor(pqvp_accelerator* device, const pqvp_coprocessor_program* loaded,
                                 const pqvp_kem_buffers* at) {
  PQVP_ENTER(PQVP_DRIVER);
  const pqvp_coprocessor_addresses addresses = {0, at->random, at->pk, at->sk, at->ct, at->ss};
  pqvp_job jobs[PQVP_COPROCESSOR_JOBS];
  const unsigned count = pqvp_coprocessor_jobs(jobs, loaded, &addresses);
  /* The first would load the program. */
  for (unsigned i = 1; i < count; ++i) pqvp_job_run(device, &jobs[i]);
  PQVP_LEAVE();
}

void pqvp_operate_on_scloud(pqvp_accelerator* device, const pqvp_kem* kem,
                            pqvp_kem_operation operation, pqvp_kem_buffers* at) {
  static const uint8_t commands[] = {PQVP_SCLOUD_KEYGEN,      PQVP_SCLOUD_ENCAPS,
                                     PQVP_SCLOUD_DECAPS,      PQVP_SCLOUD_PKE_KEYGEN,
                                     PQVP_SCLOUD_PKE_ENCRYPT, PQVP_SCLOUD_PKE_DECRYPT};
  PQVP_ENTER(PQVP_DRIVER);
  const pqvp_scloud_level* const level = kem->parameters;
  pqvp_scloud_operands operands = {
      .key = at->sk, .ciphertext = at->ct, .seed = at->random, .result = at->ss};
  if (operation == PQVP_KEM_KEYGEN || operation == PQVP_KEM_PKE_KEYGEN) {
    operands.result = at->sk;
    at->pk = at->sk + level->pke_sk_bytes;
  } else if (operation == PQVP_KEM_ENCAPS) {
    operands.key = at->pk;
    at->ct = at->ss + level->message_bytes;
  } else if (operation == PQVP_KEM_PKE_ENCRYPT) {
    operands.key = at->pk;
    operands.result = at->ct;
  }
  const pqvp_job job = pqvp_scloud_job(level, commands[operation], operands);
  pqvp_job_run(device, &job);
  PQVP_LEAVE();
}
