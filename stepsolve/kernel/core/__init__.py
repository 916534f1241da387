"""What it takes for a link, an implication, a claim and a whole solution to be accepted."""
