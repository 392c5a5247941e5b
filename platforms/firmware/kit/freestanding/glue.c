/* What stands in for a C library in firmware that has none. */
#include <assert.h>
#include <string.h>

#include "pqvp_start.h"
#include "pqvp_uart.h"

/* GCC would turn the loop of strlen into a call of strlen. */
#ifndef __clang__
#pragma GCC optimize("no-tree-loop-distribute-patterns")
#endif

void pqvp_main_returned(int status) { pqvp_exit(status); }

void pqvp_assertion_failed(const char* file, unsigned line) {
  pqvp_uart_print(file);
  pqvp_uart_put(':');
  pqvp_uart_print_decimal(line);
  pqvp_uart_print(": assertion failed\n");
  pqvp_exit(PQVP_EXIT_ABORT);
}

size_t strlen(const char* text) {
  size_t length = 0;
  while (text[length] != '\0') ++length;
  return length;
}
