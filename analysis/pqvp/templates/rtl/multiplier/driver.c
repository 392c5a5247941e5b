/* Offers Saber's products through the registers of row_multiplier.sv. */
#include "pqvp_block.h"

enum { CTRL = 0x000, STATUS = 0x004, SMALL = 0x100, LARGE = 0x200, PRODUCT = 0x400 };
enum { START = 1, DONE = 1 };

static pqvp_status multiply(pqvp_block* block, const pqvp_ring* ring, uint16_t* product,
                            const int8_t* small, const uint16_t* large) {
  pqvp_block_put(block, SMALL, small, ring->n * sizeof *small);
  pqvp_block_put(block, LARGE, large, ring->n * sizeof *large);
  pqvp_block_write(block, CTRL, START);
  pqvp_block_sleep(block, STATUS, DONE, DONE);
  pqvp_block_write(block, STATUS, DONE);
  pqvp_block_get(block, PRODUCT, product, ring->n * sizeof *product);
  return PQVP_OK;
}

const pqvp_driver pqvp_block_driver = {.rings = "saber lightsaber firesaber", .multiply = multiply};
