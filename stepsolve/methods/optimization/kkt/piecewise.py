"""The optimum of a function of one free variable that is quadratic between its kinks, by the sign of its derivative."""

from functools import cmp_to_key
from itertools import combinations, pairwise
from typing import Any

from stepsolve.exact.calculus import derivative, substitute
from stepsolve.exact.domains import domain_of, has_kink
from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import ZERO, Generator, Scalar
from stepsolve.exact.polynomials import has_degree
from stepsolve.exact.scalars import scalar_of
from stepsolve.messages.errors import Undecided
from stepsolve.methods.optimization.tools.signs import Prover, fact_of
from stepsolve.methods.worksheet import Worksheet
from stepsolve.model import build as b
from stepsolve.model.claims import System, relation
from stepsolve.model.steps import Work
from stepsolve.model.terms import Call, Sym, Term, rebuild, walk
from stepsolve.model.theorems.piecewise import Eliminated, Monotone
from stepsolve.questions.piecewise import AboutPieces, PiecewiseOptimum, TurningPoint

Interval = tuple[Scalar | None, Scalar | None]


def need(condition: object) -> None:
    if not condition:
        raise Undecided("value.has-symbols")


def _branches(term: Term) -> tuple[Term, ...]:
    match term:
        case Call("abs", (body,)):
            return body, b.neg(body)
        case Call("max" | "min", args):
            return args
    return ()


def inside(interval: Interval) -> Scalar:
    low, high = interval
    if low is None:
        return ZERO if high is None else high - 1
    return low + 1 if high is None else (low + high) / 2


class Line:
    """The objective along the line that the constraint leaves. Undecided is raised for any other problem."""

    def __init__(self, goal: AboutPieces[Any]) -> None:
        program, self.signs = goal.program, Prover(map(fact_of, goal.bounds))
        self.objective, self.unknowns = program.objective, tuple(map(symbol, program.variables))
        need(len(self.unknowns) == len(program.constraints) + 1 <= 2)
        sides = (side for each in program.constraints for side in each.terms)
        need(all(self.signs.shows(fact_of(each)) for each in domain_of(self.objective, *sides)))
        self.x, self.solved = self.unknowns[0], dict[Generator, Scalar]()
        self.normal: Scalar = ZERO
        for gap, sign in map(fact_of, program.constraints):
            self.normal = derivative(gap, y := self.unknowns[1])
            need(sign == "=" and has_degree(1, gap, self.unknowns) and self.signs.shows((self.normal, "!=")))
            self.solved[y] = y.value() - gap / self.normal

    def along(self, term: Term) -> Scalar:
        return substitute(scalar_of(term), self.solved)

    def side(self, value: Scalar) -> int:
        if not value:
            return 0
        is_positive = self.signs.positive(value)
        need(is_positive or self.signs.positive(-value))
        return 1 if is_positive else -1

    def compare(self, left: Scalar, right: Scalar) -> int:
        return self.side(left - right)

    def zeros(self, value: Scalar) -> list[Scalar]:
        need(has_degree(1, value, (self.x,)))
        slope = derivative(value, self.x)
        return [self.x.value() - value / slope] if self.side(slope) else []

    def intervals(self, marks: list[Scalar]) -> list[Interval]:
        ordered = sorted(set(marks), key=cmp_to_key(self.compare))
        return list(pairwise([None, *ordered, None]))

    def branch(self, term: Term, at: Scalar) -> Term:
        """The term with each kink replaced by the branch that it takes at the point."""
        term = rebuild(term, lambda part: self.branch(part, at))
        if not (options := _branches(term)):
            return term
        by_value = {substitute(self.along(each), {self.x: at}): each for each in options}
        ordered = sorted(by_value, key=cmp_to_key(self.compare))
        return by_value[ordered[0 if isinstance(term, Call) and term.name == "min" else -1]]

    def formula(self, interval: Interval) -> Scalar:
        return self.along(self.branch(self.objective, inside(interval)))

    def kinks(self) -> list[Scalar]:
        pairs = (pair for part in walk(self.objective) for pair in combinations(_branches(part), 2))
        return [zero for p, q in pairs for zero in self.zeros(self.along(p) - self.along(q))]

    def pieces(self) -> list[Interval]:
        """Split at each kink, and at each stationary point."""
        marks = self.kinks()
        for low, high in self.intervals(marks):
            for zero in self.zeros(derivative(self.formula((low, high)), self.x)):
                if (low is None or self.side(zero - low) > 0) and (high is None or self.side(high - zero) > 0):
                    marks.append(zero)
        return self.intervals(marks)


def piecewise_optimum(sheet: Worksheet, goal: PiecewiseOptimum) -> Work:
    line, program = Line(goal), goal.program
    x, intervals, towards = line.x, line.pieces(), 1 if program.maximize else -1
    formulas = list(map(line.formula, intervals))
    slopes = [derivative(each, x) for each in formulas]
    sides = [line.side(substitute(slope, {x: inside(own)})) for slope, own in zip(slopes, intervals, strict=True)]
    turn = sides.count(towards)
    need(0 < turn < len(sides) and sides == [towards] * turn + [-towards] * (len(sides) - turn))
    eliminated = None
    for value in line.solved.values():
        eliminated = Eliminated(relation(program.variables[1], "=", sheet.entry(value)))
        sheet.step(eliminated, System((eliminated.solved,)))
    pieces = []
    for interval, formula, slope, side in zip(intervals, formulas, slopes, sides, strict=True):
        low, high = (None if end is None else sheet.entry(end) for end in interval)
        terms = sheet.entry(formula), sheet.entry(slope)
        pieces.append(Monotone(eliminated, goal.name, program.variables[0], low, high, *terms, side > 0))
        sheet.step(pieces[-1])
    best = intervals[turn][0]
    assert best is not None
    point = {x: best} | {y: substitute(value, {x: best}) for y, value in line.solved.items()}
    multiplier: tuple[Sym, Term] | None = None
    if line.solved and not has_kink(program.objective):
        pull = substitute(derivative(scalar_of(program.objective), line.unknowns[1]), point)
        multiplier = sheet.fresh("ν", "μ", "β"), sheet.entry(towards * pull / line.normal)
    least = sheet.entry(substitute(formulas[turn], point))
    sheet.answer(TurningPoint(tuple(pieces), tuple(map(sheet.entry, point.values())), least, multiplier))
    return sheet.work("piecewise.title")
