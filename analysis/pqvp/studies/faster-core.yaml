format: 1
title: When a faster core stops helping
description: >
  Saber products on x-net, with the core widened from 1 to 8 large coefficients a cycle while the bus
  stays at 250 MHz. The bus's width and the memory's latency decide where the gain ends.
platform: xnet
fidelity: at
set: {workload.jobs: 200, acc.ring: saber, acc.alpha: 16}
axes:
  width of the core:
    acc.beta: [1, 2, 4, 8]
    acc.gamma: [2, 4, 8, 16]
  bus.width: [32, 64, 128]
  ram.latency: [2, 100]
