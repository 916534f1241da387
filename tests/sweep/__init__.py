"""A seeded sweep of awkward but valid inputs to every problem. ``python -m tests.sweep --help`` runs it long."""

from tests.sweep import arrays, facts, fitting, linear, optimization, proofs, spectral
from tests.sweep.draws import Draw

GENERATORS = linear.GENERATORS | spectral.GENERATORS | fitting.GENERATORS | optimization.GENERATORS | facts.GENERATORS
GENERATORS |= proofs.GENERATORS


def trial_of(problem, seed, number, large=False):
    """The same arguments always give the same trial. Where it can be, every third is in vectors."""
    generators = arrays.GENERATORS if problem in arrays.GENERATORS and number % 3 == 2 else GENERATORS
    return generators[problem](Draw(f"{problem} {seed} {number}", large))
