"""A scheme's known answers, as firmware."""
