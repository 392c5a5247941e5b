"""LT and AT against RTL on seeded configurations of every design: `./dev accuracy`."""
