"""Operations on all the lines of a determinant of order n, each proved at every entry of every order."""

from collections.abc import Callable
from dataclasses import replace

import sympy as sp

from stepsolve.exact.indexed import Expr, expression, whole
from stepsolve.kernel.algebra.indexed import is_zero
from stepsolve.kernel.core.citing import Place, Refuted, checks, require
from stepsolve.kernel.decide.naturals import Form, for_all, holds
from stepsolve.kernel.decide.patterns import Lines, is_between, is_defined, is_same
from stepsolve.kernel.evaluation.scope import Relation
from stepsolve.kernel.theorems import recurrences  # noqa: F401 (importing it enters the rest of the family's checks)
from stepsolve.kernel.theorems.working import Working
from stepsolve.model import build as b
from stepsolve.model.claims import Axis
from stepsolve.model.patterns import NOT_NEGATIVE, POSITIVE, picture_parts
from stepsolve.model.terms import Big, Sym, Term
from stepsolve.model.theorems import patterns as said

Entries = Callable[..., Expr]  # of the count, a line, a place along it, and any other forms
_FIRST = Form(1)
_INDEX, _INNER = whole("#line"), whole("#place")


class Rewrite(Working):
    """One step: the determinants that it replaces, and those that it may put in their place."""

    def __init__(self, theorem: said.Rewriting, at: Place, axis: Axis = "row") -> None:
        super().__init__(at)
        self.line, self.turned = theorem.line, axis == "column"
        self.after = self.determinants_in(self.right_sides(self.line)[0])
        self.gone = [own for own in self.determinants_in(self.last) if picture_parts(own) and own not in self.after]
        require(self.gone, "a determinant to work on")

    def lines(self, determinant: Term) -> Lines:
        return Lines(self.pattern_of(determinant), self.turned)

    def shown(self, count: Form, size: Form, entries: Entries, *others: Form) -> Expr:
        """The unknown for a determinant of the new line that has this size and these entries."""
        for determinant in self.after:
            lines = self.lines(determinant)

            def agrees(count: Form, line: Form, place: Form, *others: Form, lines: Lines = lines) -> bool:
                return is_zero(lines.entry(count, line, place) - entries(count, line, place, *others))

            if lines.size(count) == size and lines.everywhere(agrees, count, *others):
                return self.value(determinant, count)
        raise Refuted("the entries of the new determinant")

    def at_index(self, formula: Term, index: Sym, count: Form, value: Expr) -> Expr:
        return expression(formula, {self.letter: count.expr, index: value})

    def proving(self, worth: Callable[[Lines, Form], Expr]) -> list[Relation]:
        """``worth`` gives what a determinant that is gone equals, at a count."""

        def is_equal(count: Form) -> bool:
            before = self.value(self.last, count, {own: worth(self.lines(own), count) for own in self.gone})
            return all(is_zero(before - self.value(side, count)) for side in self.line.terms[1:])

        require(for_all(is_equal, self.count), "the value")
        return self.establishing(self.line)

    def operating(
        self, entries: Callable[[Lines, Form, Form, Form], Expr], factor: Callable[[Form, Form], Expr] | None = None
    ) -> list[Relation]:
        """The determinant is one with these entries, times a factor that comes from the count and the size."""

        def worth(old: Lines, count: Form) -> Expr:
            new = self.shown(count, old.size(count), lambda *forms: entries(old, *forms))
            return new * factor(count, old.size(count)) if factor else new

        return self.proving(worth)


def _end_and_others(theorem: said.Gathered | said.Spread, size: Form) -> tuple[Form, Form, Form]:
    return (_FIRST, Form(2), size) if theorem.end == "first" else (size, _FIRST, size - 1)


def _weighted(theorem: said.Gathered | said.Spread, at: Place) -> Rewrite:
    step = Rewrite(theorem, at, theorem.axis)
    size = step.lines(step.gone[0]).pattern.order.term
    low, high = (b.term(2), size) if theorem.end == "first" else (b.ONE, b.sub(size, 1))
    is_weight = is_defined(Big("sum", theorem.index, low, high, theorem.weight), {step.letter: step.count})
    require(is_weight and len(step.gone) == 1 and theorem.count == step.letter, "a multiple that is defined")
    return step


