"""The findings as text, JSON and HTML."""
