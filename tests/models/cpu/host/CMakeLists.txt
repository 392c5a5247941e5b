# Tests to come.
