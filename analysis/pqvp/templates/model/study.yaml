format: 1
title: A schoolbook multiplier beside x-net
set: {workload.jobs: 20}
variants:
  schoolbook: {platform: platform.yaml, axes: {acc.lanes: [64, 256, 1024]}}
  x-net: {platform: xnet, axes: {acc.beta: [1, 2]}}
objectives: {time_ns: min}
