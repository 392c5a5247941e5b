/* The 16550 UART, polled. It needs no C library. */
#ifndef PQVP_UART_H
#define PQVP_UART_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

void pqvp_uart_put(char byte);
void pqvp_uart_print(const char* text);
void pqvp_uart_print_decimal(uint32_t value);

/* As 0x and eight digits. */
void pqvp_uart_print_hex(uint32_t value);

/* The next byte received, or -1 if there is none yet. */
int pqvp_uart_get(void);

#ifdef __cplusplus
}
#endif

#endif
