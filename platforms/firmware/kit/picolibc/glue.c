/* What picolibc asks of a board: the standard streams, and a way to end. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "pqvp_start.h"
#include "pqvp_uart.h"

/* A terminal has no end of file, so Ctrl-D stands for one. */
enum { END_OF_INPUT = 4 };

static int put(char byte, FILE* stream) {
  (void)stream;
  pqvp_uart_put(byte);
  return (unsigned char)byte;
}

static int get(FILE* stream) {
  (void)stream;
  int byte = -1;
  while ((byte = pqvp_uart_get()) < 0) {
    if (pqvp_uart_ended()) return _FDEV_EOF;
  }
  return byte == END_OF_INPUT ? _FDEV_EOF : byte;
}

static FILE console = FDEV_SETUP_STREAM(put, get, NULL, _FDEV_SETUP_RW);
FILE* const stdin = &console;
FILE* const stdout = &console;
FILE* const stderr = &console;

void pqvp_main_returned(int status) { exit(status); }

void _exit(int status) { pqvp_exit(status); }

/* abort and raise end here. The status is the one that a shell gives for a signal. */
int kill(pid_t process, int number) {
  (void)process;
  if (number != 0) pqvp_exit(128 + number);
  return 0;
}

pid_t getpid(void) { return 1; }