@checks(said.Gathered)
def _(theorem: said.Gathered, at: Place) -> list[Relation]:
    step = _weighted(theorem, at)

    def entries(old: Lines, count: Form, line: Form, place: Form) -> Expr:
        end, low, high = _end_and_others(theorem, old.size(count))
        if not is_same(line, end):
            return old.entry(count, line, place)
        usual, special = replace(old, turned=not old.turned).parts(count, place)

        def weighted(other: Expr, entry: Expr) -> Expr:
            return step.at_index(theorem.weight, theorem.index, count, other) * entry

        total = sp.Sum(weighted(_INDEX, old.along(usual, count, _INDEX, place.expr)), (_INDEX, low.expr, high.expr))
        for other in (other for other in special if not is_same(other, end)):
            total += weighted(
                other.expr, old.entry(count, other, place) - old.along(usual, count, other.expr, place.expr)
            )
        return old.entry(count, end, place) + total

    return step.operating(entries)


@checks(said.Spread)
def _(theorem: said.Spread, at: Place) -> list[Relation]:
    step = _weighted(theorem, at)

    def entries(old: Lines, count: Form, line: Form, place: Form) -> Expr:
        end = _end_and_others(theorem, old.size(count))[0]
        weight = 0 if is_same(line, end) else step.at_index(theorem.weight, theorem.index, count, line.expr)
        return old.entry(count, line, place) - weight * old.entry(count, end, place)

    return step.operating(entries)


@checks(said.Differenced)
def _(theorem: said.Differenced, at: Place) -> list[Relation]:
    step = Rewrite(theorem, at, theorem.axis)
    require(is_defined(theorem.weight, {step.letter: step.count}), "a multiple that is defined")

    def entries(old: Lines, count: Form, line: Form, place: Form) -> Expr:
        before = 0 if is_same(line, _FIRST) else old.entry(count, line - 1, place)
        return old.entry(count, line, place) - step.value(theorem.weight, count) * before

    return step.operating(entries)


@checks(said.FactorTaken)
def _(theorem: said.FactorTaken, at: Place) -> list[Relation]:
    step = Rewrite(theorem, at, theorem.axis)

    def entries(old: Lines, count: Form, line: Form, place: Form) -> Expr:
        return old.entry(count, line, place) / (step.value(theorem.factor, count) if is_same(line, _FIRST) else 1)

    return step.operating(entries, lambda count, _: step.value(theorem.factor, count))


@checks(said.FactorsTaken)
def _(theorem: said.FactorsTaken, at: Place) -> list[Relation]:
    step = Rewrite(theorem, at, theorem.axis)

    def entries(old: Lines, count: Form, line: Form, place: Form) -> Expr:
        return old.entry(count, line, place) / step.at_index(theorem.factor, theorem.index, count, line.expr)

    def factor(count: Form, size: Form) -> Expr:
        return sp.Product(step.at_index(theorem.factor, theorem.index, count, _INDEX), (_INDEX, 1, size.expr))

    return step.operating(entries, factor)


def _sign_of_reversal(size: Form) -> Expr:
    return (-1) ** (size.expr * (size.expr - 1) / 2)


@checks(said.Reversed)
def _(theorem: said.Reversed, at: Place) -> list[Relation]:
    return Rewrite(theorem, at, theorem.axis).operating(
        lambda old, count, line, place: old.entry(count, old.size(count) + 1 - line, place),
        lambda _, size: _sign_of_reversal(size),
    )


def _place(step: Rewrite, term: Term, count: Form, size: Form) -> Form:
    place = Form.of(step.value(term, count))
    if place is None or not is_between(_FIRST, place, size):
        raise Refuted("such a line")
    return place


def _past(place: Form, *struck: Form) -> Form:
    """Where a line of a minor stood. The lines that were struck out are in order."""
    for line in struck:
        place += holds(place - line, NOT_NEGATIVE)
    return place


