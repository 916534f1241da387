"""Each tactic looks at one subject on the board, and offers moves. ``search`` has their order."""
