"""What `pqvp diff` finds between two results.

stored (read) -> changes (compare) -> views.diff (print)
"""
