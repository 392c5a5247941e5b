#include "pqvp_start.h"

#include <stddef.h>
#include <string.h>

#include "pqvp_csr.h"
#include "pqvp_map.h"

enum { FINISHER_PASS = 0x5555, FINISHER_FAIL = 0x3333 };

typedef void constructor(void);

// NOLINTBEGIN(readability-identifier-naming): link.ld gives these their customary names.
extern char __data_start[], __data_end[], __data_source[], __bss_start[], __bss_end[];
extern char __tdata_source[], __tdata_source_end[], __tls_base[];
extern constructor *const __init_array_start[], *const __init_array_end[];
// NOLINTEND(readability-identifier-naming)

int main(int argc, char** argv);

static size_t bytes_between(const void* start, const void* end) {
  return (uintptr_t)end - (uintptr_t)start;
}

/* _start comes here once C code can run. */
void pqvp_start_c(void) {
  memcpy(__data_start, __data_source, bytes_between(__data_start, __data_end));
  memset(__bss_start, 0, bytes_between(__bss_start, __bss_end));
  memcpy(__tls_base, __tdata_source, bytes_between(__tdata_source, __tdata_source_end));
  PQVP_CSR_SET(mstatus, PQVP_MSTATUS_MIE);

  const size_t count =
      bytes_between((const void*)__init_array_start, (const void*)__init_array_end) /
      sizeof(constructor*);
  for (size_t i = 0; i < count; ++i) __init_array_start[i]();

  char* no_arguments[] = {NULL};
  pqvp_main_returned(main(0, no_arguments));
}

void pqvp_exit(int status) {
  const uint32_t code = (uint32_t)status > 255 ? 255 : (uint32_t)status;
  pqvp_interrupts_off();
  pqvp_write32(PQVP_FINISHER_BASE, code == 0 ? FINISHER_PASS : code << 16 | FINISHER_FAIL);
  for (;;) pqvp_wfi();
}
