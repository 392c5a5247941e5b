"""The papers' cycles beside ours."""
