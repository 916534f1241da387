"""The best value of one parameter among several, whatever the others are."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import sympy as sp

from stepsolve.exact.expressions import expr_of, term_of
from stepsolve.methods.fitting.likelihood import ranges
from stepsolve.methods.fitting.likelihood.densities import Density, Expr, gap
from stepsolve.methods.fitting.likelihood.likelihood import Likelihood
from stepsolve.methods.fitting.notation import over_rows
from stepsolve.model import build as b
from stepsolve.model.claims import Chain, relation
from stepsolve.model.terms import Call, Sym, Term, rebuild
from stepsolve.model.theorems.joint import AtMedian, Crest, Edge


@dataclass(frozen=True)
class Model:
    """The density and the prior, each as a product of powers. ``limits`` are all the conditions, with their ends."""

    density: Density
    prior: Density
    names: tuple[Sym, ...]
    limits: tuple[Chain, ...]
    count: Sym

    @cached_property
    def thetas(self) -> set[Expr]:
        return set(map(expr_of, self.names))

    @cached_property
    def typical(self) -> dict[Expr, Expr]:
        """Values that meet every condition, to find signs by. The kernel then proves the signs."""
        return ranges.typical(replace(self.density, term=b.mul(self.density.term, self.prior.term)))

    def with_plain_bars(self) -> "Model":
        """With each positive factor taken out of the bars, as in |(x − μ)/b|."""

        def opened(term: Term) -> Term:
            if isinstance(term := rebuild(term, opened), Call) and term.name == "abs":
                scale, inner = sp.factor(expr_of(term.args[0])).as_independent(self.density.x, as_Add=False)
                for size in (own for own in (scale, -scale) if own != 1 and self.is_plainly_positive(own)):
                    return b.mul(term_of(size), b.call("abs", term_of(inner)))
            return term

        return replace(self, density=replace(self.density, term=opened(self.density.term)))

    def is_plainly_positive(self, expr: Expr) -> bool:
        """From the letters that are positive, or as what a condition says is positive."""
        gaps = [gap(own) for own in (*self.density.conditions, *self.density.inferred)]
        positive = {own: sp.Dummy(positive=True) for own in (*gaps, expr_of(self.count)) if own.is_Symbol}
        return expr in gaps or bool(expr.xreplace(positive).is_positive)


class Direction:
    """The logarithm of the likelihood times the prior, as a function of one parameter."""

    def __init__(self, model: Model, name: Sym) -> None:
        self.model, self.name, self.theta = model, name, expr_of(name)
        self.density = replace(model.density, parameter=name)
        self.likelihood = Likelihood(self.density, model.count)
        of_prior = ((exponent * sp.log(base)).diff(self.theta) for base, exponent in model.prior.powers.items())
        self.summands = [*self.likelihood.score(), *(own for own in of_prior if own != 0)]
        self.score = sp.Add(*self.summands)
        self.limits = [own for own in model.limits if gap(own).free_symbols & model.thetas == {self.theta}]

    @property
    def slope(self) -> Term:
        return b.add(*map(self.likelihood.shown, self.summands))

    def median(self) -> AtMedian | None:
        """If the parameter stands only in a multiple of |x − θ|, in the exponent."""
        x, powers, distance = self.density.x, self.density.powers, sp.Dummy()
        exponent = powers.get(sp.E, sp.S.Zero).xreplace({sp.Abs(x - self.theta): distance})
        weight = -exponent.diff(distance)
        others = [exponent, *powers, *(own for base, own in powers.items() if base != sp.E)]
        if weight.has(x, distance) or any(own.has(self.theta) for own in (*others, expr_of(self.model.prior.term))):
            return None
        if not self.model.is_plainly_positive(weight):
            return None
        deviation = b.sub(b.entry_of(self.density.variable), self.name)
        return AtMedian(self.name, term_of(weight), over_rows(b.call("abs", deviation), self.model.count))

    def edge(self) -> Edge | None:
        """If the derivative keeps one sign, and the support stops the parameter at an extreme observation."""
        x, score = self.density.x, sp.factor(self.score)
        if self.likelihood.sums_in(score) or score == 0:
            return None
        rest, provided = self.oriented(score)
        side = 1 if self.typically(rest).is_positive else -1
        ends = [own for own in ranges.ends(self.density, self.limits, [x]) if own.side == side and own.attained]
        if provided or not any(own.value.has(x) for own in ends):
            return None
        bounds = [ranges.extreme(self.density, own) if own.value.has(x) else term_of(own.value) for own in ends]
        end = bounds[0] if len(bounds) == 1 else b.call("min" if side > 0 else "max", *bounds)
        return Edge(self.name, "rising" if side > 0 else "falling", end)

    def crest(self, settled: Sequence[Sym]) -> tuple[Crest, Expr] | None:
        """If the derivative is factor × (value − θᵏ): the theorem, and the value."""
        if self.score.has(sp.sign) or not (peak := self.likelihood.peak(self.score)) or peak.power < 1:
            return None
        factor, provided = self.oriented(peak.factor)
        open_letters = self.model.thetas - set(map(expr_of, settled))
        used = [peak.value, *provided, *self.likelihood.sums_in(peak.value, *provided)]
        if any(own.free_symbols & open_letters for own in used) or not self.typically(factor).is_positive:
            return None
        if peak.power != 1 and not self.model.is_plainly_positive(self.theta):
            return None
        value = peak.value if peak.value.is_Add else self.oriented(peak.value)[0]
        provisos = tuple(relation(self.likelihood.shown(own), ">", 0) for own in provided)
        shown = self.likelihood.shown
        return Crest(self.name, tuple(settled), shown(value), peak.power, shown(factor), provisos), value

    def typically(self, expr: Expr) -> Expr:
        """Its value for two observations that are close together."""
        point = self.model.typical
        beside = point | {self.density.x: point[self.density.x] + sp.Rational(1, 1000)}
        sums = {name: body.xreplace(point) + body.xreplace(beside) for body, name in self.likelihood.sums.items()}
        return expr.xreplace(sums | {self.likelihood.n: sp.S(2)}).xreplace(point)

    def oriented(self, expr: Expr) -> tuple[Expr, list[Expr]]:
        """The product with each bracket turned to be positive, and the factors that must be supposed positive."""
        factors, provided = [], []
        for base, exponent in (own.as_base_exp() for own in sp.Mul.make_args(expr)):
            is_negative = not base.is_number and self.typically(base).is_negative
            if is_negative and base.is_Add:
                base, is_negative = -base, False
                factors.append((-1) ** exponent)
            factors.append(base**exponent)
            positive = -base if is_negative else base
            if not base.is_number and not self.model.is_plainly_positive(positive):
                provided.append(positive)
        return sp.Mul(*factors), provided
