"""A typical entry of a term in the notation of ``meaning.broadcasting``, at any size."""

from collections.abc import Mapping
from fractions import Fraction
from functools import cache, partial

from stepsolve.exact.numbers import ONE, Scalar, reciprocal
from stepsolve.exact.scalars import constant, function, power
from stepsolve.kernel.algebra.contractions import Atom, Contractions, Index, Indices, Piece, Sum
from stepsolve.meaning.arrays import SCALAR
from stepsolve.meaning.broadcasting import Broadcast, family_of, index_of, is_ones
from stepsolve.meaning.shapes import Size
from stepsolve.messages.errors import Undecided
from stepsolve.model import build as b
from stepsolve.model import terms as t
from stepsolve.model.terms import Sym, Term

Place = tuple[Index | None, Index | None]  # a row and a column; None on a side of length 1
Running = Mapping[Sym, Index]  # the indices of the sums that are open
NOWHERE: Place = None, None


class Entries(Contractions):
    """``symmetric`` has the keys of the symmetric matrices, none of which may be varied."""

    def __init__(self, shapes: Broadcast, symmetric: frozenset[str], distributions: frozenset[str]) -> None:
        super().__init__(distributions)
        self.shapes, self.shape, self.symmetric = shapes, cache(shapes.of), symmetric
        self.operands: list[tuple[Indices, Scalar]] = []  # of the functions that are atoms

    def atom(self, atom: Atom) -> Scalar:
        """The inverse of a symmetric matrix is symmetric."""
        if atom.kind == "inverse" and isinstance(matrix := atom.what[0], Sym) and matrix.key in self.symmetric:
            atom = atom._replace(indices=(*atom.indices[:-2], *sorted(atom.indices[-2:])))
        return super().atom(atom)

    def place(self, shape: tuple[Size, Size]) -> Place:
        row, column = (None if size == 1 else self.index(size) for size in shape)
        return row, column

    def __call__(self, term: Term, at: Place, running: Running) -> Sum:
        at = NOWHERE if self.shape(term) == SCALAR else at
        match term:
            case t.Add(terms):
                return [piece for each in terms for piece in self(each, at, running)]
            case t.Neg(body):
                return self.times([Piece(-ONE)], self(body, at, running))
            case t.Group(body):
                return self(body, at, running)
            case t.Const("zero"):
                return []
            case t.Const("identity"):
                return _delta(*at)
            case t.Mul(factors):
                return self._product(factors, at, running)
            case t.Frac(top, bottom):
                return self.times(self(top, at, running), [Piece(reciprocal(self._folded(bottom, at, running)))])
            case t.Pow(base, t.Num(count)) if count in range(2, 9) and self._is_matrix(base):
                return self._product((base,) * int(count), at, running)
            case t.Call("transpose", (body,)):
                return self(body, (at[1], at[0]), running)
            case t.Call("hadamard", (left, right)):
                return self.times(self.compact(self(left, at, running)), self.compact(self(right, at, running)))
            case t.Call("diag", (body,)):
                return self.times(_delta(*at), self.compact(self(body, (at[0], None), running)))
            case t.Call("tr", (body,)):
                index = self.index(self.shape(body)[0])
                return self.summed(self(body, (index, index), running), index)
            case t.Big("sum", name, b.ONE, Sym() | t.Num() as upper, body, None):
                index = self.index(upper.key if isinstance(upper, Sym) else int(upper.value))
                return self.summed(self(body, at, {**running, name: index}), index)
            case t.Deriv():
                return self._derived(term, at, running)
        return [Piece(self._plain(term, at, running))]

    def _is_matrix(self, term: Term) -> bool:
        return 1 not in self.shape(term)

    def _folded(self, term: Term, at: Place, running: Running) -> Scalar:
        return self.scalar(self(term, at, running))

    def _plain(self, term: Term, at: Place, running: Running) -> Scalar:
        value = partial(self._folded, at=at, running=running)
        match term:
            case t.Num(number):
                return number
            case t.Const(name):
                return constant(name)
            case Sym():
                return self._letter(term, at, running)
            case t.Pow(base, b.MINUS_ONE) if self._is_matrix(base):
                return self._of_matrix("inverse", base, at, running)
            case t.Call("det", (body,)):
                return self._of_matrix("det", body, at, running)
            case t.Pow(t.Const("e"), exponent):
                return function("exp", [value(exponent)])
            case t.Pow(base, exponent) if not self._is_matrix(base):
                return power(value(base), value(exponent))
            case t.Apply(head, (operand,)):
                return self._applied((head.name, head.sub, head.accent.count("prime")), value(operand))
            case t.Call("norm", (body, *order)):
                return self._norm(body, order, running)
            case t.Call("softmax", (body,)):
                inner = self.place(self.shape(body))
                below = self.summed(self(b.call("exp", body), inner, running), *filter(None, inner))
                return value(b.call("exp", body)) / self.scalar(below)
            case t.Call(name, args):
                return self._function(name, list(map(value, args)))
        raise Undecided("kernel.needs-trials")

    def _function(self, name: str, args: list[Scalar]) -> Scalar:
        """What has a kink is written with a sign, which is constant away from it."""
        match name, args:
            case "sign", [u]:
                return self._applied("sign", u)
            case "abs" | "absolute", [u]:
                return u * self._applied("sign", u)
            case "relu", [u]:
                return (u + self._function("abs", [u])) / 2
            case "max" | "min", [u, v]:
                return (u + v + self._function("abs", [u - v]) * (1 if name == "max" else -1)) / 2
        return function(name, args)

    def _applied(self, head: object, operand: Scalar) -> Scalar:
        free = tuple(sorted(self.free(operand)))
        for number, (places, known) in enumerate(self.operands):
            for order in self.matchings(places, free):
                own = self.renamed(known, dict(zip(places, order, strict=True)))
                if own == operand or head == "sign" and own == -operand:
                    return self.atom(Atom("applied", (head, number), order)) * (1 if own == operand else -1)
        self.operands.append((free, operand))
        return self.atom(Atom("applied", (head, len(self.operands) - 1), free))

    def operand(self, atom: Atom) -> Scalar:
        places, known = self.operands[atom.what[1]]
        return self.renamed(known, dict(zip(places, atom.indices, strict=True)))

    def _letter(self, name: Sym, at: Place, running: Running) -> Scalar:
        if is_ones(name):
            return ONE
        if name in running or (index := index_of(name)) and (index not in running or name.sub[1:]):
            raise Undecided("kernel.needs-trials")
        indices = tuple(filter(None, (running[index] if index else None, *at)))
        return self.atom(Atom("symmetric" if name.key in self.symmetric else "letter", family_of(name), indices))

    def _of_matrix(self, kind: str, matrix: Term, at: Place, running: Running) -> Scalar:
        """An entry of an inverse, or a determinant."""
        names = tuple(name for name in running if t.mentions(matrix, name))
        place = tuple(filter(None, at))
        return self.atom(Atom(kind, (matrix, names), (*(running[name] for name in names), *place)))

    def _norm(self, body: Term, order: list[Term], running: Running) -> Scalar:
        inner, is_matrix = self.place(self.shape(body)), self._is_matrix(body)
        if order == [b.ONE] and not is_matrix:
            return self.scalar(self.summed(self(b.call("absolute", body), inner, running), *filter(None, inner)))
        if order not in ([], [Sym("F")]) and (is_matrix or order != [b.term(2)]):
            raise Undecided("kernel.needs-trials")
        squares = self.summed(self(b.call("hadamard", body, body), inner, running), *filter(None, inner))
        return power(self.scalar(squares), Fraction(1, 2))

    def _product(self, factors: tuple[Term, ...], at: Place, running: Running) -> Sum:
        """A run from a row to a column at the start is a scalar."""
        result, arrays = [Piece(ONE)], list[Term]()
        for factor in factors:
            if self.shape(factor) == SCALAR:
                result = self.times(result, self.compact(self(factor, NOWHERE, running)))
                continue
            arrays.append(factor)
            if (self.shape(arrays[0])[0], self.shape(factor)[1]) == SCALAR:
                result, arrays = self.times(result, self.compact(self._chained(arrays, NOWHERE, running))), []
        return self.times(result, self._chained(arrays, at, running)) if arrays else result

    def _chained(self, arrays: list[Term], at: Place, running: Running) -> Sum:
        first, *rest = arrays
        if not rest:
            return self(first, at, running)
        sizes = self.shape(first)[1], self.shape(t.Mul(tuple(rest)) if rest[1:] else rest[0])[0]
        size = sizes["#" in str(sizes[0])]  # an identity has the size of its neighbour
        inner = None if size == 1 else self.index(size)
        left, right = self(first, (at[0], inner), running), self._chained(rest, (inner, at[1]), running)
        return self.summed(self.times(left, right), *filter(None, [inner]))

    def _derived(self, term: t.Deriv, at: Place, running: Running) -> Sum:
        """The variable's indices come first, and then those of a column that is differentiated."""
        variables, indices = term.wrt * (1 + (term.style == "hessian")), list(filter(None, at))
        steps = []
        for name in variables:
            if not isinstance(name, Sym) or index_of(name) or name.key in self.symmetric | self.distributions:
                raise Undecided("kernel.no-variable")
            count = sum(size != 1 for size in self.shape(name))
            steps.append(Atom("letter", name.key, tuple(indices[:count])))
            del indices[:count]
        if not steps or len(indices) != (self.shape(term.body) != SCALAR) or self.shape(term.body)[1] != 1:
            raise Undecided("kernel.tensor")
        value = self(term.body, (indices[0] if indices else None, None), running)
        for step in steps:
            value = self.derivative(value, partial(self._slope, by=step))
        return value

    def _slope(self, atom: Atom, by: Atom) -> Sum:
        slope = partial(self._slope, by=by)
        match atom:
            case Atom("letter", by.what, indices):
                return [Piece(ONE, (), tuple(zip(indices, by.indices, strict=True)))]
            case Atom("applied", ((name, sub, order), number)):
                higher = self.atom(atom._replace(what=((name, sub, order + 1), number)))
                return self.times([Piece(higher)], self.derivative([Piece(self.operand(atom))], slope))
            case Atom("inverse" | "det" as kind, (matrix, names), indices):
                running = dict(zip(names, indices, strict=False))
                k, l = (self.index(self.shape(matrix)[0]) for _ in range(2))  # noqa: E741
                inverse = partial(self._of_matrix, "inverse", matrix, running=running)
                if kind == "det":
                    weight = self.atom(atom) * inverse((l, k))
                else:
                    weight = -inverse((indices[-2], k)) * inverse((l, indices[-1]))
                change = self.derivative(self(matrix, (k, l), running), slope)
                return self.summed(self.times([Piece(weight)], change), k, l)
        return []


def _delta(row: Index | None, column: Index | None) -> Sum:
    if not row or not column:
        raise Undecided("kernel.needs-trials")
    return [Piece(ONE, (), ((row, column),))]
