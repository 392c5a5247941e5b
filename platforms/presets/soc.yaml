# Seven accelerators on one 64-bit bus, each on its own clock, all kept busy by firmware
format: 1
clocks:
  sys: 250 MHz
  cpu: 800 MHz
  xnet: 400 MHz
  copma: 400 MHz
  small: 200 MHz
  lfsr: 200 MHz
  keccak: 250 MHz
  coprocessor: 390 MHz
  scloud: 300 MHz
bus:
  width: 64
  clock: sys
devices:
  cpu: {type: cpu, clock: cpu}
  ram: {type: memory, base: 0x8000_0000, size: 4 MiB, latency: 2}
  xnet: {type: xnet, base: 0x4000_0000, irq: 1, clock: xnet}
  keccak: {type: keccak, base: 0x4000_1000, irq: 2, clock: keccak}
  copma: {type: copma, base: 0x4000_2000, irq: 3, clock: copma}
  small: {type: small, base: 0x4000_3000, irq: 4, clock: small}
  lfsr: {type: lfsr, base: 0x4000_4000, irq: 5, clock: lfsr}
  coprocessor: {type: copma-coprocessor, base: 0x4000_5000, irq: 6, clock: coprocessor}
  scloud: {type: scloud, base: 0x4000_6000, irq: 7, clock: scloud}
  traffic: {type: traffic, load: 0}
workload:
  name: soc
