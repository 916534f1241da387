"""A determinant with ellipses: find the shortest plan of a textbook's moves, and write it out."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache

import sympy as sp

from stepsolve.exact.indexed import expression, opened
from stepsolve.inputs.patterns import Typed
from stepsolve.meaning.patterns.entries import at_count, earlier
from stepsolve.meaning.patterns.reading import read_pattern
from stepsolve.methods.patterns.algebra import is_nil
from stepsolve.methods.patterns.kinds import FIRST_ONLY, KINDS, Kind
from stepsolve.methods.patterns.moves import Move, Moves
from stepsolve.methods.patterns.spelling import spelled
from stepsolve.methods.patterns.squares import Square, Unfit
from stepsolve.methods.patterns.writing import Writer
from stepsolve.methods.worksheet import Worksheet, worked
from stepsolve.model import build as b
from stepsolve.model.claims import chain
from stepsolve.model.patterns import Pattern, lettered_divisors, picture
from stepsolve.model.terms import Matrix, Pow, Term, mentions, names_in, walk
from stepsolve.model.theorems import patterns as said
from stepsolve.questions.goal import Posed
from stepsolve.questions.patterns import FromCount, Member, PatternDeterminant

_LONGEST_PLAN = 3  # openings
_LONGEST_NUMBER = 10**15  # a larger value is left as a formula


class Planner:
    def __init__(self, pattern: Pattern, moves: Moves) -> None:
        self.square, self.moves = Square.of(pattern), moves
        self.lower = {steps: Square.of(earlier(pattern, steps)) for steps in (1, 2)}
        self.steps_back: dict[Square, int] = {}
        self._openings = cache(self._openings_of)

    def plans(self) -> Iterator[list[Move]]:
        """Each leaves only triangles, and the problem's own determinant at lower orders."""
        if self.square.triangle:
            yield []
        for length in range(1, _LONGEST_PLAN + 1):
            yield from self._plans(self.square, length)

    def _plans(self, square: Square, length: int) -> Iterator[list[Move]]:
        for kind in (*KINDS, *(FIRST_ONLY if square is self.square else ())):
            for opening, rest in self._openings(kind, square):
                if not rest and length == 1:
                    yield opening
                elif len(rest) == 1 and length > 1:
                    yield from ([*opening, *plan] for plan in self._plans(rest[0], length - 1))

    def _openings_of(self, kind: Kind, square: Square) -> list[tuple[list[Move], list[Square]]]:
        """Each with the determinants that it leaves to be worked."""
        return [
            (opening, [own for _, own in opening[-1].parts if own and not self._is_finished(own)])
            for opening in kind(self.moves, square)
        ]

    def _is_finished(self, square: Square) -> bool:
        if square.triangle:
            return True
        for steps, lower in self.lower.items():
            if square.equals(lower):
                self.steps_back[square] = steps
        return square in self.steps_back


def of_any_order(sheet: Worksheet, typed: Typed) -> Posed | None:
    """None if it is of no kind that we know."""
    matrix = typed.picture()
    pattern = read_pattern(matrix, typed.pattern.order.term).pattern
    sheet.reserve(matrix, pattern.order.count)
    name = sheet.claim(*filter(None, [typed.letter]), "D", "Δ")
    member = None
    if typed.fixed:
        shown = at_count(matrix, pattern.order.count, b.term(typed.fixed))
        assert isinstance(shown, Matrix)
        member = Member(typed.fixed, shown)
    goal = PatternDeterminant(name.name, pattern.order, matrix, member, typed.notes)
    moves = Moves(sheet.claim("i", "s", "p"), sheet.claim("j", "t", "q"))
    planner = Planner(pattern, moves)
    for is_last_resort, plan in ((last, plan) for last in (False, True) for plan in planner.plans()):
        with suppress(Unfit):
            writer = Writer(goal, pattern, moves, sheet, is_last_resort)
            _write(writer, writer.formula(planner.square, plan, planner.steps_back))
            return Posed(goal, sheet.work("pattern.title"))
    return None


def _write(writer: Writer, formula: Term) -> None:
    sheet, goal = writer.sheet, writer.goal
    if goal.member:
        general = chain(goal.name(), picture(goal.matrix))
        sheet.step(said.Generalised(general), said.stated(general))
    for theorem, lines in writer.steps:
        sheet.step(theorem, *map(said.stated, lines))
    weighted = (theorem for theorem, _ in writer.steps if isinstance(theorem, said.Gathered | said.Spread))
    has_supposed = any(lettered_divisors(own.weight, own.count, own.index) for own in weighted)
    if has_supposed and not lettered_divisors(formula, writer.letter):
        sheet.note(said.Unconditional())
    if goal.member:
        line = worked(goal.asked, *_at_order(writer, formula, goal.member.count))
        sheet.step(said.SmallOrders((line,), "at-order"), said.stated(line))
        sheet.answer(FromCount(line.terms[-1], goal.member.count))
        return
    sheet.answer(FromCount(formula, _least(writer, formula)))
    if special := writer.special_case:
        sheet.note(special, said.stated(special.line))


def _at_order(writer: Writer, formula: Term, count: int) -> list[Term]:
    put_in = at_count(formula, writer.letter, b.term(count))
    value = expression(put_in, {})
    if value.free_symbols | value.atoms(sp.core.function.AppliedUndef):
        return [put_in]
    number = sp.expand(opened(value))
    return (
        [put_in, spelled(number)] if number.is_Rational and max(abs(number.p), number.q) < _LONGEST_NUMBER else [put_in]
    )


def _least(writer: Writer, formula: Term) -> int:
    """The count from which the formula holds, with no negative power of a letter."""
    powers = [part for part in walk(formula) if isinstance(part, Pow) and names_in(part.base)]
    exponents = [power.exponent for power in powers if mentions(power.exponent, writer.letter)]
    least = writer.low_counts[-1] + 1
    while least > writer.pattern.least_count:
        is_whole = not any(writer.value(exponent, least - 1).is_negative for exponent in exponents)
        if not is_whole or not is_nil(writer.value(formula, least - 1) - writer.determinant_at(least - 1)):
            break
        least -= 1
    return least
