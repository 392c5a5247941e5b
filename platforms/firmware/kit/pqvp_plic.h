/* The interrupt controller. Its sources are levels, and are numbered from 1. */
#ifndef PQVP_PLIC_H
#define PQVP_PLIC_H

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

#define PQVP_PLIC_SOURCES 64U

/* Enables a source. Its handler must make the device lower the line, or call pqvp_plic_hold; if
 * not, it is called again at once. Gives false if there is no such source, or no handler. */
bool pqvp_plic_attach(unsigned source, void (*handler)(void* context), void* context);

void pqvp_plic_detach(unsigned source);

/* For the source's handler: leaves the claim open, so that the source is silent until released. */
void pqvp_plic_hold(unsigned source);

/* Completes a held claim. If the line is still high, the source interrupts again. */
void pqvp_plic_release(unsigned source);

/* For the trap handler: claims one source and calls its handler. Gives false if it has none. */
bool pqvp_plic_serve(void);

#ifdef __cplusplus
}
#endif

#endif
