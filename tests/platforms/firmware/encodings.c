/* Runs each of a list of encodings alone. For every 32 it prints which were illegal, lowest bit
 * first, and a digest of the registers, traps and memory that they left. */
#include "pqvp.h"

enum { GROUP = 32, ILLEGAL = 2, EBREAK = 0x9002, DATA_WORDS = 1152 };

extern const uint32_t encodings[], encoding_count;
extern uint16_t slot[];
void execute(const uint32_t* in, uint32_t* out);

static uint32_t data[DATA_WORDS];
static uint32_t digest;

static void absorb(uint32_t word) {
  digest = (digest + word) * 0x9e3779b1;
  digest ^= digest >> 15;
}

/* Registers for any instruction that holds an address in one, and for the rest. */
static uint32_t into_data[32], into_words[32], into_ebreaks[32], numbers[32];

static const uint32_t* registers_for(uint32_t encoding) {
  if (encoding % 4 == 3) {
    const uint32_t opcode = encoding & 0x7f;
    if (opcode == 0x2f) return into_words;
    if (opcode == 0x67) return into_ebreaks;
    return opcode == 0x03 || opcode == 0x23 ? into_data : numbers;
  }
  if ((encoding & 0xe07f) == 0x8002) return into_ebreaks;
  return (encoding & 0x6001) == 0x4000 ? into_data : numbers;
}

static bool is_illegal(uint32_t encoding) {
  uint32_t after[32];
  slot[0] = (uint16_t)encoding;
  slot[1] = encoding % 4 == 3 ? (uint16_t)(encoding >> 16) : EBREAK;
  execute(registers_for(encoding), after);
  for (int i = 1; i < 32; ++i) absorb(after[i]);
  absorb(PQVP_CSR_READ(mepc));
  absorb(PQVP_CSR_READ(mcause));
  return PQVP_CSR_READ(mcause) == ILLEGAL;
}

int main(void) {
  for (uint32_t i = 0; i < DATA_WORDS; ++i) data[i] = i * 0x9e3779b1;
  for (uint32_t i = 1; i < 32; ++i) {
    into_data[i] = pqvp_bus_address(data) + 2048 + 5 * i;
    into_words[i] = into_data[i] & ~3U;
    into_ebreaks[i] = pqvp_bus_address(slot) + 8192 + 5 * i;
    numbers[i] = i == 11 ? 0 : i * 0x9e3779b1;
  }
  for (uint32_t first = 0; first < encoding_count; first += GROUP) {
    uint32_t illegal = 0;
    bool stored = false;
    digest = 0;
    for (uint32_t i = 0; i < GROUP && first + i < encoding_count; ++i) {
      illegal |= (uint32_t)is_illegal(encodings[first + i]) << i;
      const uint32_t* const registers = registers_for(encodings[first + i]);
      stored |= registers == into_data || registers == into_words;
    }
    for (uint32_t i = 0; stored && i < DATA_WORDS; ++i) absorb(data[i]);
    pqvp_uart_print_hex(illegal);
    pqvp_uart_put(' ');
    pqvp_uart_print_hex(digest);
    pqvp_uart_put('\n');
  }
  return 0;
}
