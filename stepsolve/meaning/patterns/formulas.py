"""The formulas in the row and the column that give all the written entries of one region."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from stepsolve.limits import counted_cache, spend
from stepsolve.meaning.patterns.entries import LARGE, place_term, residue, tidied
from stepsolve.meaning.patterns.places import Cell
from stepsolve.model import build as b
from stepsolve.model.patterns import COLUMN, ROW, Order, Region
from stepsolve.model.terms import Big, Num, Sym, Term, mentions, rebuild, substitute, walk

Slope = tuple[int, int]  # how much a number grows from one row to the next, and from one column to the next
Choices = tuple[tuple[Slope, ...], ...]  # each has a slope for every number in an entry
_COUNTS = (LARGE, LARGE + 1)
_STILL: Slope = (0, 0)
_DOWN: tuple[Slope, ...] = ((1, 0), (-1, 0))
_ACROSS: tuple[Slope, ...] = ((0, 1), (0, -1))
_ASLANT: tuple[Slope, ...] = ((1, 1), (1, -1), (-1, 1))
_MOST_CHOICES = 800
_ENOUGH_NUMBERS = 3  # 1, 2 could go on in many ways, but 1, 2, 3 in only one


class Sample(NamedTuple):
    """A cell, with its row, its column and its residue at each of two large counts."""

    cell: Cell
    rows: tuple[int, ...]
    columns: tuple[int, ...]
    residues: tuple[int, ...]


class _Slot(NamedTuple):
    """A number or the count, where it stands in an entry. It may change from cell to cell."""

    name: Sym
    written: Term
    is_subscript: bool


def sample_of(cell: Cell, order: Order) -> Sample:
    rows, columns = (tuple(place.at(order.at(count)) for count in _COUNTS) for place in (cell.row, cell.column))
    return Sample(cell, rows, columns, tuple(residue(cell.entry, {order.count: count}) for count in _COUNTS))


def formulas_for(samples: Sequence[Sample], region: Region, count: Sym) -> list[Term]:
    """A constant, or else each way to let the numbers in one of the entries run with the row and the column."""
    if len({sample.residues for sample in samples}) == 1:
        return [samples[0].cell.entry]
    model = max(samples, key=lambda sample: _generality(sample, count))
    template, slots = _with_slots(model.cell.entry, count)
    fitting = _choices(region, len(slots))
    for sample in samples:
        fitting = _fitting(model, sample, fitting, count) if fitting and sample is not model else fitting
    shown = [slopes for slopes in fitting if _is_shown(slots, slopes, samples, count)]
    most_still = max((slopes.count(_STILL) for slopes in shown), default=0)
    return [_formula(template, slots, slopes, model, count) for slopes in shown if slopes.count(_STILL) == most_still]


def _generality(sample: Sample, count: Sym) -> tuple[int, ...]:
    """xₙⁿ⁻¹ shows the form of the entries, which x₂ and 1 do not."""
    parts = list(walk(sample.cell.entry))
    return parts.count(count), len(parts), sample.rows[0], sample.columns[0]


def _with_slots(entry: Term, count: Sym) -> tuple[Term, list[_Slot]]:
    """Where the count is written, it is what runs; but a subscript may run as well."""
    slots: list[_Slot] = []
    has_count = mentions(entry, count)

    def opened(term: Term, is_subscript: bool) -> Term:
        is_whole = isinstance(term, Num) and term.value.denominator == 1
        if term == count or is_whole and (is_subscript or not has_count):
            slots.append(_Slot(Sym(f"slot{len(slots)}"), term, is_subscript))
            return slots[-1].name
        return term if isinstance(term, Big) else rebuild(term, lambda part: opened(part, isinstance(term, Sym)))

    return opened(entry, False), slots


def _choices(region: Region, slots: int) -> Choices:
    """Along a line there is one way to go. A long entry is given fewer ways."""
    line = next((bound for bound in region if bound.signs == (0,)), None)
    ways = [(_DOWN if line.column else _ACROSS)] if line else [(*_DOWN, *_ACROSS, *_ASLANT), (*_DOWN, *_ACROSS)]
    for slopes in (*ways, (_DOWN[0], _ACROSS[0])):
        if (len(slopes) + 1) ** slots <= _MOST_CHOICES:
            return tuple(product((_STILL, *slopes), repeat=slots))
    return ()


@counted_cache(4096)
def _fitting(model: Sample, sample: Sample, choices: Choices, count: Sym) -> Choices:
    """Those of the choices that lead from the model's entry to the sample's."""
    template, slots = _with_slots(model.cell.entry, count)

    def fits(slopes: tuple[Slope, ...], k: int) -> bool:
        down, across = sample.rows[k] - model.rows[k], sample.columns[k] - model.columns[k]
        whole: dict[Term, int] = {count: _COUNTS[k]}
        for slot, slope in zip(slots, slopes, strict=True):
            start = int(slot.written.value) if isinstance(slot.written, Num) else _COUNTS[k]
            whole[slot.name] = start + slope[0] * down + slope[1] * across
        return residue(template, whole) == sample.residues[k]

    spend(1 + len(choices) // 10)
    return tuple(slopes for slopes in choices if all(fits(slopes, k) for k in range(len(_COUNTS))))


def _is_shown(slots: list[_Slot], slopes: tuple[Slope, ...], samples: Sequence[Sample], count: Sym) -> bool:
    """Whether enough is written of each run. A subscript counts by ones, and a run that ends in n shows its rule."""
    return all(
        slope == _STILL
        or slot.is_subscript
        or slot.written == count
        or len({slope[0] * sample.rows[0] + slope[1] * sample.columns[0] for sample in samples}) >= _ENOUGH_NUMBERS
        for slot, slope in zip(slots, slopes, strict=True)
    )


def _formula(template: Term, slots: list[_Slot], slopes: tuple[Slope, ...], model: Sample, count: Sym) -> Term:
    down, across = b.sub(ROW, place_term(model.rows[0], count)), b.sub(COLUMN, place_term(model.columns[0], count))
    running: dict[Term, Term] = {
        slot.name: b.add(slot.written, b.mul(slope[0], down), b.mul(slope[1], across))
        for slot, slope in zip(slots, slopes, strict=True)
    }
    return tidied(substitute(template, running), (count, ROW, COLUMN))
