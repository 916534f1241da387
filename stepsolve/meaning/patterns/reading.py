"""The pattern of a matrix with ellipses: the simplest that gives every written entry, if there is just one."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from stepsolve.limits import counted_cache, within
from stepsolve.meaning.patterns.entries import LARGE, linear, residue
from stepsolve.meaning.patterns.places import Cell, Layout, layout_of
from stepsolve.meaning.patterns.regions import MOST_REGIONS, Divisions
from stepsolve.messages.errors import InputError
from stepsolve.model import build as b
from stepsolve.model.patterns import COLUMN, ROW, Order, Pattern
from stepsolve.model.terms import Matrix, Num, Sym, Term, names_in, rebuild, walk

_N = Sym("n")
_OTHER_COUNTS = (Sym("m"), Sym("k"), Sym("N"))
_NEAR = 2  # 8, 9 and 10 may be n − 2, n − 1 and n
_LEAST_END = 4  # a smaller number is not taken for the end of a run


class Reading(NamedTuple):
    """A matrix whose order is a number is the member of a pattern at the count ``fixed``."""

    pattern: Pattern
    fixed: int | None = None


class _Guess(NamedTuple):
    divisions: Divisions
    fixed: int | None
    is_allowed: bool  # by the stated order


def read_pattern(matrix: Matrix, order: Term | None = None) -> Reading:
    """``order`` is what a subscript says. Raises InputError, with the cause, if the pattern is in doubt."""
    return _read(layout_of(matrix), order)


@counted_cache(256)
def _read(layout: Layout, order: Term | None) -> Reading:
    guesses = list(_guesses(layout, order))
    for regions in range(1, MOST_REGIONS + 1):
        fitting = [(guess, patterns) for guess in guesses if (patterns := list(guess.divisions.patterns(regions)))]
        if not fitting:
            continue
        guess, patterns = next((pair for pair in fitting if pair[0].is_allowed), fitting[0])
        if not guess.is_allowed:
            raise InputError("pattern.other-order")
        if len(set(map(_outline, patterns))) > 1:
            raise InputError("pattern.ambiguous")
        if guess.fixed and patterns[0].order.at(guess.fixed) < layout.lines:
            raise InputError("pattern.too-small")
        return Reading(patterns[0], guess.fixed)
    raise InputError("pattern.none")


def mended(matrix: Matrix, order: Term) -> Iterator[tuple[Pattern, Cell]]:
    """The simplest patterns that give all the written entries but one, each with that one."""
    layout = layout_of(matrix)
    divisions = next(_guesses(layout, order)).divisions
    for regions in range(1, MOST_REGIONS):
        if pairs := [(own, cell) for cell in divisions.layout.cells for own in divisions.patterns(regions, cell)]:
            return iter(pairs)
    return iter(())


def order_of(term: Term) -> Order | int:
    letters = names_in(term)
    form = linear(term, tuple(letters)) if len(letters) < 2 and not any(letter.sub for letter in letters) else None
    if form is None or any(value.denominator > 1 for value in form.values()):
        raise InputError("pattern.order")
    plus = int(form.get(b.ONE, 0))
    if not letters:
        within("pattern-order", plus)
        if plus < 1:
            raise InputError("pattern.order")
        return plus
    if form[letters[0]] not in (1, 2) or abs(plus) > 2 * _NEAR:
        raise InputError("pattern.order")
    return Order(letters[0], int(form[letters[0]]), plus)


def _guesses(layout: Layout, written: Term | None) -> Iterator[_Guess]:
    """The orders to try, the most usual first. Others are tried even if one is stated, which they may show up."""
    layout = _with_entries(layout, _two_subscripts([cell.entry for cell in layout.cells]))
    stated = order_of(written) if written else None
    parts = {part for cell in layout.cells for part in walk(cell.entry)}
    times = 1 + layout.has_middle
    if isinstance(stated, int):
        if stated % times:
            raise InputError("pattern.even")
        count = b.first_free("nmk", {part.name for part in parts if isinstance(part, Sym)})
        for counted in _counted(layout, count, stated // times):
            yield _Guess(Divisions(counted, Order(count, times)), stated // times, True)
        return
    if stated and layout.has_middle and (stated.times != 2 or stated.plus % 2):
        raise InputError("pattern.even")
    usual = stated or Order(_N, times)
    yield _Guess(Divisions(layout, usual), None, True)
    counts = [usual.count] if stated or _N in parts else _OTHER_COUNTS
    for order in (own for count in counts if count in parts for own in _orders(count, times) if own != usual):
        yield _Guess(Divisions(layout, order), None, not stated)
    numbers = [int(part.value) for part in parts if isinstance(part, Num) and part.value.denominator == 1]
    if not stated and _N not in parts and (last := max(map(abs, numbers), default=0)) >= _LEAST_END:
        for counted in _counted(layout, _N, last)[1:]:
            yield from (_Guess(Divisions(counted, order), last, True) for order in _orders(_N, times))


def _orders(count: Sym, times: int) -> list[Order]:
    return [Order(count, times, times * plus) for plus in (0, 1, -1)]


def _with_entries(layout: Layout, entries: list[Term]) -> Layout:
    cells = (cell._replace(entry=entry) for cell, entry in zip(layout.cells, entries, strict=True))
    return layout._replace(cells=tuple(cells))


def _counted(layout: Layout, count: Sym, value: int) -> list[Layout]:
    """The layout as it is, and with more and more of the numbers near the value written by means of the count."""

    def counted(term: Term, reach: int) -> Term:
        if not isinstance(term, Num):
            return rebuild(term, lambda part: counted(part, reach))
        size = abs(term.value)
        if term.value.denominator > 1:
            bottom = counted(b.term(term.value.denominator), reach)
            return term if isinstance(bottom, Num) else b.frac(term.value.numerator, bottom)
        is_near = abs(size - value) <= reach and size >= min(_LEAST_END, value)
        return b.mul(term.value / size, b.add(count, size - value)) if is_near else term

    entries = ([counted(cell.entry, reach) for cell in layout.cells] for reach in range(-1, _NEAR + 1))
    return list(dict.fromkeys(_with_entries(layout, own) for own in entries))


def _two_subscripts(entries: list[Term]) -> list[Term]:
    """Beside a₁ₙ, a₁₂ has two subscripts."""
    doubled = {name.stem for name in names_in(*entries) if len(name.sub) == 2}

    def split(term: Term) -> Term:
        match term:
            case Sym(sub=(Num(value),)) if term.stem in doubled and 10 < value < 100:
                return replace(term, sub=tuple(Num(Fraction(digit)) for digit in divmod(value, 10)))
        return rebuild(term, split)

    return list(map(split, entries))


def _outline(pattern: Pattern) -> tuple[int, ...]:
    """The residues of entries of every kind, which tell two patterns apart."""
    size = pattern.order.at(LARGE)
    starts = (3, size // 5, size - size // 5, size - 2)
    places = [start + step for start in starts for step in range(-2, 3)]
    return tuple(
        residue(pattern.formula(row, column, size), {ROW: row, COLUMN: column, pattern.order.count: LARGE})
        for row in places
        for column in places
    )
