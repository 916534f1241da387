"""Proofs of identities, and counterexamples."""
