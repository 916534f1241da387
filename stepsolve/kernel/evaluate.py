"""The value of a term in a scope."""

from __future__ import annotations

import copy
from collections.abc import Callable
from fractions import Fraction
from functools import reduce

from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import ONE, ZERO, Scalar, reciprocal
from stepsolve.exact.scalars import constant
from stepsolve.kernel import values
from stepsolve.kernel.matrices import Mat
from stepsolve.kernel.scope import Definition, Scope
from stepsolve.kernel.values import Multiple, Value, as_matrix, as_scalar
from stepsolve.limits import spend
from stepsolve.messages.errors import Undecided, Undefined
from stepsolve.model import terms as t
from stepsolve.model.terms import Sym, Term

Chooser = Callable[["Evaluator", Sym], Value]
_LARGEST_SYMBOLIC = 9


def symbolic(evaluator: Evaluator, name: Sym) -> Value:
    """A free name as an unknown. One of unknown shape can only be tried at concrete sizes."""
    shape = evaluator.shape_of(name)
    if shape is None:
        return symbol(name, name.key in evaluator.scope.positive).value()
    if shape[0] * shape[1] > _LARGEST_SYMBOLIC:
        raise Undecided("kernel.needs-trials")
    return unknowns(name, shape)


def unknowns(name: Sym, shape: tuple[int, int]) -> Mat:
    def entry(i: int, j: int) -> Scalar:
        return symbol(Sym(name.name, (*name.sub, t.Num(Fraction(i)), t.Num(Fraction(j))), name.accent)).value()

    return Mat.of((entry(i + 1, j + 1) for j in range(shape[1])) for i in range(shape[0]))


