/* The 16550 UART. It needs no C library. */
#ifndef PQVP_UART_H
#define PQVP_UART_H

#include <stdbool.h>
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

/* After pqvp_uart_get has given -1: whether no byte will ever come, as at the end of a file. */
bool pqvp_uart_ended(void);

/* Sets the line to 115200 baud, and has the receive interrupt pass each byte to `handler`. NULL
 * turns that interrupt off. */
void pqvp_uart_on_receive(void (*handler)(char byte));

#ifdef __cplusplus
}
#endif

#endif
