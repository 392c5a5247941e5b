# Sources to come.
