/* Turns a scheme's operation into the jobs of a core that offers the service `scheme`.
 *
 * The firmware runs each job at once. The host runs the same code to list them. */
#ifndef PQVP_BACKENDS_SCHEME_DRIVER_H
#define PQVP_BACKENDS_SCHEME_DRIVER_H

#include "jobs.h"
#include "models/crypto/schemes/table.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Where an operation's fields lie on the bus, and how long its inputs are. */
typedef struct {
  uint32_t address[PQVP_FIELDS];
  uint32_t bytes[PQVP_FIELDS];
} pqvp_field_buffers;

typedef struct {
  const char* name; /* as a core's descriptor gives it */
  /* Runs the jobs that many operations can share, and gives what `operate` needs. `held` is what it
   * gave last time, or NULL. */
  const void* (*prepare)(pqvp_accelerator* device, const pqvp_scheme* scheme, unsigned operation,
                         const void* held);
  /* Gives the field that the core has refused, or 0. It may move an output, and then changes `at`.
   * The last field but one has room for the last. */
  unsigned (*operate)(pqvp_accelerator* device, const void* prepared, unsigned operation,
                      pqvp_field_buffers* at);
} pqvp_scheme_driver;

/* An `operate` with a job for each output, of which the first takes all inputs. If that one ends
 * with PQVP_ERROR_OPERAND, the core has refused the operation's key. */
unsigned pqvp_plain_jobs(pqvp_accelerator* device, const pqvp_scheme* scheme, unsigned operation,
                         pqvp_field_buffers* at, uint32_t first_command, uint32_t next_command);

/* The plain one, then that of each scheme_driver.c in a design's folder; NULL after the last. */
extern const pqvp_scheme_driver* const pqvp_scheme_drivers[];

#ifdef __cplusplus
}
#endif

#endif
