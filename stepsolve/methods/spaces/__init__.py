"""Angles, kinds of matrix, spans, LU and quadratic forms."""
