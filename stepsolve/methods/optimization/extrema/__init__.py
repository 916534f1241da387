"""Stationary points, and whether each is a local extremum."""
