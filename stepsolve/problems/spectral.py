"""The spectral problems."""
