"""A function and its constraints as values, with the derivatives of Lagrange's function as a person writes them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from typing import Any

import sympy as sp

from stepsolve.exact.bridge import to_sympy
from stepsolve.exact.calculus import derivative
from stepsolve.exact.expressions import expr_of, term_of
from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import Scalar
from stepsolve.exact.scalars import scalar_of
from stepsolve.methods.fitting.gradients.derivatives import simplest
from stepsolve.methods.optimization.extrema.forms import as_product, if_equal, plainly
from stepsolve.methods.optimization.writing import gathered
from stepsolve.methods.worksheet import Worksheet
from stepsolve.model import build as b
from stepsolve.model.claims import Chain, Define, define, relation
from stepsolve.model.terms import Apply, Deriv, Sym, Term
from stepsolve.model.theorems.extrema import Coordinates
from stepsolve.questions.extrema import Extrema


class Setting:
    """``head`` names Lagrange's function, which is f where there are no constraints."""

    def __init__(self, sheet: Worksheet, goal: Extrema) -> None:
        self.sheet, self.goal, self.variables = sheet, goal, goal.program.variables
        self.unknowns = tuple(map(symbol, self.variables))
        self.constraint_terms = [b.sub(*equation.terms) for equation in goal.equations]
        self.f, self.gs = scalar_of(goal.program.objective), list(map(scalar_of, self.constraint_terms))
        sheet.reserve(goal.name)
        self.multipliers = tuple(sheet.claim("λ", "μ", "ν", "κ", "ρ", "τ") for _ in self.gs)
        self.head = sheet.claim("L", "F", "G") if self.gs else goal.name
        pairs = zip(self.multipliers, self.constraint_terms, strict=True)
        self._lagrangian = b.add(goal.program.objective, *(b.mul(*pair) for pair in pairs))

    def shown(self, point: Sequence[Scalar]) -> Coordinates:
        return tuple(plainly(self.sheet, value) for value in point)

    def primed(self, order: int) -> Sym:
        return replace(self.head, accent="-".join(["prime"] * order))

    def derivative(self, *by: Sym) -> Term:
        value = reduce(derivative, map(symbol, by), scalar_of(self._lagrangian))
        expr = expr_of(self._lagrangian).diff(*map(expr_of, by))
        return if_equal(_tidied(expr), value) or as_product(self.sheet, value)

    def derivative_line(self, *by: Sym) -> Chain | Define:
        """With one variable, it gives the derivative its usual name."""
        if len(self.variables) > 1:
            return relation(Deriv(self.head, by), "=", self.derivative(*by))
        named = Apply(self.primed(len(by)), self.variables)
        return define(named, Deriv(self.head, by, "d"), self.derivative(*by))

    def tidy(self, value: Scalar) -> Term:
        return if_equal(_tidied(to_sympy(value)), value) or as_product(self.sheet, value)


def _tidied(expr: Any) -> Term:
    """A polynomial multiplied out, unless that is long; an exponential that every term has is taken out."""
    if expr.is_polynomial():
        expanded = sp.expand(expr)
        return term_of(expanded) if len(sp.Add.make_args(expanded)) <= 6 else simplest(expr)
    if all(summand.has(sp.exp) for summand in sp.Add.make_args(sp.expand_mul(expr))):
        return gathered(scalar_of(term_of(expr)))
    return simplest(expr)
