"""A report's plots."""
