"""Write out a plan of moves on a determinant of order n, and finish it: by diagonals, and by a recurrence."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

import sympy as sp

from stepsolve.exact.indexed import Expr, expression, opened, whole
from stepsolve.meaning.patterns.entries import at_count, written_out
from stepsolve.methods.patterns.algebra import is_nil, shortest, simplest
from stepsolve.methods.patterns.moves import Move, Moves
from stepsolve.methods.patterns.recurrences import Recurrence
from stepsolve.methods.patterns.spelling import spelled
from stepsolve.methods.patterns.squares import Square, Unfit
from stepsolve.methods.worksheet import Worksheet, worked
from stepsolve.model import build as b
from stepsolve.model.claims import Chain, Theorem, chain
from stepsolve.model.patterns import BLANK, DOTS, Pattern, lettered_divisors, picture
from stepsolve.model.terms import Add, Mul, Term, children, names_in
from stepsolve.model.theorems import patterns as said
from stepsolve.questions.patterns import PatternDeterminant
from stepsolve.syntax.latex import latex

LOW_ORDERS = 4  # up to which determinants are worked out, to see from where a formula holds


@dataclass(frozen=True)
class Summand:
    """A coefficient, times a determinant that is still to be worked or one that is so many steps back."""

    coefficient: Expr
    square: Square | None = None
    steps_back: int = 0


def product_of_terms(*factors: Term) -> Term:
    """Factors that have not been multiplied out, with dots between them and any sign in front."""
    kept = [factor for factor in factors if factor != b.ONE] or [b.ONE]
    if kept[0] == b.MINUS_ONE and kept[1:]:
        return b.neg(product_of_terms(*kept[1:]))
    return Mul(tuple(kept), "cdot") if kept[1:] else kept[0]


class Writer:
    """Only as a last resort does it solve a recurrence that leads to a sum of products."""

    def __init__(
        self, goal: PatternDeterminant, pattern: Pattern, moves: Moves, sheet: Worksheet, is_last_resort: bool
    ) -> None:
        self.is_last_resort = is_last_resort
        self.goal, self.pattern, self.moves, self.sheet = goal, pattern, moves, sheet
        self.letter, self.n = pattern.order.count, whole(pattern.order.count.key)
        entries = (entry for entry in children(goal.matrix) if entry not in (b.ZERO, DOTS, BLANK))
        self.spellings = {self.value(entry): entry for entry in entries}
        self.steps: list[tuple[Theorem, tuple[Chain, ...]]] = []
        self.special_case: said.SpecialCase | None = None
        self.determinant_at = cache(self._determinant_at)
        self._pictures: dict[Square, Term] = {}

    def value(self, term: Term, count: int | None = None) -> Expr:
        return opened(expression(term, {self.letter: self.n if count is None else sp.Integer(count)}))

    def _determinant_at(self, count: int) -> Expr:
        rows = written_out(self.pattern, count).rows
        return sp.expand(sp.Matrix([[self.value(entry) for entry in row] for row in rows]).det(method="berkowitz"))

    @property
    def low_counts(self) -> list[int]:
        return [count for count in range(1, 2 * LOW_ORDERS) if 1 <= self.pattern.order.at(count) <= LOW_ORDERS]

    def formula(self, square: Square, plan: list[Move], steps_back: dict[Square, int]) -> Term:
        """``steps_back`` has the squares that are the problem's own, at a lower order."""
        summands = [Summand(sp.S.One, square)]
        for move in plan:
            quoted = [b.mul(spelled(summands[0].coefficient), move.quoted)] if move.quoted and not summands[1:] else []
            summands = [new for old in summands for new in self._moved(old, move, steps_back)]
            is_plain = not any(summand.square for summand in summands)
            tidy = self._collected(summands) if is_plain else summands
            self._write(move.theorem, *(quoted or [self._term(summands)]), self._term(tidy))
            summands = tidy
        for triangle in ("main", "anti"):
            if any(summand.square and summand.square.triangle == triangle for summand in summands):
                summands = self._by_diagonals(summands, triangle)
        if any(summand.steps_back for summand in summands):
            return self._by_induction(summands)
        return self._term(summands)

    def _moved(self, summand: Summand, move: Move, steps_back: dict[Square, int]) -> list[Summand]:
        if summand.square is not move.square:
            return [summand]
        return [
            Summand(summand.coefficient * factor, None, steps_back[square])
            if square and square in steps_back
            else Summand(summand.coefficient * factor, square)
            for factor, square in move.parts
        ]

    def _collected(self, summands: list[Summand]) -> list[Summand]:
        totals: dict[tuple[Square | None, int], Expr] = {}
        for summand in summands:
            key = summand.square, summand.steps_back
            totals[key] = totals.get(key, 0) + summand.coefficient
        return [Summand(simplest(total), *key) for key, total in totals.items() if not is_nil(total)]

    def _determinant(self, summand: Summand) -> Term:
        if not (square := summand.square):
            return self.goal.name(summand.steps_back) if summand.steps_back else b.ONE
        if square not in self._pictures:
            order = None if square.order == self.goal.order else square.order.term
            self._pictures[square] = picture(square.picture(self.spellings), order)
        return self._pictures[square]

    def _term(self, summands: list[Summand]) -> Term:
        return b.add(*(b.mul(spelled(summand.coefficient), self._determinant(summand)) for summand in summands))

    def _write(self, theorem: Callable[[Chain], Theorem], *sides: Term) -> None:
        repeats = latex(sides[0]).replace(r"\cdot ", "").replace(r"\cdot", "") == latex(sides[-1])
        line = worked(self.goal.name(), *sides[-1:] if repeats else sides)
        self.steps.append((theorem(line), (line,)))

    def _by_diagonals(self, summands: list[Summand], triangle: str) -> list[Summand]:
        shown, after = [], []
        for summand in summands:
            if summand.square and summand.square.triangle == triangle:
                factors = [summand.coefficient, *self.moves.diagonal(summand.square)]
                shown.append(product_of_terms(*map(spelled, factors)))
                after.append(Summand(sp.Mul(*factors)))
            else:
                shown.append(self._term([summand]))
                after.append(summand)
        after = self._collected(after)
        self._write(lambda line: said.DiagonalProduct(line, triangle == "anti"), b.add(*shown), self._term(after))
        return after

    def _by_induction(self, summands: list[Summand]) -> Term:
        recurrence = Recurrence(self.n, {summand.steps_back: summand.coefficient for summand in summands})
        if recurrence.is_nested and not self.is_last_resort:
            raise Unfit
        counts = self._first_counts(recurrence)
        lines = tuple(map(self._first_value, counts))
        self.steps.append((said.SmallOrders(lines), lines))
        values = list(map(self.determinant_at, counts))
        if recurrence.reach == 1:
            indices = [self.moves.i, self.moves.j, whole(self.sheet.fresh("k", "l", "p").key)]
            formula = spelled(recurrence.first_order(counts[0], simplest(values[0]), indices))
        else:
            formula = self._of_second_order(recurrence, counts, values)

        def put_in(summand: Summand) -> Term:
            lower = at_count(formula, self.letter, b.sub(self.letter, summand.steps_back))
            return product_of_terms(spelled(summand.coefficient), lower if summand.steps_back else b.ONE)

        shown = [put_in(summand) for summand in summands]
        line = chain(self.goal.name(), Add(tuple(shown)) if shown[1:] else shown[0], formula)
        self.steps.append((said.Induction(line, self.letter, counts), (line,)))
        return formula

    def _first_counts(self, recurrence: Recurrence) -> tuple[int, ...]:
        low, reach = self.low_counts, recurrence.reach
        for k in range(len(low) - reach + 1):
            if all(recurrence.holds_at(count, self.determinant_at) for count in low[k + reach :]):
                return tuple(low[k : k + reach])
        raise Unfit

    def _first_value(self, count: int) -> Chain:
        matrix = written_out(self.pattern, count)
        shown = b.call("abs", matrix) if matrix.rows[1:] else matrix.rows[0][0]
        return worked(self.goal.name_at(count), shown, shortest(self.determinant_at(count)))

    def _of_second_order(self, recurrence: Recurrence, counts: tuple[int, ...], values: list[Expr]) -> Term:
        if counts != (1, 2):
            raise Unfit
        unknown, (p, q) = self.sheet.fresh("λ", "t", "r"), recurrence.constants
        polynomial = b.add(b.power(unknown, 2), b.mul(-1, spelled(p), unknown), spelled(-q))
        first, second = map(spelled, recurrence.roots)
        self.steps.append((said.Characteristic(unknown, polynomial, (first, second)), ()))
        formula = spelled(recurrence.second_order(*values))
        if lettered_divisors(formula, self.letter) and (equal := recurrence.with_equal_roots()):
            coefficients = {steps: sp.expand(own.subs(*equal)) for steps, own in recurrence.coefficients.items()}
            if coefficients[2] != 0:
                special = replace(recurrence, coefficients=coefficients).second_order(
                    *(own.subs(*equal) for own in values)
                )
                (letter,) = names_in(spelled(equal[0]))
                self.special_case = said.SpecialCase(
                    chain(self.goal.name(), spelled(special)), letter, spelled(equal[1])
                )
        return formula