def _nonzero_places(step: Rewrite, old: Lines, count: Form, line: Form) -> list[Form]:
    usual, special = old.parts(count, line)
    require(is_zero(old.along(usual, count, line.expr, _INDEX)), "a line of zeros, but for a few entries")
    return [place for place in special if not is_zero(old.entry(count, line, place))]


@checks(said.Expanded)
def _(theorem: said.Expanded, at: Place) -> list[Relation]:
    step = Rewrite(theorem, at, theorem.axis)

    def worth(old: Lines, count: Form) -> Expr:
        def minor(count: Form, line: Form, place: Form, struck_line: Form, struck_place: Form) -> Expr:
            return old.entry(count, _past(line, struck_line), _past(place, struck_place))

        line, total = _place(step, theorem.place, count, old.size(count)), sp.S.Zero
        for place in _nonzero_places(step, old, count, line):
            cofactor = (-1) ** (line + place).expr * step.shown(count, old.size(count) - 1, minor, line, place)
            total += old.entry(count, line, place) * cofactor
        return total

    return step.proving(worth)


@checks(said.LaplaceExpanded)
def _(theorem: said.LaplaceExpanded, at: Place) -> list[Relation]:
    step = Rewrite(theorem, at)

    def worth(old: Lines, count: Form) -> Expr:
        def minor(count: Form, line: Form, place: Form, *struck: Form) -> Expr:
            return old.entry(count, _past(line, *struck), _past(place, *struck))

        rows = [_place(step, row, count, old.size(count)) for row in (theorem.first, theorem.second)]
        require(holds(rows[1] - rows[0], POSITIVE), "two rows")
        require(all(set(_nonzero_places(step, old, count, row)) <= set(rows) for row in rows), "zeros in the two rows")
        block = sp.Matrix([[old.entry(count, row, column) for column in rows] for row in rows])
        return block.det() * step.shown(count, old.size(count) - 2, minor, *rows)

    return step.proving(worth)


@checks(said.DiagonalProduct)
def _(theorem: said.DiagonalProduct, at: Place) -> list[Relation]:
    def worth(old: Lines, count: Form) -> Expr:
        def across(count: Form, row: Form) -> Form:
            return old.size(count) + 1 - row if theorem.is_anti else row

        def is_empty(side: int) -> bool:
            def is_clear(count: Form, row: Form, column: Form) -> bool:
                return not holds(column - across(count, row), (side,)) or is_zero(old.entry(count, row, column))

            return old.everywhere(is_clear, count)

        def inner(count: Form, row: Expr) -> Expr:
            return old.along(usual, count, row, old.size(count).expr + 1 - row if theorem.is_anti else row)

        def is_usual(count: Form, row: Form) -> bool:
            is_inner = is_between(Form(2), row, old.size(count) - 1)
            return not is_inner or is_zero(old.entry(count, row, across(count, row)) - inner(count, row.expr))

        size, usual = old.size(count), old.formula(count, Form(2), across(count, Form(2)))
        require(is_empty(1) or is_empty(-1), "a triangle")
        require(for_all(is_usual, count, Form.from_on(2, 1)), "one formula along the diagonal")
        ends = sp.Mul(*(old.entry(count, row, across(count, row)) for row in (_FIRST, size)))
        sign = _sign_of_reversal(size) if theorem.is_anti else 1
        return sign * ends * sp.Product(inner(count, _INDEX), (_INDEX, 2, size.expr - 1))

    return Rewrite(theorem, at).proving(worth)


@checks(said.Vandermonde)
def _(theorem: said.Vandermonde, at: Place) -> list[Relation]:
    step = Rewrite(theorem, at, theorem.axis)

    def worth(old: Lines, count: Form) -> Expr:
        def is_power(count: Form, line: Form, place: Form) -> bool:
            node = step.at_index(theorem.node, theorem.index, count, line.expr)
            return is_zero(old.entry(count, line, place) - node ** (place - 1).expr)

        require(old.everywhere(is_power, count), "the powers")
        later, earlier = (step.at_index(theorem.node, theorem.index, count, line) for line in (_INDEX, _INNER))
        return sp.Product(later - earlier, (_INNER, 1, _INDEX - 1), (_INDEX, 2, old.size(count).expr))

    return step.proving(worth)
