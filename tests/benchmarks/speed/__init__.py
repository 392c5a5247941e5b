"""`./dev bench`: measures each speed that the project has a target for."""
