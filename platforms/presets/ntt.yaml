# The NTT coprocessor, a CPU and their memory on a 64-bit bus
format: 1
clocks:
  sys: 250 MHz
  core: 250 MHz
bus:
  width: 64
  clock: sys
devices:
  cpu:
    type: cpu
  ram:
    type: memory
    base: 0x8000_0000
    size: 4 MiB
    latency: 2
  acc:
    type: ntt
    base: 0x4000_0000
    irq: 1
    clock: core
  keccak:
    type: keccak
    base: 0x4000_1000
    irq: 2
    clock: core
    enabled: false
  traffic:
    type: traffic
    load: 0
workload:
  name: kem
