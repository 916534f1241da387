"""The kinds of determinant that a textbook knows, each with the moves that open it, the most telling first."""

from collections.abc import Callable, Iterator
from itertools import product

import sympy as sp

from stepsolve.exact.indexed import Expr
from stepsolve.methods.patterns.algebra import is_nil, simplest
from stepsolve.methods.patterns.moves import ACROSS, Move, Moves, is_free_of_places, may_divide
from stepsolve.methods.patterns.squares import LEFT, MIDDLE, RIGHT, UNKNOWN, Square
from stepsolve.model.claims import Axis

Openings = Iterator[list[Move]]
_AXES: tuple[Axis, Axis] = ("row", "column")


def _vandermonde(moves: Moves, square: Square) -> Openings:
    for axis in _AXES:
        rows = square.by(axis)
        if any(is_nil(rows.entry(row, 1)) for row in (*square.lines, LEFT)):
            continue
        node = simplest(rows.entry(MIDDLE, 2) / rows.entry(MIDDLE, 1))
        if not node.has(UNKNOWN[MIDDLE]) or not all(_is_power(rows, node, *cell) for cell in square.cells):
            continue
        if sp.numer(node) == 1 and rows.entry(MIDDLE, 1) != 1:
            yield [moves.reverse(square, ACROSS[axis])]
        elif rows.entry(MIDDLE, 1) != 1:
            yield [moves.take_factors(square, axis)]
        else:
            yield from _derivation(moves, square, axis, node)
            yield [moves.vandermonde(square, axis, node)]


def _is_power(rows: Square, node: Expr, row: int, column: int) -> bool:
    """Whether the entry is the one before it times the node of its row."""
    own = node.subs(UNKNOWN[MIDDLE], rows.at(row))
    return column == 1 or is_nil(rows.entry(row, column) - own * rows.entry(row, column - 1))


def _derivation(moves: Moves, square: Square, axis: Axis, node: Expr) -> Openings:
    """To cite the formula for the general Vandermonde determinant would show nothing, so it is derived."""
    if isinstance(node, sp.core.function.AppliedUndef):
        cleared = moves.differences(square, ACROSS[axis], node.subs(UNKNOWN[MIDDLE], square.at(square.size)))
        if expanded := moves.expand(cleared.result, axis, square.size):
            yield [cleared, expanded, moves.take_factors(expanded.result, axis)]


def _equal_sums(moves: Moves, square: Square) -> Openings:
    for axis in _AXES[::-1]:
        if square.nonzero(MIDDLE) is not None or not (gathered := moves.gather(square, axis, 1)):
            continue
        sums = [simplest(gathered.result.by(axis).entry(1, column)) for column in square.lines]
        if not all(is_nil(own - sums[0]) for own in sums):
            continue
        if is_nil(sums[0]):
            yield [gathered]
        else:
            opening = [gathered] if sums[0] == 1 else [gathered, moves.take_factor(gathered.result, axis, sums[0])]
            yield [*opening, moves.spread(opening[-1].result, ACROSS[axis], 1)]


def _cross(moves: Moves, square: Square) -> Openings:
    return ([move] for move in moves.laplace(square))


def _expansion(moves: Moves, square: Square) -> Openings:
    """The line with the fewest nonzero entries comes first. An inner line serves only if it has one."""
    outer = (moves.expand(square, axis, row) for row in (1, square.size) for axis in _AXES)
    inner = (moves.expand(square, axis, 2) for axis in _AXES)
    chosen = [*filter(None, outer), *(move for move in inner if move and len(move.parts) < 2)]
    return ([move] for move in sorted(chosen, key=lambda move: len(move.parts)))


def _arrowhead(moves: Moves, square: Square) -> Openings:
    for end in (1, square.size):
        is_arrow = square.is_zero_where(lambda row, column: row != column and end not in (row, column))  # noqa: B023
        if is_arrow and may_divide(square, lambda row: square.entry(row, row), end):
            weight = simplest(-square.entry(MIDDLE, end) / square.entry(MIDDLE, MIDDLE))
            yield from ([move] for move in [moves.gather(square, "column", end, weight)] if move)


def _two_diagonals(moves: Moves, square: Square) -> Openings:
    """If each line has two neighbouring entries in one ratio, the powers of that ratio gather them to zero."""
    for axis in _AXES:
        rows = square.by(axis)
        places = rows.nonzero(MIDDLE) or []
        if len(places) != 2 or places[1] != places[0] + 1:
            continue
        ratio = simplest(-rows.entry(MIDDLE, places[0]) / rows.entry(MIDDLE, places[1]))
        middle, size = UNKNOWN[MIDDLE], square.at(square.size)
        ways = [(1, ratio, middle - 1), (square.size, 1 / ratio, size - middle)]
        for end, base, exponent in sorted(ways, key=lambda way: sp.denom(way[1]) != 1):
            is_plain = is_free_of_places(base) and sp.denom(base).is_number
            if is_plain and (move := moves.gather(square, ACROSS[axis], end, base**exponent)):
                yield [move]


def _like_lines(moves: Moves, square: Square) -> Openings:
    """On one side of the diagonal at least, every line is a multiple of the one at an end."""
    weights: dict[tuple[Axis, int, Expr], None] = {}
    for end, axis, far in product((1, square.size), _AXES, (LEFT, RIGHT)):
        rows = square.by(axis)
        if not is_nil(rows.entry(end, far)) and not is_nil(rows.entry(MIDDLE, far)):
            weights[axis, end, simplest(rows.entry(MIDDLE, far) / rows.entry(end, far))] = None
    for axis, end, weight in sorted(weights, key=lambda way: way[2] not in (1, -1)):
        if is_free_of_places(weight, MIDDLE) and not sp.denom(weight).has(UNKNOWN[MIDDLE]):
            yield [moves.spread(square, axis, end, weight)]


def _mirrored(moves: Moves, square: Square) -> Openings:
    """What stands out is the antidiagonal."""
    across = square.size + 1 - MIDDLE
    after = square.entry(MIDDLE, square.size - LEFT).subs(UNKNOWN[LEFT], UNKNOWN[MIDDLE] - 1)
    before = square.entry(MIDDLE, RIGHT).subs(UNKNOWN[RIGHT], square.at(across))
    if not all(is_nil(square.entry(MIDDLE, across) - usual) for usual in (before, after)):
        yield [moves.reverse(square, "column")]


def _neighbours(moves: Moves, square: Square) -> Openings:
    if square.nonzero(MIDDLE) is None:
        yield from ([moves.differences(square, axis)] for axis in _AXES)


Kind = Callable[[Moves, Square], Openings]
KINDS: tuple[Kind, ...] = (_vandermonde, _equal_sums, _cross, _expansion, _arrowhead, _two_diagonals, _like_lines)
FIRST_ONLY: tuple[Kind, ...] = (_mirrored, _neighbours)  # they bring another kind to light
