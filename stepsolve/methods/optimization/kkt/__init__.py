"""The KKT points of a program, and why the best of them is the optimum."""
