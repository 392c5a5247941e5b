"""A comparison's plots."""
