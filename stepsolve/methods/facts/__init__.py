"""From facts to unknowns: a board of facts, tactics that add to it, and the search that prints what was needed."""
