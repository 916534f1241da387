"""A term as a function of the point, made once and run at many."""

import math
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from typing import cast

from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.kernel.evaluation.scope import Definition, Scope
from stepsolve.limits import spend
from stepsolve.messages.errors import Undecided
from stepsolve.model import build
from stepsolve.model import terms as t
from stepsolve.model.terms import Sym, Term
from stepsolve.notes.interpret.indices import is_index
from stepsolve.notes.interpret.unknowns import family_of
from stepsolve.notes.sampling import grids
from stepsolve.notes.sampling.functions import FUNCTIONS, entry, power
from stepsolve.notes.sampling.grids import Grid, NoValue, Unit, Value, add, cells, multiply, number, size
from stepsolve.notes.sampling.points import CANDIDATE, Point, Shape

Program = Callable[[Point], Value]

_ALGEBRA = frozenset({t.Num, t.Add, t.Mul, t.Neg, t.Frac, t.Pow})
_CONSTANTS: dict[str, Value] = {"pi": math.pi, "e": math.e, "i": 1j, "inf": math.inf}
_CONSTANTS |= {"identity": Unit(1.0), "zero": Unit(0.0)}


class Programs:
    """The terms of ordinary algebra. Subclasses add those that bind a variable, and unknown functions."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self._made: dict[int, tuple[Term, Program]] = {}  # by identity: an edited term shares most of its parts
        self._names: dict[str, tuple[Term, Program]] = {}
        self._symmetric = {
            name.key
            for left, sign, right in scope.assumptions
            for name, other in ((left, right), (right, left))
            if sign == "=" and isinstance(name, Sym) and other == build.transpose(name)
        }

    def __call__(self, term: Term) -> Program:
        if not (made := self._made.get(id(term))):
            if not isinstance(term, Sym):
                spend(2)
                made = self._made[id(term)] = term, (self._algebra if type(term) in _ALGEBRA else self.make)(term)
            elif not (made := self._names.get(key := term.key)):
                made = self._names[key] = term, self._name(term)
        return made[1]

    def remember(self, term: Term, point: Point, knob: Sym) -> None:
        """Let the term's parts keep their values at this point, while only the knob, which they lack, is bound."""

        def kept(program: Program) -> Program:
            values: list[Value] = []

            def run(at: Point) -> Value:
                if at is not point or at.worlds or len(at.bound) > (knob.key in at.bound):
                    return program(at)
                values.extend(() if values else [program(at)])
                return values[0]

            return run

        for part in t.walk(term):
            if id(part) in self._made and not isinstance(part, t.Num):
                self._made[id(part)] = part, kept(self._made[id(part)][1])

    def _algebra(self, term: Term) -> Program:
        match term:
            case t.Num(value):
                constant = float(value)
                return lambda _: constant
            case t.Add(terms):
                return _sum(list(map(self, terms)))
            case t.Mul(factors, sign):
                return _product(list(map(self, factors)), sign == "cdot")
            case t.Neg(body):
                inner = self(body)
                return lambda point: -x if type(x := inner(point)) is float else multiply(-1.0, x)
            case t.Frac(top, bottom):
                above, below = self(top), self(bottom)
                return lambda point: multiply(above(point), 1 / number(below(point)))
            case t.Pow(base, exponent):
                low, high = self(base), self(exponent)
                return lambda point: power(low(point), high(point))
        return self.make(term)

    def make(self, term: Term) -> Program:
        match term:
            case t.Group(body):
                return self(body)
            case t.Const(name) if name in _CONSTANTS:
                return lambda _: _CONSTANTS[name]
            case t.Matrix(rows):
                parts = [list(map(self, row)) for row in rows]
                return lambda point: grids.blocks([[cell(point) for cell in row] for row in parts])
            case t.Call("norm", (body, Sym("F"))):
                return self(build.call("norm", body))
            case t.Call(name, args) if name in FUNCTIONS:
                return _call(FUNCTIONS[name], list(map(self, args)))
            case t.Call(name):
                raise Undecided("value.unknown-function", name=name)
        raise Undecided("value.words")

    def whole(self, term: Term) -> Callable[[Point], int]:
        program = self(term)

        def run(point: Point) -> int:
            if (value := number(program(point))) % 1:
                raise NoValue
            return int(value)

        return run

    def shape(self, *keys: str) -> Callable[[Point], Shape]:
        """The shape that the scope has under the first of the keys that it knows."""
        if not (sizes := next(filter(None, map(self.scope.shapes.get, keys)), None)):
            return lambda _: None
        rows, columns = map(self.whole, sizes)

        def run(point: Point) -> Shape:
            shape = rows(point), columns(point)
            if min(shape) < 1:
                raise NoValue
            point.pay(shape[0] * shape[1])
            return shape

        return run

    def key(self, name: Sym) -> Callable[[Point], str]:
        """The key of a name, with the values of its indices. One that was defined as it is written keeps that."""
        written, stem = name.key, name.stem
        if not (letters := _running(name)):
            return lambda _: written
        indices = [self._index(index) for index in name.sub]
        is_defined = written in self.scope.names or written in self.scope.functions

        def run(point: Point) -> str:
            if is_defined and point.bound.keys().isdisjoint(letters):
                return written
            point.work += 2
            return f"{stem}_{','.join([index(point) for index in indices])}"

        return run

    def _index(self, index: Term) -> Callable[[Point], str]:
        alone = Sym("", (index,))
        label = alone.key[1:]
        if not _running(alone):
            return lambda _: label
        program = self(index)
        return lambda point: f"{value:.9g}" if type(value := program(point)) is float else label

    def _name(self, name: Sym) -> Program:
        if (
            len(name.sub) == 2
            and isinstance(name.sub[0], t.Num)
            and _running(name)
            and (column := replace(name, sub=name.sub[:1])).key in self.scope.names
        ):
            return self(t.Call("entry", (column, name.sub[1])))  # x₁ᵢ, where x₁ is a vector of data
        scope, stem, key_at = self.scope, name.stem, self.key(name)
        shape_at = self.shape(name.key, *[f"{stem}_"] * bool(name.sub))
        is_count = (
            name.key in scope.counts or bool(name.sub) and any(key.startswith(f"{stem}_") for key in scope.counts)
        )
        is_positive = name.key in scope.positive or bool(name.sub) and f"{stem}_i" in scope.positive
        kin = family_of(name)
        is_symmetric = name.key in self._symmetric
        family = scope.families.get((stem, len(name.sub)))
        parent = scope.entries.get(stem) if name.sub else None

        written, is_fixed = name.key, not _running(name)
        is_free = not (family or parent or is_count)

        def run(point: Point) -> Value:
            key = written if is_fixed else key_at(point)
            if key in point.bound:
                return point.bound[key]
            if is_free and key in point.values and not point.worlds and key not in scope.names:
                return point.values[key]
            is_tried = point.worlds and point.worlds.get(kin, "").startswith(CANDIDATE)
            if key in scope.names and key not in point.opening and not is_tried:
                return self.opened(key, scope.names[key], (), point)
            if family and stem not in point.opening:
                return self.opened(stem, family, [self(index)(point) for index in name.sub], point)
            if parent and parent.key not in point.opening:
                return entry(self(parent)(point), *(self(index)(point) for index in name.sub))
            if stem == "1" and (shape := shape_at(point)):
                return grids.grid(*shape, [1.0] * (shape[0] * shape[1]))
            if is_count:
                return point.count(key)
            if point.worlds:
                key += point.worlds.get(kin, "")
            if key in point.values:
                return point.values[key]
            return point.value(key, shape_at(point), is_positive, is_symmetric)

        return run

    def opened(self, key: str, definition: Definition, arguments: list[Value] | tuple[()], point: Point) -> Value:
        is_fixed = definition.value is not None and definition.uses.isdisjoint(point.bound)
        if is_fixed and (stored := _stored(definition.value)) is not None:
            return stored
        point.pay(2)
        point.opening.add(key)
        try:
            if not definition.parameters:
                return self(definition.term)(point)
            with point.binding(dict(zip((name.key for name in definition.parameters), arguments, strict=True))):
                return self(definition.term)(point)
        finally:
            point.opening.discard(key)


