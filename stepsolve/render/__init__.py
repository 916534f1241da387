"""A checked solution in each format. Nothing here knows any mathematics."""
