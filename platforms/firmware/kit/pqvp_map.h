/* The memory map, which is that of QEMU's `virt` machine, and access to it. */
#ifndef PQVP_MAP_H
#define PQVP_MAP_H

#include <stdint.h>

#define PQVP_FINISHER_BASE 0x00100000U
#define PQVP_CLINT_BASE 0x02000000U
#define PQVP_PLIC_BASE 0x0c000000U
#define PQVP_UART_BASE 0x10000000U
#define PQVP_UART_IRQ 10U

/* The device `acc` of the presets that have one accelerator. */
#define PQVP_ACC_BASE 0x40000000U
#define PQVP_ACC_IRQ 1U

/* The fences order a register access against the buffers that a DMA reads and writes. */
static inline uint32_t pqvp_read32(uintptr_t address) {
  const uint32_t value = *(volatile uint32_t*)address;  // NOLINT(performance-no-int-to-ptr)
  __asm__ volatile("fence i, r" : : : "memory");
  return value;
}

static inline void pqvp_write32(uintptr_t address, uint32_t value) {
  __asm__ volatile("fence w, o" : : : "memory");
  *(volatile uint32_t*)address = value;  // NOLINT(performance-no-int-to-ptr)
}

/* The address at which a DMA finds a buffer. */
static inline uint32_t pqvp_bus_address(const void* buffer) { return (uint32_t)(uintptr_t)buffer; }

#endif
