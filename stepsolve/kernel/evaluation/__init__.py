"""The value of a term in a scope."""
