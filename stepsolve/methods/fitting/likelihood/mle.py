"""Maximum likelihood for one parameter: the likelihood, its logarithm, its derivative, and why the point is best."""

from fractions import Fraction
from typing import Any

import sympy as sp

from stepsolve.exact.bridge import from_sympy, to_sympy
from stepsolve.exact.expressions import term_of
from stepsolve.exact.numbers import Scalar, generators
from stepsolve.messages.errors import InputError, NoAnswer
from stepsolve.methods.fitting.likelihood import ranges
from stepsolve.methods.fitting.likelihood.densities import Density, Expr, gap, opened
from stepsolve.methods.fitting.likelihood.likelihood import Likelihood, Peak
from stepsolve.methods.fitting.notation import over_product, over_rows
from stepsolve.methods.fitting.samples import TERM_BY_TERM, Column, Numbers
from stepsolve.methods.worksheet import Worksheet, worked
from stepsolve.model import build as b
from stepsolve.model.build import entry_of, hat
from stepsolve.model.claims import Chain, assumed, chain, define, iff, relation
from stepsolve.model.steps import Message, Work, say
from stepsolve.model.terms import Apply, Deriv, Sym, Term, names_in, substitute
from stepsolve.model.theorems import likelihood as said
from stepsolve.questions.likelihood import Estimate, Estimation, Sampled, root

_SHORT = 10  # the most logarithms and roots in a value that is printed exactly
_COURSES: dict[int, said.Course] = {1: "rising", -1: "falling", 0: "flat"}  # by the sign of the derivative


def estimation(
    sheet: Worksheet, density: Density, sample: Column | None, values: Term | None, notes: tuple[Message, ...]
) -> Estimation:
    """The goal. Logarithms need the inside of the parameter's range, so its ends are kept apart, in the limits."""
    sheet.reserve(density.term, density.variable, *(side for own in density.conditions for side in own.terms))
    count = sheet.fresh("N", "m") if Sym("l") in names_in(density.term) else sheet.fresh("n", "m", "N")  # l·n is not ln
    inside = tuple(opened(own) if gap(own).free_symbols == {density.theta} else own for own in density.conditions)
    return Estimation(
        density.variable,
        count,
        values,
        notes,
        function=sheet.fresh("f", "g"),
        density=density.term,
        parameter=density.parameter,
        key=density.key,
        family=density.family,
        conditions=density.stated(inside),
        is_opened=inside != density.conditions,
        inferred=density.stated(density.inferred),
        limits=density.stated(ranges.limits(density, sample)),
        cdf=define(Apply(sheet.fresh("F", "G"), (density.variable,)), density.cdf) if density.cdf else None,
    )


def name_sample(sheet: Worksheet, goal: Sampled[Any], sample: Column) -> None:
    """The sample is named only now, so that the steps before are about any sample."""
    values = Numbers(sheet, [sample]).vector(sample)
    sheet.step(said.Observed(goal.count, goal.variable), define(goal.count, len(sample)), define(goal.variable, values))


