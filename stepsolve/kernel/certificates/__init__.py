"""Checks of the certificates in ``model.certificates``. The kernel does not search: it confirms, and counts."""
