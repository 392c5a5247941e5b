/* What the programs that pqvp ships need in order to call the drivers of users' blocks. */
#ifndef PQVP_PROGRAMS_BLOCKS_H
#define PQVP_PROGRAMS_BLOCKS_H

#include <stdint.h>

/* Each program is built twice. Only the build that waits to be linked with drivers has this set, so
 * a platform with none pays no cycle for them. */
#ifndef PQVP_BLOCKS
#define PQVP_BLOCKS 0
#endif

typedef struct {
  uint32_t driver; /* the address of its pqvp_driver; 0 if there is none */
  uint32_t base;
  uint32_t irq; /* 0 to poll */
} pqvp_block_place;

#endif
