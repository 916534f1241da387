"""Convexity, Jensen's inequality, Lagrange duals and the KKT conditions."""
