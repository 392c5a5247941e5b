/* Included before every file of a plug-in, so that the wrapper sees what the RTL prints or loads.
 */
#pragma once

int pqvp_print(const char* format, ...) __attribute__((format(printf, 1, 2)));

#define VL_PRINTF pqvp_print

#ifndef PQVP_RUNTIME
#include "verilated.h"

extern bool pqvp_loads_memory;
#define VL_READMEM_N(...) (pqvp_loads_memory = true, VL_READMEM_N(__VA_ARGS__))
#endif