class Evaluator:
    """``choose`` gives the free names their values; ``free`` records them. ``bound`` overrides every name."""

    def __init__(self, scope: Scope, choose: Chooser = symbolic) -> None:
        self.scope, self.choose = scope, choose
        self.bound: dict[str, Value] = {}
        self.free: dict[Sym, Value] = {}
        self.used: set[str] = set()
        self._opening: frozenset[str] = frozenset()
        self._known: dict[str, Value] = {}

    def binding(self, bound: dict[str, Value]) -> Evaluator:
        inner = copy.copy(self)
        inner.bound, inner._known = self.bound | bound, {}
        return inner

    def scalar(self, term: Term) -> Scalar:
        return as_scalar(self(term))

    def whole(self, term: Term) -> int | None:
        value = self.scalar(term)
        return int(value) if isinstance(value, Fraction) and value.denominator == 1 else None

    def __call__(self, term: Term) -> Value:
        if type(term) is t.Num:
            return term.value
        spend(1)
        if self.scope.stated and term in self.scope.stated:
            return self(self.scope.stated[term])
        match term:
            case t.Sym():
                return self._name(term)
            case t.Const(name):
                return {"identity": Multiple(ONE), "zero": Multiple(ZERO)}.get(name) or constant(name)
            case t.Add(terms):
                return reduce(values.add, map(self, terms))
            case t.Neg(body):
                return values.multiply(-ONE, self(body))
            case t.Group(body):
                return self(body)
            case t.Mul(factors, sign):
                # Scalars go last, so that a long table is multiplied out before it is scaled.
                ordered = sorted(map(self, factors), key=lambda each: not isinstance(each, Mat))
                return reduce(_dot_or_product if sign == "cdot" else values.multiply, ordered)
            case t.Frac(top, bottom):
                return values.multiply(self(top), reciprocal(self.scalar(bottom)))
            case t.Pow(base, exponent):
                raised = self(base)
                if isinstance(raised, Mat):  # only whole powers of a matrix are meant
                    self.scope.counts |= {each.key for each in t.names_in(exponent)}
                return values.power(raised, self.scalar(exponent))
            case t.Call():
                return self._call(term)
            case t.Apply():
                return self._apply(term)
            case t.Matrix():
                return self._matrix(term)
            case t.Table(rows):
                return Mat(rows)
            case t.Big() | t.Deriv():
                from stepsolve.kernel import calculus

                return calculus.summed(self, term) if isinstance(term, t.Big) else calculus.derived(self, term)
            case t.Foreign(latex):
                from stepsolve.exact.foreign import foreign_value

                return foreign_value(latex, self.scalar)
        raise Undecided("value.words")

    def shape_of(self, name: Sym) -> tuple[int, int] | None:
        shape = self.scope.shapes.get(name.key) or (self.scope.shapes.get(f"{name.stem}_") if name.sub else None)
        if shape is None:
            return None
        rows, columns = map(self.whole, shape)
        if rows is None or columns is None:
            raise Undecided("kernel.needs-trials")
        return rows, columns

    def _name(self, name: Sym) -> Value:
        indices: list[Scalar] = []
        if name.sub and name.key not in self.bound:
            varies = any(each.key in self.bound for each in t.names_in(*name.sub))
            if varies or (name.stem, len(name.sub)) in self.scope.families or name.stem in self.scope.entries:
                indices = [self.scalar(each) for each in name.sub]
            if varies and all(isinstance(each, Fraction) for each in indices):
                name = Sym(name.name, tuple(t.Num(each) for each in indices if isinstance(each, Fraction)), name.accent)
            elif varies and (name.stem, len(name.sub)) not in self.scope.families:
                from stepsolve.kernel.calculus import indexed

                return indexed(self, name, indices)
        key = name.key
        self.used.add(key)
        if key in self.bound:
            return self.bound[key]
        if key in self.scope.names and key not in self._opening:
            return self._defined(key, self.scope.names[key])
        if (family := self.scope.families.get((name.stem, len(name.sub)))) and name.stem not in self._opening:
            return self._opened(name.stem, family, list(indices))
        if indices and (source := self.scope.entries.get(name.stem)) and source.key not in self._opening:
            return _entry(as_matrix(self(source)), indices)
        if name not in self.free:
            self.free[name] = self.choose(self, name)
        return self.free[name]

    def _defined(self, key: str, definition: Definition) -> Value:
        if definition.value is not None and definition.uses.isdisjoint(self.bound):
            self.used |= definition.uses
            return definition.value
        if key not in self._known:
            self._known[key] = self._opened(key, definition, [])
        return self._known[key]

    def _opened(self, key: str, definition: Definition, args: list[Value]) -> Value:
        if len(args) != len(definition.parameters):
            raise Undecided("kernel.arguments", name=key)
        inner = self.binding({each.key: arg for each, arg in zip(definition.parameters, args, strict=True)})
        inner._opening = self._opening | {key}
        return inner(definition.term)

    def _apply(self, term: t.Apply) -> Value:
        key = term.head.key
        self.used.add(key)
        if key in self.scope.functions and f"{key}()" not in self._opening:
            return self._opened(f"{key}()", self.scope.functions[key], list(map(self, term.args)))
        raise Undecided("value.unknown-function", name=key)

    def _call(self, term: t.Call) -> Value:
        if term.name == "norm":
            order = term.args[1] if len(term.args) > 1 else None
            word = "inf" if order == t.Const("inf") else "F" if order == Sym("F") else None
            return values.norm(self(term.args[0]), word or (self.scalar(order) if order else None))
        if term.name == "rank":
            from stepsolve.kernel.rows import rank

            return Fraction(rank(as_matrix(self(term.args[0])), self.scope))
        if term.name in ("pm", "set", "reals", "interval", "differential") or term.name[:3] == "arg":
            raise Undecided("value.unknown-function", name=term.name)
        return values.operate(term.name, list(map(self, term.args)))

    def _matrix(self, term: t.Matrix) -> Mat:
        cells = [[each.value if type(each) is t.Num else self(each) for each in row] for row in term.rows]
        if not any(isinstance(each, Mat | Multiple) for row in cells for each in row):
            return Mat.of(cells)  # type: ignore[arg-type]
        widths = [_extent(column, 1) for column in zip(*cells, strict=True)]
        bands = []
        for row in cells:
            height = _extent(row, 0)
            bands.append(Mat.beside(_block(each, height, width) for each, width in zip(row, widths, strict=True)))
        return Mat.beside(each.T for each in bands).T


def _extent(cells: list[Value] | tuple[Value, ...], axis: int) -> int | None:
    return next((each.shape[axis] for each in cells if isinstance(each, Mat)), None)


def _block(cell: Value, height: int | None, width: int | None) -> Mat:
    if not isinstance(cell, Multiple) and cell != 0:
        return as_matrix(cell)
    if values.entries(cell) == [ZERO]:
        return Mat.of([ZERO] * (width or 1) for _ in range(height or 1))
    if not (size := height or width):
        raise Undecided("value.size-unknown")
    return Mat.identity(size, values.entries(cell)[0])


def _entry(matrix: Mat, indices: list[Scalar]) -> Value:
    places = [int(each) - 1 for each in indices if isinstance(each, Fraction)]
    if len(places) != len(indices):
        raise Undecided("kernel.needs-trials")
    if len(places) == 1 and min(matrix.shape) == 1:
        places = [*places, 0] if matrix.shape[1] == 1 else [0, *places]
    if len(places) != 2 or not all(0 <= k < size for k, size in zip(places, matrix.shape, strict=True)):
        raise Undefined("value.no-such-entry")
    return matrix.rows[places[0]][places[1]]


def _dot_or_product(left: Value, right: Value) -> Value:
    """A dot between two vectors of one shape is their inner product."""
    alike = values.is_vector(left) and values.is_vector(right) and as_matrix(left).shape == as_matrix(right).shape
    return values.dot(left, right) if alike else values.multiply(left, right)
