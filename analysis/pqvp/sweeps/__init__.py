"""Architecture studies: a study file becomes points, their results, and one table.

study (read) -> plan (expand) -> local or cluster (run) -> table -> folder (store) -> stored (load)
"""
