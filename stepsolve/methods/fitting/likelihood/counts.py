"""Maximum likelihood from the number of observations in each piece of a density, or at each value of a table."""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction

from stepsolve.exact.calculus import beyond, derivative, substitute
from stepsolve.exact.decide import evident_sign, is_real, sign
from stepsolve.exact.factoring import factorise
from stepsolve.exact.numbers import ZERO, Scalar, denominator, numerator, product, symbols, total
from stepsolve.exact.polynomials import affine_row, has_degree
from stepsolve.exact.radicals import roots_of
from stepsolve.exact.scalars import scalar_of
from stepsolve.inputs.posed.likelihood import TypedPieces
from stepsolve.messages.errors import InputError, NoAnswer
from stepsolve.methods.fitting.likelihood.pieces import Distribution
from stepsolve.methods.fitting.samples import Column, Numbers
from stepsolve.methods.roots import listed_roots
from stepsolve.methods.worksheet import Worksheet, alike, worked
from stepsolve.model import build as b
from stepsolve.model.claims import Chain, Link, assumed, chain, define, iff, relation
from stepsolve.model.steps import Message, Work, say
from stepsolve.model.terms import Apply, Deriv, Term
from stepsolve.model.theorems import pieces as said
from stepsolve.questions.pieces import CountedEstimate, PiecewiseEstimation

_IN_NUMBERS = 40  # the most observations whose likelihood is written with numbers for its exponents


def estimation(
    sheet: Worksheet, typed: TypedPieces, values: Term | None, notes: tuple[Message, ...]
) -> PiecewiseEstimation:
    sheet.reserve(typed.variable, typed.parameter)
    letter = sheet.claim("N", "M", "K")
    return PiecewiseEstimation(
        typed.variable,
        sheet.claim("n", "m"),
        values,
        notes,
        pieces=typed.pieces,
        is_cdf=typed.is_cdf,
        parameter=typed.parameter,
        key=typed.key,
        conditions=typed.conditions,
        counts=tuple(b.sym(letter.name, k + 1) for k in range(len(typed.pieces))),
    )


