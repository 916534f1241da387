"""Find the formulas in notes, track their definitions, decide what each sign claims, and name mistakes."""
