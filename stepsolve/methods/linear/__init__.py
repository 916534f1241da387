"""Determinants, inverses, elimination and linear systems."""