class CountEstimator:
    def __init__(self, sheet: Worksheet, goal: PiecewiseEstimation, sample: Column | None) -> None:
        self.sheet, self.goal, self.name = sheet, goal, goal.parameter
        self.distribution = Distribution(goal)
        self.theta = self.distribution.theta
        self.counts = self.distribution.counts(sample) if sample else None
        self.slope = Deriv(Apply(sheet.fresh("ℓ", "l"), (self.name,)), (self.name,), "d")

    def work(self) -> Work:
        inside = self._write_range()
        is_late = self.counts is not None and sum(self.counts) > _IN_NUMBERS
        if not is_late:
            self._write_counts()
        exponents = list(map(scalar_of, self.goal.counts) if is_late or not self.counts else map(Fraction, self.counts))
        powers = self._write_likelihood(exponents)
        self._write_slope(say("mle.differentiate", name=self.name), powers)
        if self.counts and is_late:
            self._write_counts()
            self._write_slope(say("mle.becomes"), powers := self._powers(list(map(Fraction, self.counts))))
        line, reason = (self._from_data if self.counts else self._for_any_sample)(self._score(powers))
        self.sheet.answer(CountedEstimate(line, reason, (inside,)))
        return self.sheet.work("mle.title")

    def _write_range(self) -> Chain:
        sheet, goal, low, high = self.sheet, self.goal, self.distribution.low, self.distribution.high
        if goal.is_cdf:
            slopes = (Deriv(piece.term, (goal.variable,), "d") for piece in goal.pieces)
            sheet.step("mle.differentiate-pieces", *map(chain, slopes, self.distribution.densities))
        if goal.is_table:
            line = relation(b.plus(*self.distribution.densities), "=", 1)
            sheet.note(said.SumsToOne(line), line)
        limits = chain(self.name)
        if low and high:
            limits = relation(sheet.term(low.value), "<=" if low.attained else "<", self.name)
        elif low:
            limits = relation(self.name, ">=" if low.attained else ">", sheet.term(low.value))
        if high:
            limits = limits.then("<=" if high.attained else "<", sheet.term(high.value))
        inside = Chain(limits.terms, tuple(Link("<" if link.sign[0] == "<" else ">") for link in limits.links))
        sheet.step(said.ParameterRange(limits, inside), assumed(inside))
        return inside

    def _write_counts(self) -> None:
        goal = self.goal
        counted = said.Counted(goal.counts, tuple(piece.value or piece.where for piece in goal.pieces), goal.count)
        if self.counts:
            self.sheet.step(counted, *map(define, goal.counts, self.counts), define(goal.count, sum(self.counts)))
        else:
            self.sheet.step(counted, define(goal.count, b.add(*goal.counts)))
            self.sheet.note(say("mle.each-seen", counts=assumed(*goal.each_seen)))

    def _powers(self, exponents: Sequence[Scalar]) -> dict[Scalar, Scalar]:
        """The exponent of each base in the likelihood. Every base is positive inside the parameter's range."""
        distribution, powers = self.distribution, defaultdict[Scalar, Scalar](lambda: ZERO)
        for weight, exponent in zip(distribution.weights, exponents, strict=True):
            number, factors = factorise(weight)
            powers[Fraction(abs(number.numerator))] += exponent
            powers[Fraction(number.denominator)] -= exponent
            for factor, count in factors:
                if any(is_real(root) and distribution.is_inside(root) for root, _ in roots_of(factor, self.theta)):
                    raise InputError("mle.needs-range", name=self.name.key)
                powers[factor * sign(substitute(factor, {self.theta: distribution.typical}))] += count * exponent
        ordered = sorted(powers.items(), key=lambda pair: bool(symbols(pair[0])))
        return {base: exponent for base, exponent in ordered if base != 1 and exponent != 0}

    def _write_likelihood(self, exponents: Sequence[Scalar]) -> dict[Scalar, Scalar]:
        sheet, distribution, powers = self.sheet, self.distribution, self._powers(exponents)
        is_whole = distribution.weights == list(map(scalar_of, distribution.densities))
        weights = tuple(distribution.densities if is_whole else map(sheet.term, distribution.weights))
        raised = [b.power(own, sheet.term(count)) for own, count in zip(weights, exponents, strict=True) if count != 0]
        likelihood = Apply(sheet.fresh("L"), (self.name,))
        start, collected = b.mul(*raised), self._collected(powers)
        definition = define(likelihood, *[start] * (not alike(start, collected)), collected)
        sheet.step(said.ProductOfPieces(likelihood, weights, is_whole), definition)
        logarithms = (self._times(exponent, b.call("ln", sheet.term(base))) for base, exponent in powers.items())
        sheet.step("mle.logarithm", define(self.slope.body, b.call("ln", likelihood), b.add(*logarithms)))
        return powers

    def _collected(self, powers: dict[Scalar, Scalar]) -> Term:
        above, below = list[Term](), list[Term]()
        numbers = {base: own for base, own in powers.items() if not symbols(base) and isinstance(own, Fraction)}
        for base, exponent in (pair for pair in powers.items() if pair[0] not in numbers):
            is_below = self._is_negative(exponent)
            shown = b.power(self.sheet.term(base), self.sheet.term(-exponent if is_below else exponent))
            (below if is_below else above).append(shown)
        number = product(base ** int(exponent) for base, exponent in numbers.items())
        top, bottom = map(self.sheet.term, (numerator(number), denominator(number)))
        return b.frac(b.mul(top, *above), b.mul(bottom, *below))

    def _is_negative(self, value: Scalar) -> bool:
        """With every count at 1."""
        return sign(substitute(value, dict.fromkeys(symbols(value) - {self.theta}, Fraction(1)))) < 0

    def _times(self, exponent: Scalar, term: Term) -> Term:
        if self._is_negative(exponent):
            return b.neg(b.mul(self.sheet.term(-exponent), term))
        return b.mul(self.sheet.term(exponent), term)

    def _score(self, powers: dict[Scalar, Scalar]) -> Scalar:
        return total(exponent * derivative(base, self.theta) / base for base, exponent in powers.items())

    def _write_slope(self, words: Message, powers: dict[Scalar, Scalar]) -> None:
        sheet, summands = self.sheet, []
        for base, exponent in (pair for pair in powers.items() if symbols(pair[0])):
            top = exponent * derivative(base, self.theta)
            is_negative = self._is_negative(substitute(top, {self.theta: self.distribution.typical}))
            fraction = b.frac(sheet.factored(-top if is_negative else top), sheet.term(base))
            summands.append(b.neg(fraction) if is_negative else fraction)
        if not (score := self._score(powers)):
            raise NoAnswer("mle.constant-likelihood", name=self.name.key)
        bases = [base for base in powers if symbols(base)]
        together = [b.frac(sheet.term(score * product(bases)), b.mul(*map(sheet.term, bases)))] * (len(bases) > 1)
        sheet.step(words, worked(self.slope, b.add(*summands), *together * (not symbols(score) - {self.theta})))

    def _for_any_sample(self, score: Scalar) -> tuple[Chain, said.CountedPeak]:
        sheet, goal, top = self.sheet, self.goal, numerator(score)
        moving = [factor for factor, _ in factorise(top)[1] if self.theta in symbols(factor)]
        if len(moving) != 1 or not has_degree(1, top, (self.theta,)):
            raise NoAnswer("mle.counts-need-data")
        slope, rest = affine_row(top, (self.theta,))
        peak, below = -rest / slope, denominator(score)
        if sign(substitute(below, {self.theta: self.distribution.typical})) < 0:
            slope, below = -slope, -below
        if evident_sign(beyond(-slope, dict.fromkeys(symbols(slope), (ZERO, 1)))) != 1:
            raise NoAnswer("mle.counts-need-data")
        value = self._quotient(peak)
        factor = b.frac(sheet.factored(-slope), self._collected(self._oriented(below)))
        sheet.step("mle.solve", iff(relation(self.slope, "=", 0), relation(self.name, "=", value)))
        sheet.step("mle.factor", chain(self.slope, b.mul(factor, b.sub(value, self.name))), relation(factor, ">", 0))
        sheet.note(reason := said.CountedPeak(value))
        line, size = chain(b.hat(self.name), value), total(map(scalar_of, goal.counts))
        if not symbols(denominator(peak * size)):
            line = line.then("=", self._quotient(peak * size / scalar_of(goal.count)))
        return line, reason

    def _quotient(self, value: Scalar) -> Term:
        """With any minus sign in the numerator."""
        side = -1 if self._is_negative(denominator(value)) else 1
        return b.frac(self.sheet.term(side * numerator(value)), self.sheet.factored(side * denominator(value)))

    def _oriented(self, positive: Scalar) -> dict[Scalar, Scalar]:
        """A positive product, as powers of bases that are each positive."""
        number, factors = factorise(positive)
        signs = (sign(substitute(factor, {self.theta: self.distribution.typical})) for factor, _ in factors)
        powers = {side * factor: Fraction(count) for side, (factor, count) in zip(signs, factors, strict=True)}
        return {abs(number): Fraction(1), **powers}

    def _from_data(self, score: Scalar) -> tuple[Chain | None, said.CountedTrend]:
        sheet, distribution, top = self.sheet, self.distribution, numerator(score)
        roots = [(root, times) for root, times in roots_of(top, self.theta) if is_real(root)]
        inside = [(root, times) for root, times in roots if distribution.is_inside(root)]
        if not inside:
            is_rising = sign(substitute(score, {self.theta: distribution.typical})) > 0
            end = distribution.high if is_rising else distribution.low
            return self._finish("rising" if is_rising else "falling", end.value if end and end.attained else None)
        root, times = inside[0]
        if inside[1:] or times > 1 or sign(substitute(derivative(score, self.theta), {self.theta: root})) > 0:
            raise NoAnswer("mle.no-closed-form")
        if has_degree(1, top, (self.theta,)):
            sheet.step("mle.solve", iff(relation(self.slope, "=", 0), relation(self.name, "=", sheet.term(root))))
        else:
            sheet.step("mle.solve", listed_roots(sheet, product(own for own, _ in factorise(top)[1]), self.theta)[0])
        return self._finish("turning", root)

    def _finish(self, course: said.Course, best: Scalar | None) -> tuple[Chain | None, said.CountedTrend]:
        trend = said.CountedTrend(self.name, course, None if best is None else self.sheet.term(best))
        self.sheet.note(trend)
        return None if best is None else Numbers(self.sheet, []).ending(chain(b.hat(self.name)), best), trend
