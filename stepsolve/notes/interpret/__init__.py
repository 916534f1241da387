"""Settle what the letters mean here, and list the sensible readings of a relation."""
