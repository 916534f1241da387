"""Answers that depend on real parameters: one case, how a method is run on each, and how they are written."""
