"""Two formulas that algebra cannot match, as √(x³) and x√x, or cos nπ and (−1)ⁿ."""

import random
from contextlib import suppress
from fractions import Fraction
from typing import Any

from stepsolve.exact.calculus import substitute
from stepsolve.exact.decide import rounded
from stepsolve.exact.domains import domain_of
from stepsolve.exact.generators import Symbol
from stepsolve.exact.numbers import Generator, Scalar, symbols
from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.kernel.certificates.conditions import holds_at
from stepsolve.messages.errors import Undecided, Undefined
from stepsolve.model.records import terms_in
from stepsolve.model.terms import Table, names_in
from stepsolve.questions.goal import Goal
from stepsolve.questions.spectral import Power

_ENOUGH, _MOST_TRIES, _DIGITS = 12, 200, 40


def agree_where_defined(theirs: Mat, ours: Mat, goal: Goal[Any]) -> bool:
    """Whether they agree to many digits at seeded points where the problem is defined. An exponent is whole."""
    letters = [letter for letter in symbols(*theirs, *ours) if isinstance(letter, Symbol)]
    if not letters or theirs.shape != ours.shape:
        return False
    written = [term for term in terms_in(goal) if not isinstance(term, Table)]
    names = sorted({*names_in(*written), *(letter.name for letter in letters)}, key=lambda name: name.order)
    domain, rng, passed = domain_of(*written), random.Random(0), 0
    for number in range(_MOST_TRIES):
        scale = 0 if isinstance(goal, Power) else (101, 1013)[number % 2]
        point = {name: Fraction(rng.randint(-999, 999), scale) if scale else Fraction(12 + number) for name in names}
        values: dict[Generator, Scalar] = {letter: point[letter.name] for letter in letters}
        with suppress(Undecided, Undefined):
            if holds_at(domain, point):
                gaps = (substitute(a, values) - substitute(c, values) for a, c in zip(theirs, ours, strict=True))
                if any(any(rounded(gap, _DIGITS)) for gap in gaps):
                    return False
                if (passed := passed + 1) == _ENOUGH:
                    return True
    return False
