"""The entries of a term at a point. They are SymPy expressions, since a sum of sigmoids has no short normal form."""

from collections.abc import Callable, Mapping
from itertools import product
from typing import Any

import sympy as sp

from stepsolve.exact.bridge import kept_whole, to_sympy
from stepsolve.exact.numbers import Scalar, symbols
from stepsolve.exact.scalars import function
from stepsolve.kernel.algebra.contractions import Atom, Index, Sum
from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.kernel.evaluation.entries import Entries, Running
from stepsolve.limits import spend
from stepsolve.meaning.broadcasting import index_of
from stepsolve.meaning.shapes import Misfit, Size
from stepsolve.messages.errors import Undecided
from stepsolve.model.terms import Big, Sym, Term, names_in, walk


class PointValues:
    """The value of a typical entry, where each letter has numbers. The rows of x are the values of xᵢ."""

    def __init__(self, entries: Entries, values: Mapping[str, Mat]) -> None:
        shapes = entries.shapes
        self.entries, self.values = entries, values
        self._known: dict[tuple[object, ...], Any] = {}
        self._bodies: dict[int, tuple[Scalar, Any, dict[Any, Atom]]] = {}  # each in SymPy, with its atoms
        self._lengths: dict[Size, int] = {}
        for key, (rows, columns) in shapes.sizes.items():
            if (value := values.get(key.removesuffix("_"))) is not None:
                sizes = (None, rows) if key.endswith("_") else (rows, columns)
                for size, length in zip(sizes, value.shape, strict=True):
                    if isinstance(size, Sym) and self._lengths.setdefault(size.key, length) != length:
                        raise Misfit
        for over in (part for part in walk(shapes.term) if isinstance(part, Big)):
            for name in (own for own in names_in(over.body) if index_of(own) == over.index and own.stem in values):
                count = values[name.stem].shape[0]
                if isinstance(over.upper, Sym) and self._lengths.setdefault(over.upper.key, count) != count:
                    raise Misfit

    def _range(self, index: Index | None) -> range:
        if index is None or isinstance(index.size, int):
            return range(int(index.size) if index else 1)
        if index.size in self._lengths:
            return range(self._lengths[index.size])
        raise Undecided("kernel.no-bounds")

    def matrix(self, term: Term, like: Term | None = None, exact: Callable[[Any], Scalar] = kept_whole) -> Mat:
        return Mat.of(map(exact, row) for row in self._rows(term, like or term, {}, {}))

    def _rows(self, term: Term, like: Term, running: Running, where: Mapping[Index, int]) -> list[list[Any]]:
        at = self.entries.place(self.entries.shape(like))
        value = self.entries(term, at, running)

        def entry(*numbers: int) -> Any:
            return self._sum(value, {**where, **{k: n for k, n in zip(at, numbers, strict=True) if k}})

        return [[entry(i, j) for j in self._range(at[1])] for i in self._range(at[0])]

    def _sum(self, value: Sum, where: Mapping[Index, int]) -> Any:
        summands = []
        for piece in value:
            for numbers in product(*map(self._range, piece.bound)):
                inner = {**where, **dict(zip(piece.bound, numbers, strict=True))}
                if all(inner[i] == inner[j] for i, j in piece.deltas):
                    summands.append(self._body(piece.body, inner))
        return sp.Add(*summands)

    def _body(self, body: Scalar, where: Mapping[Index, int]) -> Any:
        spend(20)
        if id(body) not in self._bodies:
            atoms = {to_sympy(name.value()): self.entries.atoms[name] for name in symbols(body)}
            self._bodies[id(body)] = body, to_sympy(body), atoms
        _, expr, atoms = self._bodies[id(body)]
        return expr.xreplace({name: self._number(atom, where) for name, atom in atoms.items()})

    def _number(self, atom: Atom, where: Mapping[Index, int]) -> Any:
        key = atom.kind, atom.what, *(where[index] for index in atom.indices)
        if key not in self._known:
            self._known[key] = self._worked(atom, where)
        return self._known[key]

    def _worked(self, atom: Atom, where: Mapping[Index, int]) -> Any:
        numbers = [where[index] for index in atom.indices]
        match atom.kind, atom.what:
            case "letter" | "symmetric", str(key) if (value := self.values.get(key.removesuffix("_"))) is not None:
                if len(numbers) < 2 and (1 not in value.shape or not numbers and value.shape != (1, 1)):
                    raise Misfit
                return to_sympy(value.rows[numbers[0]][numbers[1]] if numbers[1:] else list(value)[sum(numbers)])
            case "letter", str(key) if key in self._lengths:
                return sp.Integer(self._lengths[key])
            case "sum", _:
                places, piece, _ = self.entries.folded[atom.what]
                return self._sum([piece], dict(zip(places, numbers, strict=True)))
            case "applied", ("sign", _) if operand := kept_whole(self._body(self.entries.operand(atom), where)):
                return to_sympy(function("sign", [operand]))
            case "inverse" | "det", (term, names):
                matrix = sp.Matrix(self._rows(term, term, dict(zip(names, atom.indices, strict=False)), where))
                determinant = matrix.det("berkowitz")
                return determinant if atom.kind == "det" else matrix.cofactor(numbers[-1], numbers[-2]) / determinant
        raise Undecided("value.no-number")
