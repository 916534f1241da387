"""An entry of an array of any size, as sums over indices of formulas in other entries.

What is zero here is zero at every size. A sum that stands inside a function or a divisor is folded into one symbol.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import count, permutations, product
from typing import Any, NamedTuple

from stepsolve.exact.calculus import derivative, substitute
from stepsolve.exact.core.field import parts, whole
from stepsolve.exact.core.lowest_terms import lowest_terms
from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import ONE, ZERO, Exact, Generator, Scalar, by_powers, generators, symbols, total
from stepsolve.limits import spend
from stepsolve.meaning.shapes import Size
from stepsolve.messages.errors import Undecided
from stepsolve.model.terms import Sym


class Index(NamedTuple):
    serial: int
    size: Size


Indices = tuple[Index, ...]


@dataclass(frozen=True, slots=True)
class Piece:
    """The body, times a Kronecker delta for each pair, summed over the ``bound`` indices."""

    body: Scalar
    bound: Indices = ()
    deltas: tuple[tuple[Index, Index], ...] = ()


Sum = list[Piece]


class Atom(NamedTuple):
    """A symbol's meaning. The kinds "letter" and "sum" are known here; whoever makes others gives their slopes."""

    kind: str
    what: Any
    indices: Indices = ()


class Contractions:
    """``distributions`` are the letters whose entries add up to 1."""

    def __init__(self, distributions: frozenset[str]) -> None:
        self.distributions = distributions
        self.atoms: dict[Generator, Atom] = {}
        self.folded: list[tuple[Indices, Piece, Scalar]] = []  # the free indices, the sum, and its standard form
        self._symbols: dict[Atom, Generator] = {}
        self._serial = count(1)

    def index(self, size: Size) -> Index:
        return Index(next(self._serial), size)

    def atom(self, atom: Atom) -> Scalar:
        if atom.kind == "symmetric":
            atom = atom._replace(indices=tuple(sorted(atom.indices)))
        if atom not in self._symbols:
            self._symbols[atom] = symbol(Sym(f"entry{len(self.atoms)}"))
            self.atoms[self._symbols[atom]] = atom
        return self._symbols[atom].value()

    def free(self, body: Scalar) -> set[Index]:
        return {index for name in symbols(body) for index in self.atoms[name].indices}

    def renamed(self, body: Scalar, new: Mapping[Index, Index]) -> Scalar:
        spend(20)
        atoms = {name: self.atoms[name] for name in symbols(body) if new.keys() & set(self.atoms[name].indices)}
        moved = {name: own._replace(indices=tuple(new.get(k, k) for k in own.indices)) for name, own in atoms.items()}
        return substitute(body, {name: self.atom(own) for name, own in moved.items()}) if moved else body

    @staticmethod
    def matchings(places: Indices, free: Indices) -> Iterator[Indices]:
        """The orders of the free indices in which they have the sizes of the places."""
        sizes = [index.size for index in places]
        return (order for order in permutations(free) if [index.size for index in order] == sizes)

    def moved(self, piece: Piece, new: Mapping[Index, Index]) -> Piece:
        """A copy with other free indices, and bound ones that nothing else has."""
        new = {**new, **{index: self.index(index.size) for index in piece.bound}}
        deltas = tuple((new.get(i, i), new.get(j, j)) for i, j in piece.deltas)
        return Piece(self.renamed(piece.body, new), tuple(new[index] for index in piece.bound), deltas)

    def times(self, left: Sum, right: Sum) -> Sum:
        spend(10 * len(left) * len(right))
        pairs = ((u, self.moved(v, {}) if set(u.bound) & set(v.bound) else v) for u, v in product(left, right))
        return [Piece(u.body * v.body, u.bound + v.bound, u.deltas + v.deltas) for u, v in pairs]

    def summed(self, value: Sum, *indices: Index) -> Sum:
        return [self._contracted(Piece(own.body, own.bound + indices, own.deltas)) for own in value if own.body != 0]

    def _contracted(self, piece: Piece) -> Piece:
        """A delta removes a sum; between free indices, it lets the earlier stand for the later."""
        body, bound, pending, kept = piece.body, piece.bound, list(piece.deltas), list[tuple[Index, Index]]()
        while pending:
            stays, goes = sorted(pending.pop(), key=lambda index: (index in bound, index.serial))
            if stays.size != goes.size:
                raise Undecided("kernel.needs-trials")
            if stays != goes:
                body = self.renamed(body, {goes: stays})
                pending = [(stays if i == goes else i, stays if j == goes else j) for i, j in pending]
                kept += [] if goes in bound else [(stays, goes)]
                bound = tuple(index for index in bound if index != goes)
        return Piece(body, bound, tuple(sorted(kept)))

    def scalar(self, value: Sum) -> Scalar:
        """With each sum folded."""
        if any(piece.deltas for piece in value):
            raise Undecided("kernel.needs-trials")
        return total(self._fold(piece) if piece.bound else piece.body for piece in value)

    def compact(self, value: Sum) -> Sum:
        return [Piece(self.scalar([own for own in value if not own.deltas])), *(own for own in value if own.deltas)]

    def _fold(self, piece: Piece) -> Scalar:
        free = sorted(self.free(piece.body) - set(piece.bound))
        if not self.free(piece.body) & set(piece.bound):
            return piece.body * self._count(piece.bound)
        for order in permutations(free):
            places = tuple(Index(-1000 - k, index.size) for k, index in enumerate(order))
            own = self.moved(piece, dict(zip(order, places, strict=True)))
            form = self._symmetrized(own)
            for number, (known_places, known, known_form) in enumerate(self.folded):
                is_alike = known_places == places and _sizes(known.bound) == _sizes(own.bound)
                if is_alike and not self.free(ratio := _reduced(form / known_form)):
                    return ratio * self.atom(Atom("sum", number, order))
        if form == 0:
            return ZERO
        self.folded.append((places, own, form))
        return self.atom(Atom("sum", len(self.folded) - 1, order))

    def unfolded(self, atom: Atom) -> Piece:
        places, piece, _ = self.folded[atom.what]
        return self.moved(piece, dict(zip(places, atom.indices, strict=True)))

    def _count(self, indices: Iterable[Index]) -> Scalar:
        result: Scalar = ONE
        for _, size in indices:
            result *= Fraction(size) if isinstance(size, int) else self.atom(Atom("letter", size))
        return result

    def _orders(self, bound: Indices) -> Iterator[dict[Index, Index]]:
        """Each way to give the bound indices their standard names."""
        groups = [[index for index in bound if index.size == size] for size in _sizes(bound)]
        for orders in product(*map(permutations, groups)):
            yield {index: Index(-1 - k, index.size) for order in orders for k, index in enumerate(order)}

    def _symmetrized(self, piece: Piece) -> Scalar:
        """The mean of the body over the orders of its bound indices, which has the same sum."""
        bodies = [self.renamed(piece.body, order) for order in self._orders(piece.bound)]
        return total(bodies) / len(bodies)

    def _standard(self, piece: Piece) -> Piece:
        """With the bound indices named by where they occur, so that like pieces meet."""
        atoms = [self.atoms[name] for name in symbols(piece.body)]

        def places(index: Index) -> list[str]:
            marks = [(own, [k == index or k not in piece.bound and k.serial for k in own.indices]) for own in atoms]
            return sorted(f"{own.kind}{own.what}{mark}" for own, mark in marks if index in own.indices)

        new = next(self._orders(tuple(sorted(piece.bound, key=places, reverse=True))))
        return Piece(self.renamed(piece.body, new), tuple(sorted(new.values(), key=repr)), piece.deltas)

    def _totalled(self, piece: Piece) -> Piece:
        """Without the sum over the entries of a distribution, where nothing else has its index."""
        for name in symbols(piece.body):
            kind, what, indices = self.atoms[name]
            is_summed = kind == "letter" and what in self.distributions and indices[-1] in piece.bound
            if is_summed and indices[-1] not in self.free(rest := piece.body / name.value()):
                return Piece(rest, tuple(index for index in piece.bound if index != indices[-1]), piece.deltas)
        return piece

    def _merged(self, value: Sum) -> Sum:
        like: dict[tuple[Indices, tuple[tuple[Index, Index], ...]], list[Scalar]] = {}
        for piece in (self._standard(self._totalled(own)) for own in self.summed(value)):
            like.setdefault((piece.bound, piece.deltas), []).append(piece.body)
        return [Piece(body, *key) for key, bodies in like.items() if (body := total(bodies)) != 0]

    def is_zero(self, value: Sum) -> bool:
        """False means only that it was not shown."""
        while value := self._merged(value):
            opened = [self._opened(piece) for piece in value]
            if not any(opened):
                return all(self._cancels([own for own in value if own.deltas == each.deltas]) for each in value)
            value = [own for piece, new in zip(value, opened, strict=True) for own in new or [piece]]
        return True

    def _opened(self, piece: Piece) -> Sum:
        """With the latest folded sum in its numerator written out. Empty if there is none."""
        top, bottom = map(whole, parts(_reduced(piece.body)))
        sums = [name for name in generators(top) if name in self.atoms and self.atoms[name].kind == "sum"]
        if not sums:
            return []
        name, found = max(sums, key=lambda each: self.atoms[each].what), list[Piece]()
        for exponent, rest in by_powers(top, name).items():
            own = [Piece(rest / bottom, piece.bound, piece.deltas)]
            for _ in range(exponent):
                own = self.times(own, [self.unfolded(self.atoms[name])])
            found += own
        return found

    def _cancels(self, value: Sum) -> bool:
        """As one sum over all the indices: what lacks an index is shared out over its range."""
        most: Counter[Size] = Counter()
        for piece in value:
            most |= _sizes(piece.bound)
        bodies = []
        for piece in value:
            extra = tuple(map(self.index, (most - _sizes(piece.bound)).elements()))
            bodies.append(self._symmetrized(Piece(piece.body / self._count(extra), piece.bound + extra)))
        return total(bodies) == 0

    def derivative(self, value: Sum, slope: Callable[[Atom], Sum]) -> Sum:
        """By the chain rule, from the ``slope`` of each atom other than a folded sum."""
        found: Sum = []
        for piece in value:
            for name in sorted(symbols(piece.body), key=lambda each: repr(self.atoms[each])):
                atom = self.atoms[name]
                if inner := self.derivative([self.unfolded(atom)], slope) if atom.kind == "sum" else slope(atom):
                    found += self.times([Piece(derivative(piece.body, name), piece.bound, piece.deltas)], inner)
        return self.summed(found)


def _sizes(indices: Indices) -> Counter[Size]:
    return Counter(index.size for index in indices)


def _reduced(value: Scalar) -> Scalar:
    if not isinstance(value, Exact):
        return value
    top, bottom = map(whole, lowest_terms(value))
    return top / bottom
