"""The report of a sweep: its plots and one HTML page.

sources (load) -> points (describe) -> findings (rank) -> examine (rerun) -> charts (draw) -> page
"""
