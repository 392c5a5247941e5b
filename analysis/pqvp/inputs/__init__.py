"""Reads a user's platform, with its manifests and scripts, into a configuration."""
