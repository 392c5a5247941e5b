#include "pqvp_plic.h"

#include <stddef.h>

#include "pqvp_csr.h"
#include "pqvp_map.h"

#define PRIORITY(source) (PQVP_PLIC_BASE + 4 * (source))
#define ENABLE(source) (PQVP_PLIC_BASE + 0x2000 + 4 * ((source) / 32))
#define THRESHOLD (PQVP_PLIC_BASE + 0x200000)
#define CLAIM (PQVP_PLIC_BASE + 0x200004)

static struct {
  void (*handler)(void* context);
  void* context;
  bool held;
} sources[PQVP_PLIC_SOURCES];

static bool exists(unsigned source) { return source != 0 && source < PQVP_PLIC_SOURCES; }

bool pqvp_plic_attach(unsigned source, void (*handler)(void* context), void* context) {
  if (!exists(source) || handler == NULL) return false;
  const bool were_on = pqvp_interrupts_off();
  pqvp_plic_release(source);
  sources[source].handler = handler;
  sources[source].context = context;
  /* QEMU looks for a source that is pending already when its priority changes, not its enable. */
  pqvp_write32(ENABLE(source), pqvp_read32(ENABLE(source)) | 1U << source % 32);
  pqvp_write32(PRIORITY(source), 1);
  pqvp_write32(THRESHOLD, 0);
  PQVP_CSR_SET(mie, PQVP_EXTERNAL_INTERRUPT);
  pqvp_interrupts_restore(were_on);
  return true;
}

void pqvp_plic_detach(unsigned source) {
  if (!exists(source)) return;
  const bool were_on = pqvp_interrupts_off();
  /* A PLIC ignores the completion of a source that is not enabled, and a handler that detaches
   * itself has yet to complete. So the source is silenced by its priority. */
  pqvp_write32(PRIORITY(source), 0);
  pqvp_plic_release(source);
  sources[source].handler = NULL;
  pqvp_interrupts_restore(were_on);
}

void pqvp_plic_hold(unsigned source) {
  if (exists(source)) sources[source].held = true;
}

void pqvp_plic_release(unsigned source) {
  if (!exists(source) || !sources[source].held) return;
  sources[source].held = false;
  pqvp_write32(CLAIM, source);
}

bool pqvp_plic_serve(void) {
  const uint32_t source = pqvp_read32(CLAIM);
  if (source == 0) return true;
  if (!exists(source) || sources[source].handler == NULL) return false;
  sources[source].handler(sources[source].context);
  if (!sources[source].held) pqvp_write32(CLAIM, source);
  return true;
}
