"""The report of a sweep: its plots and one HTML page.

sources (load) -> points, bottleneck, rerun (describe) -> findings (rank) -> charts (draw) -> page
"""