class Estimator:
    def __init__(self, sheet: Worksheet, goal: Estimation, density: Density, sample: Column | None) -> None:
        self.sheet, self.goal, self.density, self.sample = sheet, goal, density, sample
        self.name, self.count = goal.parameter, goal.count
        self.provided = density.stated(density.positive_factors)
        self.likelihood = Likelihood(density, self.count)
        self.summands = self.likelihood.score()
        self.score = sp.Add(*self.summands)
        self.slope = Deriv(Apply(sheet.fresh("ℓ", "l"), (self.name,)), (self.name,), "d")
        self.limits = ranges.limits(density, sample)
        self.numbers = Numbers(sheet, [sample] if sample else [])
        self.values: dict[Expr, Scalar] = {}
        if sample:
            ranges.require_possible(density, sample)
            self.values = {self.likelihood.n: Fraction(len(sample))}
            for body in self.likelihood.sums_in(self.score):
                self.values[self.likelihood.sums[body]] = self.likelihood.sum_at(body, sample)

    def work(self) -> Work:
        self._differentiate(self.goal.function)
        peak = self.likelihood.peak(self.score)
        if not (self.density.has_support or self.density.family or self.likelihood.sums_in(self.score)):
            raise InputError("mle.needs-support")
        if peak and self._is_inside(peak):
            estimate = self._at_peak(peak)
        else:
            estimate = self._from_data(self.sample) if self.sample else self._from_support()
        self.sheet.answer(estimate)
        return self.sheet.work("mle.title")

    def _differentiate(self, function: Sym) -> None:
        sheet, density, likelihood = self.sheet, self.density, self.likelihood
        if cdf := self.goal.cdf:
            head, slope = Apply(function, (density.variable,)), Deriv(cdf.name, (density.variable,), "d")
            sheet.step(said.DensityOf(head), define(head, slope, density.term))
        if self.provided:
            sheet.note("mle.positive-factors", assumed(*self.provided))
        whole = Apply(sheet.fresh("L"), (self.name,))
        bodies = Apply(function, (entry_of(density.variable),)), density.at_entry(density.term)
        products = (over_product(each, self.count) for each in bodies)
        sheet.step("mle.likelihood", define(whole, *products, likelihood.product()))
        sheet.step("mle.logarithm", define(self.slope.body, b.call("ln", whole), likelihood.logarithm()))
        sheet.step(say("mle.differentiate", name=self.name), chain(self.slope, self._score()))

    def _score(self, values: dict[Expr, Term] | None = None) -> Term:
        return b.add(*(self.likelihood.shown(each, values) for each in self.summands))

    def _at_data(self, expr: Expr) -> Expr:
        return expr.xreplace({name: to_sympy(value) for name, value in self.values.items()})

    def _ends(self, sample: Column) -> list[ranges.End]:
        return ranges.ends(self.density, self.limits, _extremes(sample))

    def _is_inside(self, peak: Peak) -> bool:
        """Whether the derivative is zero inside the range. For any sample, that is so unless the support moves."""
        if not self.sample:
            return not any(gap(each).has(self.density.x) for each in self.limits)
        value = self._at_data(peak.value)
        if value.has(sp.zoo, sp.nan) or peak.power != 1 and value.is_positive is False:
            return False
        zero = value ** to_sympy(1 / peak.power)
        return all((each.side * (each.value - zero)).is_positive is not False for each in self._ends(self.sample))

    def _oriented(self, expr: Expr) -> tuple[Expr, list[Chain]]:
        """A product with each bracket turned to be positive, and the signs of the sums in it.

        The signs are those in the data, or in a typical sample.
        """
        likelihood, factors, provisos = self.likelihood, [], []
        for base, exponent in (each.as_base_exp() for each in sp.Mul.make_args(expr)):
            negative = self._is_typically_negative(base)
            if negative and base.is_Add:
                base, negative = -base, False
                factors.append((-1) ** exponent)
            factors.append(base**exponent)
            if base.free_symbols - {self.density.theta, likelihood.n}:
                provisos.append(relation(likelihood.shown(base), "<" if negative else ">", 0))
        return sp.Mul(*factors), provisos

    def _is_typically_negative(self, expr: Expr) -> bool:
        likelihood, point = self.likelihood, ranges.typical(self.density)
        typical = {name: 2 * body.xreplace(point) for body, name in likelihood.sums.items()} | {likelihood.n: sp.S(2)}
        return bool(self._at_data(expr).xreplace(typical).xreplace(point).is_negative)

    def _at_peak(self, peak: Peak) -> Estimate:
        sheet, likelihood, k = self.sheet, self.likelihood, peak.power
        zero, of_zero = (peak.value, []) if peak.value.is_Add else self._oriented(peak.value)
        outside, of_factor = self._oriented(peak.factor)
        if not self.sample and self._is_typically_negative(outside):
            raise InputError("mle.needs-support")
        value, factor = likelihood.shown(zero), likelihood.shown(outside)
        raised = b.sqrt(self.name) if k < 1 else b.power(self.name, k)
        provisos = list(dict.fromkeys([*of_factor, *of_zero * (k != 1)]))
        equation = iff(relation(self.slope, "=", 0), relation(raised, "=", value))
        sheet.step(say("mle.solve-provided", provisos=assumed(*provisos)) if provisos else "mle.solve", equation)
        product = b.mul(factor, b.sub(value, raised))
        sheet.step("mle.factor", chain(self.slope, product), relation(factor, ">", 0))
        sheet.note(reason := said.Peak(value, k))
        general, provided = root(value, k), (*self.provided, *provisos)
        if not self.sample:
            return Estimate(chain(hat(self.name), general), reason, provided)
        exact = from_sympy(self._at_data(peak.value) ** to_sympy(1 / k))
        put_in = self._put_in(self.sample)
        line = worked(hat(self.name), general, *[root(likelihood.shown(zero, put_in), k)] if put_in else [])
        if len(generators(exact)) > 1:
            line = sheet.with_decimal(line, exact)
        else:
            line = self.numbers.ending(worked(*line.terms, self.numbers(exact)), exact)
        return Estimate(line, reason, provided)

    def _put_in(self, sample: Column) -> dict[Expr, Term] | None:
        """Write n and the sums. Their values, unless one is too long to print exactly."""
        likelihood, lines = self.likelihood, []
        shown = {name: self._briefly(value) for name, value in self.values.items()}
        for body in likelihood.sums_in(self.score):
            name, terms = likelihood.sums[body], list[Term]()
            if len(sample) <= TERM_BY_TERM:
                each = (substitute(term_of(body), {self.density.variable: self.numbers(v)}) for v in sample.values)
                terms.append(b.plus(*each))
            line = worked(over_rows(likelihood.entry(body), self.count), *terms, *filter(None, [shown[name]]))
            lines.append(self.sheet.with_decimal(line, self.values[name]))
        name_sample(self.sheet, self.goal, sample)
        if lines:
            self.sheet.note("mle.put-in", *lines)
        return {name: each for name, each in shown.items() if each} if all(shown.values()) else None

    def _briefly(self, value: Scalar) -> Term | None:
        """A sum of logarithms as one logarithm; None for a value that has no short form."""
        if not 1 < len(generators(value)) <= _SHORT:
            return None if len(generators(value)) > 1 else self.numbers(value)
        product = sp.exp(to_sympy(value))
        return b.call("ln", self.numbers(from_sympy(product))) if product.is_Rational else self.numbers(value)

    def _from_data(self, sample: Column) -> Estimate:
        """The derivative with the data put in: it keeps one sign, or changes sign once."""
        sheet, theta, found = self.sheet, self.density.theta, self._ends(sample)
        low, high = (ranges.nearest(found, side) for side in (-1, 1))
        inside = sp.Interval.open(low.value if low else -sp.oo, high.value if high else sp.oo)
        if inside.is_empty:
            raise InputError("mle.no-parameter-fits", name=self.name.key)
        score = sp.factor(self._at_data(self.score))
        if score.free_symbols - {theta} or not score.is_rational_function(theta):
            raise NoAnswer("mle.no-closed-form")
        self._put_in(sample)
        sheet.note("mle.becomes", worked(self.slope, self._score(), term_of(score)))
        roots = [each for each in real_roots(score, theta) if inside.contains(each)] if score != 0 else []
        if len(roots) > 1 or roots and isinstance(roots[0], sp.CRootOf):
            raise NoAnswer("mle.no-closed-form")
        if roots:
            return self._finish("turning", roots[0])
        if score == 0:
            return self._flat(low, high)
        middle = sum(each.value for each in (low, high) if each) / 2 if low and high else None
        middle = middle if middle is not None else low.value + 1 if low else high.value - 1 if high else 0
        side = int(sp.sign(score.subs(theta, middle)))
        end, course = high if side > 0 else low, _COURSES[side]
        if end is None or not end.attained:
            return self._finish(course, None)
        moving = ranges.ends(
            self.density, [own for own in self.limits if gap(own).has(self.density.x)], _extremes(sample)
        )
        if by_support := end in moving:
            sheet.note(said.Extremes(self.numbers(min(sample.values)), self.numbers(max(sample.values))))
        return self._finish(course, end.value, by_support=by_support)

    def _flat(self, low: ranges.End | None, high: ranges.End | None) -> Estimate:
        if not (low and high and low.attained):
            raise NoAnswer("mle.no-closed-form")
        return self._finish("flat", low.value, self.numbers(from_sympy(high.value)))

    def _finish(self, course: said.Course, best: Expr, last: Term | None = None, by_support: bool = False) -> Estimate:
        value = None if best is None else from_sympy(best)
        trend = said.Trend(self.name, course, None if value is None else self.numbers(value), last, by_support)
        self.sheet.step(trend)
        line = None if value is None else self.numbers.ending(chain(hat(self.name)), value)
        return Estimate(line, trend, self.provided)

    def _from_support(self) -> Estimate:
        """For any sample: the likelihood is monotone, and the support stops the parameter at an extreme observation."""
        density, x = self.density, self.density.x
        point = ranges.typical(density) | {self.likelihood.n: sp.S.One}
        side = 0 if self.likelihood.sums_in(self.score) else int(sp.sign(self.score.xreplace(point)))
        found = ranges.ends(density, [each for each in self.limits if gap(each).has(x)], [x])
        bounds = [ranges.extreme(density, each) for each in found if each.side == (side or -1) and each.attained]
        if not bounds or self.likelihood.sums_in(self.score):
            raise NoAnswer("mle.no-closed-form")
        fixed = ranges.ends(density, [own for own in self.limits if not gap(own).has(x)], [x])
        bounds += [term_of(own.value) for own in fixed if own.side == (side or -1) and own.attained]
        end = bounds[0] if len(bounds) == 1 else b.call("min" if side > 0 else "max", *bounds)
        if side:
            self.sheet.note(None, relation(self._score(), ">" if side > 0 else "<", 0))
        self.sheet.step(trend := said.Trend(self.name, _COURSES[side], end, by_support=bool(side)))
        return Estimate(chain(hat(self.name), end), trend, self.provided)


def _extremes(sample: Column) -> list[Expr]:
    return [to_sympy(pick(sample.values)) for pick in (min, max)]


def real_roots(score: Expr, theta: Expr) -> list[Expr]:
    try:
        return list(dict.fromkeys(sp.Poly(sp.numer(score), theta).real_roots()))
    except (NotImplementedError, sp.polys.polyerrors.BasePolynomialError):
        raise NoAnswer("mle.no-closed-form") from None
