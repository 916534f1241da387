"""Names with two subscripts: aᵢⱼ is an entry of A, Aᵢⱼ its cofactor, and Mᵢⱼ its minor."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Literal

from stepsolve.meaning.conventions import is_capital
from stepsolve.meaning.letters import put
from stepsolve.meaning.setting import Shape, count_of, is_explicit
from stepsolve.meaning.words import unit
from stepsolve.messages.errors import InputError
from stepsolve.model import build as b
from stepsolve.model import facts as f
from stepsolve.model.terms import Add, Mul, Neg, Num, Sym, Term, names_in, walk

_EVERY = Sym("i"), Sym("j")


@dataclass(frozen=True, slots=True)
class Place:
    """The row and the column are counted from 0."""

    matrix: Sym
    kind: Literal["entry", "cofactor", "minor"]
    row: int
    column: int


def place_in_matrix(name: Sym, names: Collection[Sym]) -> Place | None:
    """None unless the matrix is among the names."""
    match name.sub:
        case (Num(number),) if 10 < number < 100 and number % 10:
            row, column = divmod(int(number), 10)
        case (Num(first), Num(second)):
            row, column = int(first), int(second)
        case _:
            return None
    if (matrix := Sym(name.name.upper())) in names:
        return Place(matrix, "cofactor" if is_capital(name) else "entry", row - 1, column - 1)
    matrices = [own for own in names if is_capital(own) and not own.sub]
    return Place(matrices[0], "minor", row - 1, column - 1) if name.name == "M" and len(matrices) == 1 else None


def places_among(terms: Iterable[Term], names: Collection[Sym]) -> dict[Sym, Place]:
    """A name that stands in a matrix that is written out is a letter like any other."""
    terms = list(terms)
    written = names_in(*(part for term in terms for part in walk(term) if is_explicit(part)))
    places = {name: place_in_matrix(name, names) for name in names_in(*terms) if name not in written}
    return {name: place for name, place in places.items() if place}


def entries_among(terms: Iterable[Term], sizes: Mapping[Sym, Shape]) -> dict[Sym, Term]:
    """What each such name stands for."""
    entries: dict[Sym, Term] = {}
    for name, place in places_among(terms, sizes).items():
        height, width = (count_of(size) or 0 for size in sizes[place.matrix])
        if not (0 <= place.row < height and 0 <= place.column < width) or place.kind != "entry" and height != width:
            raise InputError("find.no-such-entry", name=name.spelling, matrix=place.matrix.spelling)
        row, column = unit(place.row, height).base, unit(place.column, width).base
        if place.kind == "entry":
            entries[name] = b.call("tr", Mul((b.transpose(row), place.matrix, column)))
        else:
            cofactor = b.call("tr", Mul((b.transpose(column), b.call("adj", place.matrix), row)))
            entries[name] = Neg(cofactor) if place.kind == "minor" and (place.row + place.column) % 2 else cofactor
    return entries


def without_indices(fact: f.Fact) -> f.Fact:
    """aᵢⱼ + Aᵢⱼ = 0, for all i and j, is Aᵀ + A* = O."""
    terms = f.terms_of(fact)
    general = [name for name in names_in(*terms) if name.sub in (_EVERY, _EVERY[::-1])]
    if not general:
        return fact
    if not isinstance(fact, f.Relation) or fact.chain.links[0].sign != "=" or not all(map(_is_linear, terms)):
        raise InputError("find.unusable", fact=fact.source)
    matrices = {name: _transposed_matrix(name) for name in general}
    sides = tuple(b.ZERO_MATRIX if side == b.ZERO else put(side, matrices) for side in terms)
    return replace(fact, chain=replace(fact.chain, terms=sides))


def _transposed_matrix(name: Sym) -> Term:
    matrix = Sym(name.name.upper())
    own = b.call("adj", matrix) if is_capital(name) else matrix
    return own if is_capital(name) == (name.sub == _EVERY) else b.transpose(own)


def _is_linear(term: Term) -> bool:
    match term:
        case Add(terms):
            return all(map(_is_linear, terms))
        case Neg(body) | Mul((Num(), body)):
            return _is_linear(body)
    return term == b.ZERO or isinstance(term, Sym) and set(term.sub) == set(_EVERY)
