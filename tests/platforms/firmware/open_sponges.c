/* Three SHAKE128 sponges are open at once, and the engine permutes their states in turn. Sponge s
 * absorbs two blocks of the byte s, and prints the start of its second block of output. */
#include <stdio.h>

#include "pqvp.h"
#include "pqvp_keccak.h"

enum { SPONGES = 3, RATE = 168 };

static pqvp_accelerator engine;
static uint8_t states[SPONGES][200];

int main(void) {
  const pqvp_io io = pqvp_polled_io(PQVP_ACC_BASE);
  if (pqvp_open(&engine, &io) != PQVP_OK) return 1;
  for (int block = 0; block < 4; ++block) {
    for (int s = 0; s < SPONGES; ++s) {
      uint8_t* const state = states[s];
      for (int i = 0; i < RATE && block < 2; ++i) state[i] ^= s;
      if (block == 2) {
        state[0] ^= 0x1f;
        state[RATE - 1] ^= 0x80;
      }
      const pqvp_job job = pqvp_permute_job(pqvp_bus_address(state), pqvp_bus_address(state));
      if (pqvp_run(&engine, &job) != PQVP_OK) return 2;
    }
  }
  for (int s = 0; s < SPONGES; ++s) {
    for (int i = 0; i < 16; ++i) printf("%02x", states[s][i]);
    printf("\n");
  }
  return 0;
}
