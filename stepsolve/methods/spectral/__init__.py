"""Eigenvalues, and the decompositions that rest on them."""
