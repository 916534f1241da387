"""Decide something for all natural values of a few unknowns, by cases.

A test is run on linear forms in the unknowns. When it asks for a sign that is not the same at all their values, the
values are divided in two, each part again written with unknowns that run from 0, and the test is run on both.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import sympy as sp

from stepsolve.exact.indexed import Expr
from stepsolve.limits import spend
from stepsolve.messages.errors import Undecided
from stepsolve.model.patterns import Signs

UNKNOWNS = sp.symbols("natural:3", integer=True, nonnegative=True)
_DEEPEST = 60


@dataclass(frozen=True, slots=True)
class Form:
    """A whole constant, plus whole multiples of the unknowns."""

    constant: int
    multiples: tuple[int, ...] = (0,) * len(UNKNOWNS)

    @staticmethod
    def from_on(least: int, unknown: int) -> Form:
        """Any whole number from the least on."""
        return Form(least, tuple(int(k == unknown) for k in range(len(UNKNOWNS))))

    @staticmethod
    def of(expr: Expr) -> Form | None:
        multiples = [sp.expand(expr).coeff(unknown) for unknown in UNKNOWNS]
        constant = sp.expand(expr - sum(map(sp.Mul, multiples, UNKNOWNS)))
        is_linear = all(number.is_Integer for number in (constant, *multiples))
        return Form(int(constant), tuple(map(int, multiples))) if is_linear else None

    def __add__(self, other: Form | int) -> Form:
        if isinstance(other, int):
            return Form(self.constant + other, self.multiples)
        return Form(self.constant + other.constant, tuple(map(int.__add__, self.multiples, other.multiples)))

    def __mul__(self, factor: int) -> Form:
        return Form(self.constant * factor, tuple(multiple * factor for multiple in self.multiples))

    def __sub__(self, other: Form | int) -> Form:
        return self + other * -1

    def putting(self, unknown: int, value: Form) -> Form:
        return self + (value - Form.from_on(0, unknown)) * self.multiples[unknown]

    @property
    def expr(self) -> Expr:
        return _expr(self)


@lru_cache(maxsize=4096)
def _expr(form: Form) -> Expr:
    return sp.Add(form.constant, *map(sp.Mul, form.multiples, UNKNOWNS))


class _Open(Exception):
    def __init__(self, form: Form) -> None:
        self.form = form


def holds(form: Form, signs: Signs) -> bool:
    """Whether the form has one of these signs. Only a test under ``for_all`` may ask."""
    least = form.constant if min(form.multiples) >= 0 else -1
    most = form.constant if max(form.multiples) <= 0 else 1
    possible = {sign for sign, may in ((-1, least < 0), (0, least <= 0 <= most), (1, most > 0)) if may}
    if possible.issubset(signs) or possible.isdisjoint(signs):
        return possible.issubset(signs)
    raise _Open(form)


def for_all(test: Callable[..., bool], *forms: Form, depth: int = 0) -> bool:
    spend(10)
    if depth > _DEEPEST:
        raise Undecided("pattern.undecided")
    try:
        return test(*forms)
    except _Open as question:
        parts = _divided(question.form)
    cases = ([form.putting(unknown, value) for form in forms] for unknown, value in parts)
    return all(for_all(test, *case, depth=depth + 1) for case in cases)


def _divided(form: Form) -> list[tuple[int, Form]]:
    """p ≥ q or q > p, for unknowns that pull opposite ways; or else p = 0 or p > 0."""
    rising, falling = ([k for k, multiple in enumerate(form.multiples) if multiple * way > 0] for way in (1, -1))
    if rising and falling:
        both = Form.from_on(0, rising[0]) + Form.from_on(0, falling[0])
        return [(rising[0], both), (falling[0], both + 1)]
    unknown = (rising or falling)[0]
    return [(unknown, Form(0)), (unknown, Form.from_on(1, unknown))]
