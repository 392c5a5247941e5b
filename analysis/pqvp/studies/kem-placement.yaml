format: 1
title: Whole KEMs by placement
description: >
  Key generation, encapsulation and decapsulation, as more of the work moves from the CPU into
  hardware. Saber and Scloud+ are different schemes, so each has its own software baseline.
platform: copma
workload: kem
fidelity: at
set: {workload.scheme: saber, workload.operation: all, workload.jobs: 1, workload.baseline: false}
variants:
  Saber in software: {set: {workload.offload: false}}
  Saber with COPMA: {}
  Saber with Keccak: {set: {keccak.enabled: true, workload.offload_products: false}}
  Saber with COPMA + Keccak: {set: {keccak.enabled: true}}
  Saber on the coprocessor: {platform: copma-coprocessor}
  Scloud+ in software: {platform: scloud, set: {workload.scheme: scloud128, workload.offload: false}}
  Scloud+ on its core: {platform: scloud, set: {workload.scheme: scloud128}}
