"""What has been proved so far of a determinant of order n, and what the terms of its lines stand for."""

from functools import cached_property

import sympy as sp

from stepsolve.exact.indexed import Expr, expression, opened
from stepsolve.kernel.algebra.indexed import is_zero
from stepsolve.kernel.core.citing import Place, Refuted, require
from stepsolve.kernel.decide.naturals import Form
from stepsolve.kernel.decide.patterns import Lines, determinant_at, is_defined
from stepsolve.kernel.evaluation.scope import Relation
from stepsolve.meaning.patterns.entries import earlier
from stepsolve.meaning.patterns.reading import read_pattern
from stepsolve.messages.errors import InputError
from stepsolve.model.claims import Chain
from stepsolve.model.patterns import COLUMN, ROW, Pattern, divisors, picture, picture_parts
from stepsolve.model.terms import Call, Matrix, Sym, Term, children, walk
from stepsolve.questions.patterns import PatternDeterminant

_LEAST_SIZE = 5  # from which lines are proved; the determinants of lower orders are worked out one by one
_LONGEST_STEP = 2  # back, in a recurrence


class Working:
    def __init__(self, at: Place) -> None:
        self.goal = goal = at.asked(PatternDeterminant)
        self.letter, self.name = goal.order.count, goal.name()
        self.start = next(count for count in range(1, 2 * _LEAST_SIZE) if goal.order.at(count) >= _LEAST_SIZE)
        self.count = Form.from_on(self.start, 0)
        self.steps_back: dict[Term, int] = {goal.name(steps): steps for steps in range(1, _LONGEST_STEP + 1)}
        self.proved = [(left, right) for left, sign, right in at.scope.assumptions if sign == "="]
        self.sides = [picture(goal.matrix), *(right for left, right in self.proved if left == self.name)]

    @cached_property
    def pattern(self) -> Pattern:
        return self.pattern_of(self.sides[0])

    @property
    def last(self) -> Term:
        return self.sides[-1]

    def determinants_in(self, term: Term) -> list[Term]:
        """Those with ellipses, and the names of those of lower orders."""
        if picture_parts(term) or term in self.steps_back:
            return [term]
        return list(dict.fromkeys(own for part in children(term) for own in self.determinants_in(part)))

    def pattern_of(self, determinant: Term) -> Pattern:
        if not (parts := picture_parts(determinant)):
            return earlier(self.pattern, self.steps_back[determinant])
        try:
            pattern = read_pattern(parts[0], parts[1] or self.goal.order.term).pattern
        except InputError:
            raise Refuted("a pattern") from None
        require(pattern.order.count == self.letter and pattern.order.at(self.start) > 1, "the order")
        require(self._has_entries(pattern), "entries that are defined")
        return pattern

    def _has_entries(self, pattern: Pattern) -> bool:
        def is_entry(count: Form, row: Form, column: Form) -> bool:
            formula = Lines(pattern).formula(count, row, column)
            return is_defined(formula, {self.letter: count, ROW: row, COLUMN: column})

        divides = any(any(divisors(formula)) for _, formula in pattern.pieces)
        return not divides or Lines(pattern).everywhere(is_entry, self.count)

    def value(self, term: Term, count: Form, determinants: dict[Term, Expr] | None = None) -> Expr:
        """A determinant that is given no value is an unknown. One that is written out is worked out."""
        unknowns = {own: sp.Symbol(repr(own)) for own in self.determinants_in(term)}
        values = {self.letter: count.expr, **unknowns, **(determinants or {})}
        for part in walk(term):
            match part:
                case Call("abs", (Matrix(rows),)) if not picture_parts(part):
                    require(len(rows) == len(rows[0]), "a square matrix")
                    entries = [[expression(entry, values) for entry in row] for row in rows]
                    values[part] = sp.Matrix(entries).det(method="berkowitz")
        return expression(term, values)

    def is_closed(self, formula: Term) -> bool:
        """Whether it is a formula in the letters alone."""
        has_a_name = any(isinstance(part, Sym) and part.name == self.goal.letter for part in walk(formula))
        return not has_a_name and not self.determinants_in(formula)

    def gives_determinant(self, formula: Term, count: int, put: dict[Expr, Expr] | None = None) -> bool:
        """At this small count, and with these values for letters."""
        determinant = determinant_at(self.pattern, count).xreplace(put or {})
        is_right = is_zero(opened(self.value(formula, Form(count))) - determinant)
        return is_right and is_defined(formula, {self.letter: Form(count)})

    def right_sides(self, line: Chain) -> tuple[Term, ...]:
        """Of a line that says what the determinant of order n equals."""
        require(line.terms[0] == self.name and line.links, "the name of the determinant")
        require(all(link.sign == "=" and not link.operations for link in line.links), "an equation")
        require(all(is_defined(side, {self.letter: self.count}) for side in line.terms[1:]), "a divisor")
        return line.terms[1:]

    def establishing(self, line: Chain) -> list[Relation]:
        return [(line.terms[0], "=", line.terms[-1])]
