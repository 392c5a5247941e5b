format: 1
title: The four multipliers, like for like
description: >
  One product on each multiplier, with the same shell, bus, memory and clock. No ring is common to
  all four, so SMALL is the link: it meets x-net and COPMA in Saber's ring, and the LFSR units in
  binary Ring-LWE's. Compare points only within a ring.
fidelity: at
set: {workload.jobs: 200}
variants:
  x-net: {platform: xnet, axes: {acc.ring: [saber], acc.beta: [1, 2]}}
  COPMA: {platform: copma, axes: {acc.ring: [saber], acc.v: [16, 64, 128]}}
  SMALL: {platform: small, axes: {acc.ring: [saber, brlwe256], acc.u: [4, 8]}}
  LFSR: {platform: lfsr, axes: {acc.ring: [brlwe256], acc.architecture: [1, 2]}}
