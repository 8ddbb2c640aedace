"""The expression language of specs: Python's look, exact numbers, and no way out."""
