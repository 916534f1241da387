"""Whether facts agree with the values in hand, and bounds with each other."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import combinations_with_replacement
from typing import Any

from stepsolve.exact.decide import sign
from stepsolve.exact.numbers import ONE, Scalar, symbols
from stepsolve.exact.scalars import scalar_of
from stepsolve.meaning.facts import bounded_name, contradicted
from stepsolve.meaning.letters import put, with_euler
from stepsolve.messages.errors import InputError, Undecided, Undefined
from stepsolve.model import build as b
from stepsolve.model import facts as f
from stepsolve.model.claims import Chain, Link
from stepsolve.model.terms import Matrix, Num, Sym, Term, names_in

_SIGNS_OF_GAP = {"=": (0,), "!=": (-1, 1), "<": (-1,), "<=": (-1, 0), ">": (1,), ">=": (0, 1)}
_OF_SHAPE: dict[str, Callable[[int, int], bool]] = {
    "scalar": lambda rows, columns: rows == columns == 1,
    "constant": lambda rows, columns: rows == columns == 1,
    "vector": lambda rows, columns: 1 in (rows, columns),
    "matrix": lambda rows, columns: True,
    "square": lambda rows, columns: rows == columns,
}
# Of a SymPy matrix of rational numbers.
_OF_ENTRIES: dict[str, Callable[[Any], bool]] = {
    "real": lambda matrix: True,
    "diagonal": lambda matrix: matrix.is_square and matrix.is_diagonal(),
    "invertible": lambda matrix: matrix.is_square and matrix.to_DM().rank() == matrix.rows,
    "orthogonal": lambda matrix: matrix.is_square and (matrix.T * matrix - matrix**0).is_zero_matrix,
    "positive-definite": lambda matrix: matrix.is_symmetric() and matrix.is_positive_definite,
    "full-row-rank": lambda matrix: matrix.to_DM().rank() == matrix.rows,
    "full-column-rank": lambda matrix: matrix.to_DM().rank() == matrix.cols,
}


def open_facts(facts: Sequence[f.Fact], values: Mapping[Sym, Term]) -> list[f.Fact]:
    """The facts, other than definitions, that the values do not settle. One that is false is refused."""
    unsettled = []
    sizes: dict[Term, int] = {}
    for fact in facts:
        truth = True if isinstance(fact, f.Value) else _truth(fact, values, sizes)
        if truth is False:
            raise contradicted(fact)
        unsettled += [fact] * (truth is None)
    _require_room(unsettled)
    return unsettled


def _truth(fact: f.Fact, values: Mapping[Sym, Term], sizes: dict[Term, int]) -> bool | None:
    """``sizes`` has the numbers that letters for sizes have taken so far."""
    with suppress(Undecided, Undefined):
        match fact:
            case f.Relation(Chain((Sym() as name, b.ZERO | b.ZERO_MATRIX), (Link("!="),))) if rows := _rows(
                values.get(name)
            ):
                entries = [entry for row in rows for entry in row if entry]
                return None if entries and all(map(symbols, entries)) else bool(entries)
            case f.Relation(chain):
                return _holds(chain, values)
            case f.Size(Sym() as name) if rows := _rows(values.get(name)):
                pairs = zip((fact.rows, fact.columns), (len(rows), len(rows[0])), strict=True)
                return all(_size(put(size, values), actual, sizes) == actual for size, actual in pairs)
            case f.Property(Sym() as name, quality, holds) if rows := _rows(values.get(name)):
                has_it = _has(quality, rows)
                return None if has_it is None else has_it == holds
    return None


def _size(size: Term, actual: int, sizes: dict[Term, int]) -> object:
    return size.value if isinstance(size, Num) else sizes.setdefault(size, actual)


def _rows(value: Term | None) -> list[list[Scalar]] | None:
    """The entries of a matrix or of a number. A formula in other names could have any shape."""
    if isinstance(value, Matrix):
        return [list(map(scalar_of, row)) for row in value.rows]
    return None if value is None or names_in(value) else [[scalar_of(value)]]


def _has(quality: f.Quality, rows: list[list[Scalar]]) -> bool | None:
    height, width = len(rows), len(rows[0])
    if quality in _OF_SHAPE:
        return _OF_SHAPE[quality](height, width)
    if quality == "symmetric":
        gaps = [rows[i][j] - rows[j][i] for i in range(height) for j in range(i)] if height == width else [ONE]
        return False if any(gap and not symbols(gap) for gap in gaps) else None if any(gaps) else True
    if quality not in _OF_ENTRIES or not all(isinstance(entry, Fraction) for row in rows for entry in row):
        return None
    import sympy

    return bool(_OF_ENTRIES[quality](sympy.Matrix(rows)))


def _holds(chain: Chain, values: Mapping[Sym, Term]) -> bool | None:
    (difference,) = with_euler([put(b.minus(*chain.terms), values)])
    gap = scalar_of(difference)
    return None if names_in(difference) else sign(gap) in _SIGNS_OF_GAP[chain.links[0].sign]


def _require_room(facts: Sequence[f.Fact]) -> None:
    """Some number meets all the bounds on a letter."""
    bounds: dict[Sym, list[f.Relation]] = {}
    for fact in facts:
        if isinstance(fact, f.Relation) and (name := bounded_name(fact)):
            own = bounds[name] = [*bounds.get(name, ()), fact]
            ends = [side for bound in own for side in bound.chain.terms if side != name]
            middles = [b.frac(b.plus(low, high), 2) for low, high in combinations_with_replacement(ends, 2)]
            trials = [*middles, *(b.plus(end, step) for end in ends for step in (1, -1))]
            try:
                has_room = any(all(_holds(bound.chain, {name: trial}) for bound in own) for trial in trials)
            except (Undecided, Undefined):
                raise contradicted(fact) from None
            if not has_room:
                raise InputError("facts.conflict", fact=fact.source, other=own[-2].source)
