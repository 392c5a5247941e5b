#include "pqvp_uart.h"

#include "pqvp_map.h"

static volatile uint8_t* const registers = (volatile uint8_t*)PQVP_UART_BASE;

enum { DATA = 0, LINE_STATUS = 5 };
enum { DATA_READY = 1 << 0, READY_TO_SEND = 1 << 5 };

void pqvp_uart_put(char byte) {
  while (!(registers[LINE_STATUS] & READY_TO_SEND)) {
  }
  registers[DATA] = (uint8_t)byte;
}

void pqvp_uart_print(const char* text) {
  while (*text != '\0') pqvp_uart_put(*text++);
}

void pqvp_uart_print_decimal(uint32_t value) {
  uint32_t place = 1;
  while (value / place >= 10) place *= 10;
  for (; place != 0; place /= 10) pqvp_uart_put((char)('0' + value / place % 10));
}

void pqvp_uart_print_hex(uint32_t value) {
  pqvp_uart_print("0x");
  for (int shift = 28; shift >= 0; shift -= 4) {
    pqvp_uart_put("0123456789abcdef"[value >> shift & 15]);
  }
}

int pqvp_uart_get(void) { return registers[LINE_STATUS] & DATA_READY ? registers[DATA] : -1; }
