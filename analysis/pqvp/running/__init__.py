"""Starts the simulator, and keeps its results for as long as their inputs stand."""
