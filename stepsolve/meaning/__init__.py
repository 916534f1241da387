"""What a formula means here: which names are functions, what the letters stand for, and their shapes."""
