# The chip that the firmware runs on. The examples also work with copma, small and lfsr.
format: 1
extends: xnet
devices:
  ram: {size: 4 MiB}
  acc: {base: 0x4000_0000, irq: 1}
