"""A matrix of any order, written with ellipses and with enough of its lines to be read back beyond doubt."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import product

from stepsolve.meaning.patterns.entries import LARGE, entry_at, residue
from stepsolve.meaning.patterns.reading import read_pattern
from stepsolve.messages.errors import InputError
from stepsolve.model import build as b
from stepsolve.model.patterns import BLANK, DOTS, Order
from stepsolve.model.terms import Const, Matrix, Term, walk

Entries = Callable[[int, int], Term]  # by places, in which LARGE stands for the count
Places = list[int | None]  # None for the dots
_WIDE = 8  # parts of an entry, from which fewer lines are shown
_ENDS = ((2, 1), (3, 1), (3, 2), (4, 2), (4, 3))  # lines before the dots, and after them
_UPRIGHT, _FALLING, _RISING = Const("dots", "upright"), Const("dots", "falling"), Const("dots", "rising")


def drawn(entry: Entries, order: Order, untidy: Entries | None = None) -> Matrix | None:
    """None if no picture that we can read shows it. ``untidy`` gives the same entries at less cost."""
    size = order.at(LARGE)
    whole: dict[Term, int] = {order.count: LARGE}
    further = [*range(1, 6), *range(size - 3, size + 1)]
    for matrix in _pictures(entry, order):
        with suppress(InputError):
            pattern = read_pattern(matrix, order.term).pattern
            pairs = (((untidy or entry)(*place), entry_at(pattern, *place)) for place in product(further, repeat=2))
            if all(residue(meant, whole) == residue(read, whole) for meant, read in pairs):
                return matrix
    return None


def _pictures(entry: Entries, order: Order) -> Iterator[Matrix]:
    size = order.at(LARGE)
    if order.times == 2 and b.ZERO not in (entry(2, 2), entry(2, size - 1)) and entry(1, 2) == entry(2, 1) == b.ZERO:
        yield _cross(entry, size)
    is_wide = any(len(list(walk(entry(row, row)))) >= _WIDE for row in (1, size))
    ends_in_a_band = b.ZERO in (entry(size - 1, 2), entry(size - 1, size - 3)) and any(
        entry(*place) != b.ZERO == entry(*beside)
        for place, beside in (
            ((size - 1, size - 2), (size - 1, size - 3)),
            ((size - 2, size - 1), (size - 3, size - 1)),
            ((size - 1, 2), (size - 1, 3)),
        )
    )
    for first, last in _ENDS[2 if ends_in_a_band else 0 if is_wide else 1 :]:
        places: Places = [*range(1, first + 1), None, *range(size - last + 1, size + 1)]
        yield b.matrix(
            [(entry(row, column) if column else DOTS) if row else _UPRIGHT if column else BLANK for column in places]
            for row in places
        )


def _cross(entry: Entries, size: int) -> Matrix:
    places: Places = [1, None, size // 2, size // 2 + 1, None, size]

    def cell(r: int, c: int) -> Term:
        row, column = places[r], places[c]
        if r != c and r + c != len(places) - 1:
            return BLANK
        return entry(row, column) if row and column else _FALLING if r == c else _RISING

    return b.matrix([cell(r, c) for c in range(len(places))] for r in range(len(places)))
