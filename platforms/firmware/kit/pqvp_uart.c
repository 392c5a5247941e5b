#include "pqvp_uart.h"

#include <stddef.h>

#include "pqvp_map.h"
#include "pqvp_plic.h"

static volatile uint8_t* const registers = (volatile uint8_t*)PQVP_UART_BASE;

enum { DATA = 0, INTERRUPT_ENABLE = 1, LINE_CONTROL = 3, LINE_STATUS = 5, MODEM_STATUS = 6 };
enum { DIVISOR_LOW = 0, DIVISOR_HIGH = 1 };
enum { DATA_READY = 1 << 0, READY_TO_SEND = 1 << 5 };
enum { ON_RECEIVE = 1 << 0, EIGHT_BITS = 3, SHOW_DIVISOR = 1 << 7, CARRIER = 1 << 7 };

static void (*receiver)(char byte);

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

bool pqvp_uart_ended(void) { return !(registers[MODEM_STATUS] & CARRIER); }

static void on_interrupt(void* context) {
  (void)context;
  const int byte = pqvp_uart_get();
  if (byte >= 0 && receiver != NULL) receiver((char)byte);
}

void pqvp_uart_on_receive(void (*handler)(char byte)) {
  registers[INTERRUPT_ENABLE] = 0;
  receiver = handler;
  if (handler == NULL) return;
  registers[LINE_CONTROL] = SHOW_DIVISOR;
  registers[DIVISOR_LOW] = 1;
  registers[DIVISOR_HIGH] = 0;
  registers[LINE_CONTROL] = EIGHT_BITS;
  pqvp_plic_attach(PQVP_UART_IRQ, on_interrupt, NULL);
  registers[INTERRUPT_ENABLE] = ON_RECEIVE;
}
