"""Give each sign its verdict."""
