"""What the relations between numbers on a board allow: letters, and atoms such as |A| and r(B)."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from math import ceil, floor
from typing import cast

from stepsolve.exact.calculus import substitute
from stepsolve.exact.factoring import factorise
from stepsolve.exact.generators import Root, Symbol
from stepsolve.exact.numbers import ZERO, Generator, Scalar, by_powers, generators, numerator, symbols
from stepsolve.exact.polynomials import affine_row, from_ring, has_degree, in_ring, is_rational_polynomial
from stepsolve.limits import spend
from stepsolve.meaning.algebra import atoms_in
from stepsolve.meaning.setting import measured, rank
from stepsolve.messages.errors import NoAnswer, Undecided, Undefined
from stepsolve.methods.facts.board import Board, fewest
from stepsolve.methods.facts.examiner import SIGNS
from stepsolve.methods.parameters.case import Case, Split, in_order
from stepsolve.model import facts as f
from stepsolve.model.claims import relation
from stepsolve.model.terms import Call, Term

_MOST_CASES = 32


@dataclass(frozen=True, slots=True)
class Constraint:
    fact: f.Fact
    gap: Scalar
    sign: str

    def holds(self, case: Case) -> bool:
        """It raises ``Split`` if the case does not tell."""
        try:
            gap = substitute(self.gap, case.values)
        except Undefined:
            return False
        return (case.decide(gap) if self.sign in ("=", "!=") else case.sign_of(gap)) in SIGNS[self.sign]

    def fails(self, case: Case) -> bool:
        with suppress(Split, NoAnswer, Undecided):
            return not self.holds(case)
        return False


def unworked(board: Board, *terms: Term) -> list[Call]:
    """The measures of matrices with entries in the terms, but for the ranks that depend on letters."""
    own = (call for call in measured(terms, "det", "tr", "rank") if not board.abstract_in(call))
    return [call for call in own if call.name != "rank" or not board.has_letters(call)]


def constraints(board: Board) -> list[Constraint]:
    """The relations between numbers in which nothing is left to work out."""
    for fact in board.facts:
        if ("constraint", fact) not in board.memory:
            board.memory["constraint", fact] = _constraint(board, fact)
    return list(filter(None, (board.memory["constraint", fact] for fact in board.facts)))


def _constraint(board: Board, fact: f.Fact) -> Constraint | None:
    if not isinstance(fact, f.Equation) or not board.setting.is_scalar(fact) or unworked(board, *fact.chain.terms):
        return None
    if board.has_entries(fact) and not board.is_of_letters(fact) and not measured(fact.chain.terms, "rank"):
        return None
    ((left, link, right),) = fact.chain.relations()
    try:
        return Constraint(fact, board.plain.scalar(left) - board.plain.scalar(right), link.sign)
    except Undefined:
        return Constraint(fact, ZERO, "!=")
    except Undecided:
        return None


def of_letters(board: Board) -> list[Constraint]:
    return [own for own in constraints(board) if board.is_of_letters(own.fact)]


def linked(group: Sequence[Constraint], letters: frozenset[Generator]) -> list[Constraint]:
    """Those that share a letter with these, or with one that does."""
    own = [constraint for constraint in group if symbols(constraint.gap) & letters]
    wider = letters | symbols(*(constraint.gap for constraint in own))
    return own if wider == letters else linked(group, wider)


def solved(
    equations: Sequence[Scalar], case: Case, first: Sequence[Generator] = (), leniently: bool = False
) -> list[Case]:
    """The parts of the case in which the equations hold. The letters that come ``first`` get values first.

    ``leniently``, an equation is passed over unless it has one letter, or has one with a constant coefficient.
    """
    spend(200)
    try:
        rest = list(dict.fromkeys(filter(None, (numerator(substitute(own, case.values)) for own in equations))))
    except Undefined:
        return []
    if not all(map(symbols, rest)):
        return []
    rest.sort(key=lambda own: len(symbols(own)))
    if outright := next(_outright(rest, first), None):
        parts = case.with_value(*outright)
    elif not rest or leniently and len(symbols(rest[0])) > 1:
        return [case]
    elif any(map(case.is_nonzero, rest)):
        return []
    else:
        parts = case.narrowed(Split(_simplest(rest, case)))
    cases = [own for part in parts for own in solved(rest, part, first, leniently)]
    if len(cases) > _MOST_CASES or any(
        isinstance(own, Root) for x in cases for v in x.values.values() for own in generators(v)
    ):
        raise Undecided("value.roots-out-of-reach")
    return cases


def _outright(equations: Sequence[Scalar], first: Sequence[Generator]) -> Iterator[tuple[Symbol, Scalar]]:
    """A letter that an equation has with a constant coefficient, and its value."""
    letters = in_order(symbols(*equations))
    singles = [own for own in equations if len(symbols(own)) == 1]
    for group in (singles, equations):
        for letter in sorted(letters, key=lambda own: first.index(own) if own in first else len(first)):
            for equation in (own for own in group if letter in symbols(own) and has_degree(1, own, (letter,))):
                if not symbols(slope := by_powers(equation, letter)[1]):
                    yield letter, letter.value() - equation / slope


def _simplest(equations: list[Scalar], case: Case) -> Scalar:
    """What to split on: an equation in one letter, a product, or failing that a consequence in one letter."""
    from sympy.polys.groebnertools import groebner

    products = (own for own in equations if len(symbols(own)) == 1 or len(factorise(own)[1]) > 1)
    letters = tuple(in_order(symbols(*equations)))
    if (simple := next(products, None)) is not None:
        return simple
    if equations[1:] and all(is_rational_polynomial(own, letters) for own in equations):
        ring, elements = in_ring(equations, letters, "lex")
        last = from_ring(groebner(elements, ring)[-1], letters)
        if len(symbols(last)) <= 1:
            equations.insert(0, last)
            return last if case.doubtful(last) else equations[1]
    return equations[0]


def where(group: Sequence[Constraint], case: Case) -> list[Case]:
    """The parts of the case in which all of them hold."""
    if any(own.fails(case) for own in group):
        return []
    try:
        return [case] if all(own.holds(case) for own in group) else []
    except Split as split:
        return [own for part in case.narrowed(split) for own in where(group, part)]


def possible(board: Board, group: Sequence[Constraint]) -> list[Case]:
    """Cases that together hold every solution of the constraints, with values for atoms too."""
    key = ("possible", tuple(own.fact for own in group))
    if key not in board.memory:
        equations = [own.gap for own in group if own.sign == "="]
        first = in_order(atoms_in(*equations))
        cases = solved(equations, board.case, first, leniently=True)
        board.memory[key] = [case for case in cases if not any(own.fails(case) for own in group)]
    return list(board.memory[key])


def values_of(board: Board, value: Scalar, group: Sequence[Constraint] | None = None) -> list[Scalar] | None:
    """Every value that the constraints leave to a formula in atoms, if no atom is left in those."""
    group = linked(constraints(board), symbols(value)) if group is None else group
    values = list(dict.fromkeys(substitute(value, case.values) for case in possible(board, group)))
    return None if not values or atoms_in(*values) else values


def pinned(board: Board, term: Term) -> Scalar | None:
    """The value of a term, if the constraints leave just one."""
    values = values_of(board, board.plain.scalar(term))
    return values[0] if values and not values[1:] else None


def grounds_of(board: Board, term: Term) -> tuple[f.Fact, ...]:
    """Few facts that leave a term no more values than all of them do."""
    value = board.plain.scalar(term)
    group, values = linked(constraints(board), symbols(value)), values_of(board, value)

    def is_enough(facts: tuple[f.Fact, ...]) -> bool:
        return values_of(board, value, [own for own in group if own.fact in facts]) == values

    return fewest([own.fact for own in group], is_enough)


def grounds_for_nonzero(board: Board, term: Term) -> tuple[f.Fact, ...] | None:
    value = board.plain.scalar(term)
    with suppress(NoAnswer):
        if not atoms_in(value) and board.case.is_nonzero(value):
            return ()
    group = linked(constraints(board), symbols(value))

    def is_enough(facts: tuple[f.Fact, ...]) -> bool:
        zero = Constraint(f.Relation(relation(term, "=", 0)), value, "=")
        return not possible(board, [*(own for own in group if own.fact in facts), zero])

    facts = tuple(own.fact for own in group)
    return fewest(facts[::-1], is_enough) if group and is_enough(facts) else None


@dataclass(frozen=True, slots=True)
class Bound:
    number: int
    grounds: tuple[f.Fact, ...] = ()


Range = tuple[Bound, Bound]


def rank_ranges(board: Board) -> dict[Generator, Range]:
    """The least and the greatest value that the linear constraints leave to each rank whose matrix has a size."""
    if (key := ("ranges", len(board.facts))) in board.memory:
        return dict(board.memory[key])
    ranges: dict[Generator, Range] = {}
    for matrix in board.measured("rank"):
        with suppress(Undecided, Undefined):
            sizes, value = list(filter(None, board.setting.counts(matrix))), board.plain.scalar(rank(matrix))
            ranges |= dict.fromkeys(atoms_in(value), (Bound(0), Bound(min(sizes)))) if sizes else {}
    atoms = tuple(ranges)
    linear = [own for own in constraints(board) if symbols(own.gap) and symbols(own.gap) <= set(atoms)]
    linear = [own for own in linear if has_degree(1, own.gap, atoms) and is_rational_polynomial(own.gap, atoms)]
    limits = [(own, side) for own in linear for side in (1, -1) if side not in SIGNS[own.sign]]
    while sum(_tighten(ranges, own, side) for own, side in limits):
        if any(low.number > high.number for low, high in ranges.values()):
            break
    board.memory[key] = ranges
    return ranges


def _tighten(ranges: dict[Generator, Range], constraint: Constraint, side: int) -> bool:
    """By ``side`` times the gap being at most 0, or below it."""
    *weights, constant = (side * cast(Fraction, own) for own in affine_row(constraint.gap, tuple(ranges)))
    terms = {atom: weight for atom, weight in zip(ranges, weights, strict=True) if weight}
    is_strict, is_changed = 0 not in SIGNS[constraint.sign], False
    for atom, weight in terms.items():
        others = [(own, ranges[other][own < 0]) for other, own in terms.items() if other is not atom]
        limit = -(constant + sum(own * bound.number for own, bound in others)) / weight
        grounds = tuple(dict.fromkeys([*(fact for _, bound in others for fact in bound.grounds), constraint.fact]))
        low, high = ranges[atom]
        if weight > 0 and (most := ceil(limit) - 1 if is_strict else floor(limit)) < high.number:
            ranges[atom], is_changed = (low, Bound(most, grounds)), True
        elif weight < 0 and (least := floor(limit) + 1 if is_strict else ceil(limit)) > low.number:
            ranges[atom], is_changed = (Bound(least, grounds), high), True
    return is_changed


def rank_range(board: Board, matrix: Term) -> Range | None:
    return next((rank_ranges(board).get(atom) for atom in atoms_in(board.plain.scalar(rank(matrix)))), None)
