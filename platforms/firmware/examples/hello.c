/* picolibc's standard streams are the UART, and main's result is the run's. */
#include <stdio.h>

int main(void) {
  printf("Hello from RV32IMC\n");
  return 0;
}
