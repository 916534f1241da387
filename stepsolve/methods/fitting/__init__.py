"""Least squares, maximum likelihood, gradients and the general derivations."""