def _running(name: Sym) -> list[str]:
    """The keys of the indices in its subscript."""
    return [part.key for index in name.sub for part in t.walk(index) if is_index(part)] if name.sub else []


def _stored(value: object) -> Value | None:
    if isinstance(value, Mat) and value.is_rational:
        return grids.of_rows([[float(cast(Fraction, cell)) for cell in row] for row in value.rows])
    return float(value) if isinstance(value, Fraction) else None


def _sum(parts: list[Program]) -> Program:
    def run(point: Point) -> Value:
        result: Value = 0.0
        point.work += len(parts)
        for part in parts:
            value = part(point)
            if type(value) is float and type(result) is float:
                result, magnitude = result + value, abs(value)
            else:
                result, magnitude = add(result, value), size(value)
            if magnitude > point.largest:
                point.largest = magnitude
        return result

    return run


def _product(parts: list[Program], has_dots: bool) -> Program:
    def run(point: Point) -> Value:
        scale, matrix = 1.0, None
        point.work += len(parts)
        for part in parts:
            value = part(point)
            if type(value) is float:
                scale *= value
            elif matrix is None:
                matrix = value
            else:
                point.work += 4
                point.largest = max(point.largest, abs(cells(matrix)[0] * cells(value)[0]))
                is_inner = has_dots and _are_like_vectors(matrix, value)
                matrix = grids.dot(matrix, value) if is_inner else multiply(matrix, value)
        return scale if matrix is None else multiply(scale, matrix)

    return run


def _are_like_vectors(left: Value, right: Value) -> bool:
    is_pair = type(left) is Grid and type(right) is Grid and left.is_vector
    return is_pair and (left.height, left.width) == (right.height, right.width)


def _call(function: Callable[..., Value], parts: list[Program]) -> Program:
    def run(point: Point) -> Value:
        values = [part(point) for part in parts]
        point.work += 2
        if point.largest < 1:
            point.largest = max(point.largest, min(1.0, size(values[0])))
        return function(*values)

    return run
