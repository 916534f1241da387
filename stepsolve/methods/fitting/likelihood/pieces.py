"""A table of probabilities or a density in pieces: that it is a distribution, its parameter's range, and its counts."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

import sympy as sp

from stepsolve.exact.bridge import from_sympy
from stepsolve.exact.calculus import substitute
from stepsolve.exact.decide import sign
from stepsolve.exact.export import sympy_text
from stepsolve.exact.expressions import expr_of
from stepsolve.exact.factoring import factorise
from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import Scalar, product, symbols, total
from stepsolve.exact.scalars import scalar_of
from stepsolve.messages.errors import InputError, Undefined
from stepsolve.methods.fitting.likelihood.cumulative import derivative_of, limit_at, span
from stepsolve.methods.fitting.likelihood.densities import Expr
from stepsolve.methods.fitting.samples import Column
from stepsolve.methods.optimization.tools.points import broken, has_root
from stepsolve.methods.optimization.tools.signs import Fact, Prover, fact_of, is_rational_function, line_points, meets
from stepsolve.model.terms import Term
from stepsolve.questions.pieces import Piece, PiecewiseEstimation


@dataclass(frozen=True, slots=True)
class End:
    value: Scalar
    attained: bool


class Distribution:
    """Each of the ``densities`` is its weight, a rational function of the parameter, times a function of x alone.

    The parameter's range runs from ``low`` to ``high``, and has the value ``typical`` inside it.
    """

    def __init__(self, goal: PiecewiseEstimation) -> None:
        self.goal, self.x, self.theta = goal, symbol(goal.variable), symbol(goal.parameter)
        terms = [piece.term for piece in goal.pieces]
        self.densities = [derivative_of(term, goal.variable) for term in terms] if goal.is_cdf else terms
        self.weights = list(map(self._weight, self.densities, goal.pieces))
        if goal.is_table:
            self._require_table()
        else:
            self._require_intervals()
        self.low, self.typical, self.high = self._range()

    def _weight(self, density: Term, piece: Piece) -> Scalar:
        weight, prover = scalar_of(density), Prover(map(fact_of, piece.conditions))
        shape = product(factor**count for factor, count in factorise(weight)[1] if self.x in symbols(factor))
        if symbols(shape) - {self.x} or not is_rational_function(weight / shape, self.theta):
            raise InputError("mle.piece-form", name=self.goal.parameter.key)
        for side in (1, -1):
            if prover.prove(side * shape):
                return side * weight / shape
        raise InputError("mle.piece-form", name=self.goal.parameter.key)

    def _require_table(self) -> None:
        values = [scalar_of(piece.value) for piece in self.goal.pieces if piece.value]
        if repeated := [value for value, times in Counter(values).items() if times > 1]:
            raise InputError("mle.table-repeats", value=sympy_text(repeated[0]))
        _require_one(total(self.weights), "mle.table-sum")

    def _require_intervals(self) -> None:
        goal, x = self.goal, expr_of(self.goal.variable)
        spans = sorted(
            ((*span(piece.conditions, x, {}), expr_of(piece.term)) for piece in goal.pieces), key=lambda own: own[:2]
        )
        if any(low >= high for low, high, _ in spans) or any(one[1] > other[0] for one, other in pairwise(spans)):
            raise InputError("mle.pieces-overlap")
        if goal.is_cdf:
            _require_continuous(spans, x)
        elif all(formula.is_polynomial(x) for *_, formula in spans):
            area = sp.Add(*(_area(formula, x, low, high) for low, high, formula in spans))
            if area.has(sp.oo, -sp.oo, sp.nan):
                raise InputError("mle.pieces-area", total="∞")
            _require_one(from_sympy(area), "mle.pieces-area")

    def _range(self) -> tuple[End | None, Scalar, End | None]:
        """The points alternate between those where a sign may change, at the odd places, and those between them."""
        facts: list[Fact] = [*map(fact_of, self.goal.conditions), *((-weight, "<=") for weight in self.weights)]
        points = line_points([value for value, _ in facts], self.theta)
        inside = [k for k, at in enumerate(points) if meets(facts, self.theta, at)]
        if not any(k % 2 == 0 for k in inside):
            raise InputError("mle.pieces-no-range", name=self.goal.parameter.key)
        first, last = inside[0], inside[-1]
        low = End(points[first - 1 + first % 2], first % 2 == 1) if first else None
        high = End(points[last + 1 - last % 2], last % 2 == 1) if last < len(points) - 1 else None
        ends = [end.value for end in (low, high) if end]
        if len(inside) <= last - first or not ends or has_root(ends):
            raise InputError("mle.needs-range", name=self.goal.parameter.key)
        return low, points[first + first % 2], high

    def is_inside(self, value: Scalar) -> bool:
        sides = ((self.low, 1), (self.high, -1))
        return all(sign(side * (value - end.value)) > 0 for end, side in sides if end)

    def counts(self, sample: Column) -> list[int]:
        """Refuse an observation that no value of the parameter could give."""
        counts, name = [0] * len(self.densities), self.goal.variable
        for value, times in Counter(sample.values).items():
            homes = [k for k, piece in enumerate(self.goal.pieces) if not broken(piece.conditions, {name: value})]
            if len(homes) > 1:
                raise InputError("mle.pieces-overlap")
            if not homes or not self._is_possible(self.densities[homes[0]], value):
                key = "mle.outside-table" if self.goal.is_table else "mle.outside-pieces"
                raise InputError(key, number=sample.values.index(value) + 1, value=str(value))
            counts[homes[0]] += times
        return counts

    def _is_possible(self, density: Term, value: Fraction) -> bool:
        try:
            return bool(substitute(scalar_of(density), {self.x: value}))
        except Undefined:
            return False


def _require_one(whole: Scalar, key: str) -> None:
    if whole - 1:
        raise InputError(key, total=sympy_text(whole).replace("**", "^"))


def _area(formula: Expr, x: Expr, low: Expr, high: Expr) -> Expr:
    primitive = sp.Poly(formula, x).integrate().as_expr()
    return primitive.subs(x, high) - primitive.subs(x, low)


def _require_continuous(spans: Sequence[tuple[Expr, Expr, Expr]], x: Expr) -> None:
    """Each piece starts where the one before it ends, and at its level, from 0 up to 1."""
    starts = [limit_at(formula, x, low, "+") for low, _, formula in spans]
    stops = [limit_at(formula, x, high, "-") for _, high, formula in spans]
    has_gap = any(one[1] != other[0] for one, other in pairwise(spans))
    if has_gap or any(
        sp.cancel(start - stop) != 0 for start, stop in zip([*starts, 1], [sp.S.Zero, *stops], strict=True)
    ):
        raise InputError("mle.cdf-not-smooth")
