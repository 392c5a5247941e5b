# Your block at three sizes, beside x-net
format: 1
variants:
  mine:
    platform: platform.yaml
    axes: {acc.parameters.Lanes: [4, 16, 64]}
  xnet: {platform: xnet}
objectives: {time_ns: min}
