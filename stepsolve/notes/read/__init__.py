"""Find the formulas in a file, parse them, and note what the words around them say."""
