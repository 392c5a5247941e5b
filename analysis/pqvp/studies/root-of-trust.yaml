format: 1
title: A root of trust for ML-KEM-768 and ML-DSA-65
description: >
  A job is a scheme's three operations. All runs on one clock of 40 MHz, in OSU's 180 nm cells. The
  gates are those of the accelerators with their lean shells; the CPU and the bus are not counted.
  RAM is apart: the accelerators' own bits, and the firmware's stack.
platform: xnet
energy: true
set:
  workload.jobs: 100
  workload.baseline: false
  bus.width: 32
  technology.idle_clock: stopped
  # As in the study mlkem-energy: a 180 nm SRAM, and a Cortex-M0 that reads it in every cycle.
  clocks.sys: 40 MHz
  ram.read_energy: 206 pJ
  ram.write_energy: 225 pJ
  technology.ram_energy: 27 pJ
  bus.beat_energy: 0 pJ
  cpu.port: private
  cpu.cycle_energy: 897 pJ
axes:
  standard:
    workload.name: [kem, signature]
    workload.scheme: [mlkem768, mldsa65]
variants:
  software: {set: {acc.enabled: false, workload.offload: false}}
  Keccak:
    set: &keccak
      acc.enabled: false
      keccak.enabled: true
      keccak.unaligned: false
      keccak.counters: false
      clocks.core: 40 MHz
  x-net + Keccak:
    set:
      <<: [&lean {acc.enabled: true, acc.unaligned: false, acc.counters: false, clocks.core: 40 MHz}, *keccak]
      acc.ring: mlkem768
  ntt: {platform: ntt, set: *lean, axes: {acc.butterflies: [1, 2, 4]}}
objectives:
  job.time_ns: min
  area.total.kge: min
  job.energy_nj: min
  area.total.ram_bits: min
  firmware.stack_bytes: min
