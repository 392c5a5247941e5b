"""What every other package stands on: errors, units, places on disk and output files."""
