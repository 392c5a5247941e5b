/* One operation of a scheme, in each of the three places where it can run. */
#ifndef PQVP_KEM_OPERATIONS_H
#define PQVP_KEM_OPERATIONS_H

#include "models/crypto/kem/kem.h"
#include "pqvp_coprocessor.h"
#include "protocol.h"

/* On the CPU, with whatever back ends `with` has. */
pqvp_kem_status pqvp_operate_on_cpu(const pqvp_kem* kem, pqvp_kem_operation operation,
                                    const pqvp_backends* with, const pqvp_kem_buffers* at);

/* Loads the operation's program, unless the coprocessor holds it already. */
const pqvp_coprocessor_program* pqvp_load_operation(pqvp_accelerator* device, const pqvp_kem* kem,
                                                    pqvp_kem_operation operation);
void pqvp_operate_on_coprocessor(pqvp_accelerator* device, const pqvp_coprocessor_program* loaded,
                                 const pqvp_kem_buffers* at);

/* The core writes its outputs side by side, and `at` is changed to say where. */
void pqvp_operate_on_scloud(pqvp_accelerator* device, const pqvp_kem* kem,
                            pqvp_kem_operation operation, pqvp_kem_buffers* at);

#endif
