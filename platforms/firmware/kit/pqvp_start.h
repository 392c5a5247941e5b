/* How a program begins and ends. */
#ifndef PQVP_START_H
#define PQVP_START_H

#ifdef __cplusplus
extern "C" {
#endif

/* For a variable that start-up leaves alone, such as one that a host fills in before the run. */
#define PQVP_NOINIT __attribute__((section(".noinit")))

enum { PQVP_EXIT_TRAP = 133, PQVP_EXIT_ABORT = 134 };

/* Ends the run at once. A status outside 0 to 255 becomes 255, so no failure can look like 0. */
__attribute__((noreturn)) void pqvp_exit(int status);

/* Start-up calls this with what main returned. The glue for the C library, or for none, has it. */
__attribute__((noreturn)) void pqvp_main_returned(int status);

#ifdef __cplusplus
}
#endif

#endif
