"""Matrices written with ellipses: what the written entries say of those that are left out."""
