platform: platform.yaml
