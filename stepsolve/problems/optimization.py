"""The optimization problems."""
