"""Decision procedures. Each shows a relation, refutes it, or raises Undecided."""
