"""Determinants of order n, written with ellipses."""
