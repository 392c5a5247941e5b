#include "platforms/firmware/programs/backends/scheme_driver.h"

#include "platforms/firmware/drivers/pqvp_scloud.h"

static const void* prepare(pqvp_accelerator* device, const pqvp_scheme* scheme, unsigned operation,
                           const void* held) {
  (void)device, (void)operation, (void)held;
  return scheme->code;
}

/* The core writes its outputs side by side. */
static unsigned operate(pqvp_accelerator* device, const void* kem, unsigned operation,
                        pqvp_field_buffers* at) {
  static const uint8_t commands[] = {PQVP_SCLOUD_KEYGEN,      PQVP_SCLOUD_ENCAPS,
                                     PQVP_SCLOUD_DECAPS,      PQVP_SCLOUD_PKE_KEYGEN,
                                     PQVP_SCLOUD_PKE_ENCRYPT, PQVP_SCLOUD_PKE_DECRYPT};
  PQVP_ENTER(PQVP_DRIVER);
  const pqvp_scloud_level* const level = ((const pqvp_kem*)kem)->parameters;
  uint32_t* const of = at->address;
  pqvp_scloud_operands operands = {.key = of[PQVP_SK],
                                   .ciphertext = of[PQVP_CT],
                                   .seed = of[PQVP_RANDOM],
                                   .result = of[PQVP_SS]};
  if (operation == PQVP_KEYGEN || operation == PQVP_PKE_KEYGEN) {
    operands.result = of[PQVP_SK];
    of[PQVP_PK] = of[PQVP_SK] + level->pke_sk_bytes;
  } else if (operation == PQVP_ENCAPS) {
    operands.key = of[PQVP_PK];
    operands.result = of[PQVP_SS] = of[PQVP_CT];
    of[PQVP_CT] += level->message_bytes;
  } else if (operation == PQVP_PKE_ENCRYPT) {
    operands.key = of[PQVP_PK];
    operands.result = of[PQVP_CT];
  }
  const pqvp_job job = pqvp_scloud_job(level, commands[operation], operands);
  pqvp_job_run(device, &job);
  PQVP_LEAVE();
  return 0;
}

const pqvp_scheme_driver pqvp_scloud_driver = {"scloud", prepare, operate};
