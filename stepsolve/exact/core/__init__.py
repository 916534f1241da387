"""The arithmetic of scalars and their zero test, which need each other, and what those two stand on.

Only ``stepsolve.exact`` imports from here.
"""
