/* Connects the driver to a memory-mapped accelerator. */
#ifndef PQVP_IO_H
#define PQVP_IO_H

#include "platforms/firmware/drivers/pqvp_accelerator.h"

#ifdef __cplusplus
extern "C" {
#endif

/* For pqvp_open. The driver waits by reading STATUS again and again. */
pqvp_io pqvp_polled_io(uint32_t base);

/* For pqvp_open. The driver sleeps until the PLIC's source `irq` interrupts; each accelerator needs
 * a source of its own. If that does not exist or serves another base, pqvp_open gives
 * PQVP_BAD_ARGUMENT. A wait inside a critical section works too, but may poll. */
pqvp_io pqvp_interrupt_io(uint32_t base, unsigned irq);

/* As pqvp_wait, but gives PQVP_BUSY if the job still runs after `ticks` of the timer. If the
 * interrupt is lost, it gives the job's status at that time. */
pqvp_status pqvp_wait_at_most(pqvp_accelerator* device, uint64_t ticks);

#ifdef __cplusplus
}
#endif

#endif
