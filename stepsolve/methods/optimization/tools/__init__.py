"""Searches that the optimization methods share: pivoting, Gröbner bases, points of a set, and signs."""
