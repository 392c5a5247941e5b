# The xnet preset, with your block in the place of its accelerator
format: 1
extends: xnet
devices:
  acc: {type: rtl, manifest: manifest.yaml, parameters: {Lanes: 16}}
