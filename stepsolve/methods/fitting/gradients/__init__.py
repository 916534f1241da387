"""Gradients, by scalars, vectors and matrices."""
