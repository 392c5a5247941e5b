format: 1
title: Products on a busy bus
description: >
  Saber products on x-net while background traffic takes a growing share of the bus: with masters
  taking turns, with priority for the accelerator, and at LT, which cannot see contention.
platform: xnet
fidelity: at
set: {workload.jobs: 200, acc.ring: saber, acc.beta: 4, acc.gamma: 4}
axes:
  traffic.load: [0, 0.2, 0.4, 0.6, 0.8]
variants:
  in turn: {}
  "in turn, long background bursts": {set: {traffic.burst: 128}}
  priority: {set: {bus.arbitration: priority, acc.priority: 1}}
  "priority, long background bursts":
    set: {bus.arbitration: priority, acc.priority: 1, traffic.burst: 128}
  LT: {fidelity: lt}
