format: 1
title: 200,000 Saber or ML-KEM-768 encapsulations a second, with a 99th percentile under 100 µs
description: >
  How many coprocessors of which width does a TLS offload card need? Requests arrive at random, and
  one CPU at 1 GHz drives the pool. The LUTs are those of the coprocessors with their lean shells;
  the CPU, the bus and the memory are not counted.
platform: copma-coprocessor
workload: soc
fidelity: at
set:
  clocks.sys: 500 MHz
  clocks.core: 390 MHz
  clocks.cpu: 1 GHz
  cpu.clock: cpu
  acc.unaligned: false
  acc.counters: false
  workload.jobs: 20000
  workload.rate: 200000
variants:
  v = 64: {set: {acc.v: 64}, axes: {acc.count: [10, 12, 14], acc.queue: [1, 4]}}
  v = 128: {set: {acc.v: 128}, axes: {acc.count: [5, 6, 7, 8, 9], acc.queue: [1, 4]}}
  ML-KEM-768:
    platform: ntt
    set: {clocks.core: 150 MHz, workload.scheme: mlkem768}
    axes:
      pool: {acc.butterflies: [2, 2, 2, 4, 4, 4], acc.count: [12, 13, 14, 7, 8, 9]}
      acc.queue: [1, 4]
  v = 128, by rate:
    set: {acc.v: 128, acc.count: 7}
    axes: {acc.queue: [1, 4], workload.rate: [50000, 100000, 150000, 175000, 225000]}
constraints:
  - workload.latency_p99_ns <= 100000
objectives: {area.total.luts: min, workload.latency_p99_ns: min}
