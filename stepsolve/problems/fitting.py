"""The fitting problems."""
