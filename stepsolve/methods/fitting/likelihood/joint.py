"""Several parameters, a median, or a prior: maximize over one parameter after another."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

import sympy as sp

from stepsolve.exact.bridge import from_sympy, to_sympy
from stepsolve.exact.expressions import expr_of, term_of
from stepsolve.exact.numbers import Scalar, symbols
from stepsolve.inputs.posed.likelihood import TypedDensity
from stepsolve.messages.errors import InputError, NoAnswer, Undecided, Undefined
from stepsolve.methods.fitting.likelihood import cumulative, ranges
from stepsolve.methods.fitting.likelihood.densities import Density, Expr, closed, gap, opened
from stepsolve.methods.fitting.likelihood.likelihood import Likelihood
from stepsolve.methods.fitting.likelihood.mle import name_sample, real_roots
from stepsolve.methods.fitting.likelihood.stages import Direction, Model
from stepsolve.methods.fitting.notation import over_product, over_rows
from stepsolve.methods.fitting.samples import TERM_BY_TERM, Column, Numbers
from stepsolve.methods.worksheet import Worksheet, worked
from stepsolve.model import build as b
from stepsolve.model.claims import Chain, assumed, chain, define, iff, relation
from stepsolve.model.steps import Message, Work, say
from stepsolve.model.terms import Apply, Deriv, Sym, Term, names_in, substitute, walk
from stepsolve.model.theorems.joint import AtData, AtMedian, Crest, Edge, Middle, Stage
from stepsolve.model.theorems.likelihood import DensityOf, Extremes
from stepsolve.questions.goal import Posed
from stepsolve.questions.joint import Found, JointEstimation

_SHORT = 40  # the most parts of an exact value that is written out


def estimation(
    sheet: Worksheet, typed: TypedDensity, family: str | None, sample: Column | None, notes: tuple[Message, ...]
) -> Posed:
    sheet.reserve(typed.term, typed.variable, typed.prior or b.ONE, *(u for own in typed.conditions for u in own.terms))
    count = sheet.fresh("N", "m") if Sym("l") in names_in(typed.term) else sheet.fresh("n", "m", "N")
    try:
        model = _model(typed, family, count).with_plain_bars()
    except (Undecided, Undefined) as error:
        raise InputError("mle.bad-density", why=error.message) from None
    density = model.density
    goal = JointEstimation(
        typed.variable,
        count,
        Numbers(sheet, [sample]).vector(sample) if sample else None,
        notes,
        function=sheet.claim("f", "g"),
        density=density.term,
        conditions=density.stated(density.conditions),
        is_opened=any(own not in typed.conditions for own in density.conditions),
        inferred=density.stated(density.inferred),
        limits=density.stated(model.limits),
        cdf=define(Apply(sheet.claim("F", "G"), (typed.variable,)), typed.term) if typed.is_cdf else None,
        parameters=typed.parameters,
        prior=define(Apply(sheet.claim("g", "h", "q"), model.names), typed.prior) if typed.prior else None,
    )
    return Posed(goal, JointEstimator(sheet, goal, model, sample).work())


def _model(typed: TypedDensity, family: str | None, count: Sym) -> Model:
    """The range is where the conditions hold and every factor is positive. A support that moves has its ends."""
    names, x = tuple(own.name for own in typed.parameters), expr_of(typed.variable)
    thetas, term = set(map(expr_of, names)), cumulative.density_from(typed).term if typed.is_cdf else typed.term
    typed_once = {(gap(own), own.links[0].sign[1:]): own for own in typed.conditions}.values()
    limits = [closed(own) if gap(own).has(x) and gap(own).free_symbols & thetas else own for own in typed_once]
    inside = {gap(own): own if gap(own).has(x) or gap(own).free_symbols - thetas else opened(own) for own in typed_once}
    conditions = tuple(own for margin, own in inside.items() if not margin.is_number)
    density = Density(term, typed.variable, names[0], conditions, typed.key, family)
    prior = replace(density, term=typed.prior or b.ONE)
    strict = [key for key, own in inside.items() if own == opened(own)]
    bases = (own for own in {**density.powers, **prior.powers} if not isinstance(own, sp.factorial))
    inferred = [relation(term_of(own), ">", 0) for own in bases if not own.is_positive and own not in strict]
    for own in map(gap, (*limits, *inferred)):
        if own.free_symbols & thetas and any(not own.diff(letter).is_number for letter in (*thetas, x)):
            raise InputError("joint.bad-range")
        if own.is_number and not own.is_positive:
            raise InputError("mle.no-range", name=names[0].key)
    return Model(replace(density, inferred=tuple(inferred)), prior, names, (*limits, *inferred), count)


@dataclass(frozen=True, slots=True)
class Move:
    """How one parameter is settled for any sample. With no ``reason``, only the data can settle it."""

    direction: Direction
    reason: Crest | Edge | AtMedian | None
    value: Expr = None


class JointEstimator:
    def __init__(self, sheet: Worksheet, goal: JointEstimation, model: Model, sample: Column | None) -> None:
        self.sheet, self.goal, self.model, self.sample = sheet, goal, model, sample
        self.log, self.numbers = sheet.fresh("ℓ", "l"), Numbers(sheet, [sample] if sample else [])
        self.values: dict[Expr, Expr] = {}  # of the parameters that are settled
        self.settled: dict[Term, Term] = {}

    def work(self) -> Work:
        if self.sample:
            ranges.require_possible(self.model.density, self.sample)
        self._require_own_ranges()
        moves = list(self._plan())
        self._write_function()
        if len(moves) > 1:
            self.sheet.note(say("joint.in-turn", names=[move.direction.name for move in moves]))
        if self.sample:
            self.sheet.answer(self._for_data(moves, self.sample))
        else:
            self.sheet.answer(tuple(map(self._for_any_sample, moves)))
        return self.sheet.work("joint.map-title" if self.goal.prior else "mle.title")

    def _require_own_ranges(self) -> None:
        """A condition that ties parameters together must follow from the support, as b > a does from a ≤ x ≤ b."""
        model, x = self.model, self.model.density.x
        seen = _extremes(self.sample) if self.sample else [sp.S.Zero, sp.S.One]
        for margin in map(gap, model.limits):
            tied = [name for name in model.names if margin.has(expr_of(name))]
            for name in tied if len(tied) > 1 else ():
                own = Direction(model, name)
                end = ranges.nearest(ranges.ends(own.density, own.limits, seen), -sp.sign(margin.diff(own.theta)))
                margin = margin.subs(own.theta, end.value if end else x)
            if len(tied) > 1 and not margin.is_positive:
                raise NoAnswer("joint.tied", names=[name.key for name in tied])

    def _plan(self) -> Iterator[Move]:
        """Each time, a parameter whose best value depends on none that is still open."""
        pending, settled = [Direction(self.model, name) for name in self.model.names], list[Sym]()
        while pending:
            moves = (_move(own, settled) for own in pending)
            move = next((own for own in moves if own.reason), Move(pending[0], None))
            if not move.reason and (len(pending) > 1 or not self.sample):
                raise NoAnswer("joint.no-closed-form", names=[own.name.key for own in pending])
            pending.remove(move.direction)
            settled.append(move.direction.name)
            yield move

    def _write_function(self) -> None:
        sheet, goal, density = self.sheet, self.goal, self.model.density
        likelihood, whole = Likelihood(density, goal.count), sheet.fresh("L")
        if goal.cdf:
            head, slope = Apply(goal.function, (goal.variable,)), Deriv(goal.cdf.name, (goal.variable,), "d")
            sheet.step(DensityOf(head), define(head, slope, density.term))
        bodies = Apply(goal.function, (goal.entry,)), density.at_entry(density.term)
        products = (over_product(body, goal.count) for body in bodies)
        sheet.step("mle.likelihood", define(whole, *products, likelihood.product()))
        if not goal.prior:
            sheet.step("mle.logarithm", define(self.log, b.call("ln", whole), likelihood.logarithm()))
            return
        logs = [
            (b.ONE if base == sp.E else b.call("ln", term_of(base)), k) for base, k in self.model.prior.powers.items()
        ]
        both = b.add(likelihood.logarithm(), *(b.mul(term_of(exponent), log) for log, exponent in logs))
        sheet.step(
            "joint.posterior", define(self.log, b.add(b.call("ln", whole), b.call("ln", goal.prior_density)), both)
        )

    def _argue(self, move: Move) -> None:
        """Why the value is the best, for any sample."""
        sheet, name, reason = self.sheet, move.direction.name, move.reason
        if isinstance(reason, AtMedian):
            sheet.step(reason)
            return
        slope = Deriv(self.log, (name,), "partial" if self.model.names[1:] else "d")
        line, words = chain(slope, move.direction.slope), say("mle.differentiate", name=name)
        if isinstance(reason, Edge):
            sheet.step(words, line.then(">" if reason.course == "rising" else "<", 0))
            sheet.note(reason)
            return
        sheet.step(words, line)
        if reason:
            raised, provided = b.power(name, reason.power), reason.provided
            words = say("mle.solve-provided", provisos=assumed(*provided)) if provided else say("mle.solve")
            sheet.note(words, iff(relation(slope, "=", 0), relation(raised, "=", reason.value)))
            product = b.mul(reason.factor, b.sub(reason.value, raised))
            sheet.note("mle.factor", chain(slope, product), relation(reason.factor, ">", 0))
            sheet.note(reason)

    def _for_any_sample(self, move: Move) -> Found:
        assert move.reason
        self._argue(move)
        return Found(move.reason, self._line(move.reason))

    def _line(self, reason: Stage) -> Chain:
        return chain(b.hat(reason.parameter), *filter(None, [self.goal.general(reason)]))

    def _for_data(self, moves: list[Move], sample: Column) -> tuple[Found, ...]:
        """First see which of the general arguments fit this sample, and then write them."""
        trial = JointEstimator(self.sheet.scratch(), self.goal, self.model, sample)
        fitting = zip(moves, list(trial._settle(moves, sample)), strict=False)
        for move, found in fitting:
            self._argue(replace(move, reason=None) if isinstance(found.reason, AtData) else move)
        name_sample(self.sheet, self.goal, sample)
        return tuple(self._settle(moves, sample))

    def _settle(self, moves: list[Move], sample: Column) -> Iterator[Found]:
        for move in moves:
            own = move.direction
            ends = ranges.ends(own.density, own.limits, _extremes(sample))
            if isinstance(move.reason, AtMedian):
                found = self._at_median(move.reason, ends, sample)
            else:
                found = self._by_formula(move, ends, sample) or self._by_course(own, ends, sample)
            yield found
            if found.line is None:
                return
            self.settled[own.name] = self.goal.put_in(found.line.exact_end, self.settled)
            if own.theta not in self.values:
                self.values[own.theta] = expr_of(found.line.exact_end)

    def _at_median(self, reason: AtMedian, ends: list[ranges.End], sample: Column) -> Found:
        ordered = sorted(sample.values)
        low, high = ordered[(len(sample) - 1) // 2], ordered[len(sample) // 2]
        if not all(_is_within(to_sympy(own), ends) for own in (low, high)):
            raise NoAnswer("joint.median-outside", name=reason.parameter.key)
        middle = self.numbers(low), self.numbers(high)
        self.sheet.note(Middle(*middle))
        line = chain(b.hat(reason.parameter), *[b.frac(b.plus(*middle), 2)] * (low != high))
        return Found(reason, self.numbers.ending(line, (low + high) / 2), middle if low != high else None)

    def _at_data(self, own: Direction, expr: Expr, sample: Column) -> Expr:
        likelihood = own.likelihood
        sums = {likelihood.sums[body]: self._total(own, body, sample) for body in likelihood.sums_in(expr)}
        return expr.xreplace(sums | self.values | {likelihood.n: sp.S(len(sample))})

    def _total(self, own: Direction, body: Expr, sample: Column) -> Expr:
        """The sum of a function of x. A polynomial is summed by its powers, which is quick for a long sample."""
        body, x = body.xreplace(self.values), own.density.x
        if not body.is_polynomial(x):
            return to_sympy(own.likelihood.sum_at(body, sample))
        terms = sp.Poly(body, x).terms()
        return sp.Add(*(c * (to_sympy(own.likelihood.sum_at(x**k, sample)) if k else len(sample)) for (k,), c in terms))

    def _is_short(self, value: Scalar) -> bool:
        return bool(symbols(value)) or len(list(walk(self.numbers(value)))) <= _SHORT

    def _put_in(self, own: Direction, expr: Expr, sample: Column) -> None:
        lines = []
        for body in own.likelihood.sums_in(expr):
            shown, total = substitute(term_of(body), self.settled), from_sympy(self._total(own, body, sample))
            each = (substitute(shown, {self.goal.variable: self.numbers(value)}) for value in sample.values)
            terms = [b.plus(*each)] if len(sample) <= TERM_BY_TERM else []
            terms += [self.numbers(total)] if self._is_short(total) else []
            line = worked(over_rows(own.density.at_entry(shown), self.goal.count), *terms)
            lines.append(self.sheet.with_decimal(line, total))
        if lines:
            self.sheet.note("mle.put-in", *lines)

    def _by_formula(self, move: Move, ends: list[ranges.End], sample: Column) -> Found | None:
        """None if the general argument does not fit this sample."""
        own, reason, extremes = move.direction, move.reason, list(map(self.numbers, _bounds(sample)))
        if isinstance(reason, Edge):
            value = expr_of(substitute(reason.value, dict(zip(self.goal.extremes, extremes, strict=True))))
            if not _is_within(value, ends):
                return None
            self.sheet.note(Extremes(*extremes))
            return Found(reason, self.numbers.ending(chain(b.hat(own.name)), from_sympy(value)))
        if not isinstance(reason, Crest):
            return None
        peak = own.likelihood.peak(own.score)
        provided = [self._at_data(own, expr, sample) for expr in own.oriented(peak.factor)[1]] if peak else []
        value = self._at_data(own, move.value, sample) ** to_sympy(1 / reason.power)
        margins = [*provided, *(end.side * (end.value - value) for end in ends)]
        factored = (margin if margin.is_number else sp.factor(margin) for margin in margins)
        if value.has(sp.zoo, sp.nan) or not all(map(self.model.is_plainly_positive, factored)):
            return None
        self._put_in(own, move.value, sample)
        exact = from_sympy(value)
        if not self._is_short(exact):  # the formula stands for the value
            self.values[own.theta] = value
            return Found(reason, self.sheet.with_decimal(self._line(reason), exact))
        return Found(reason, self.numbers.ending(self._line(reason), exact))

    def _by_course(self, own: Direction, ends: list[ranges.End], sample: Column) -> Found:
        """The derivative with the data put in: it keeps one sign, or changes sign once."""
        theta, score = own.theta, sp.factor(self._at_data(own, own.score, sample))
        outside, moving = score.as_independent(theta, as_Add=False)
        is_signed = any(self.model.is_plainly_positive(side * outside) for side in (1, -1))
        if not is_signed or moving.free_symbols - {theta} or not moving.is_rational_function(theta):
            raise NoAnswer("joint.no-closed-form", names=[own.name.key])
        low, high = (ranges.nearest(ends, side) for side in (-1, 1))
        inside = sp.Interval.open(low.value if low else -sp.oo, high.value if high else sp.oo)
        if inside.is_empty:
            raise InputError("mle.no-parameter-fits", name=own.name.key)
        roots = [root for root in real_roots(moving, theta) if inside.contains(root)] if moving.has(theta) else []
        first = sp.Interval.open(inside.inf, roots[0]) if roots else inside
        side = sp.sign(score.subs(theta, _point_of(first)).xreplace(self.model.typical))
        end = high if side > 0 else low
        best = roots[0] if roots else end.value if end and end.attained else None
        if roots[1:] or isinstance(best, sp.CRootOf) or roots and side < 0:
            raise NoAnswer("joint.no-closed-form", names=[own.name.key])
        if best is not None and sp.denom(moving).subs(theta, best) == 0:
            raise NoAnswer("joint.infinite", name=own.name.key, end=str(best))
        self._put_in(own, own.score, sample)
        self.sheet.note(
            say("joint.becomes", name=own.name), worked(substitute(own.slope, self.settled), term_of(score))
        )
        line = None if best is None else self.numbers.ending(chain(b.hat(own.name)), from_sympy(best))
        settled = tuple((name, self.settled[name]) for name in self.model.names if name in self.settled)
        reason = AtData(
            own.name,
            settled,
            "turning" if roots else "rising" if side > 0 else "falling",
            line.terms[1] if line else None,
        )
        self.sheet.note(reason)
        return Found(reason, line)


def _move(direction: Direction, settled: list[Sym]) -> Move:
    if reason := direction.median() or direction.edge():
        return Move(direction, reason)
    return Move(direction, *direction.crest(settled) or (None,))


def _bounds(sample: Column) -> tuple[Fraction, Fraction]:
    return min(sample.values), max(sample.values)


def _extremes(sample: Column) -> list[Expr]:
    return list(map(to_sympy, _bounds(sample)))


def _is_within(value: Expr, ends: list[ranges.End]) -> bool:
    margins = ((end.side * (end.value - value), end.attained) for end in ends)
    return all(margin.is_nonnegative if attained else margin.is_positive for margin, attained in margins)


def _point_of(interval: sp.Interval) -> Expr:
    low, high = interval.inf, interval.sup
    if low.is_finite and high.is_finite:
        return (low + high) / 2
    return low + 1 if low.is_finite else high - 1 if high.is_finite else sp.S.Zero
