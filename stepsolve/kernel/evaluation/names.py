"""What a name stands for: a bound value, a definition, an entry of a matrix, or an unknown."""

from __future__ import annotations

import copy
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import Self
from weakref import WeakKeyDictionary

from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import Scalar
from stepsolve.kernel.algebra import echelon
from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.kernel.algebra.signs import ALLOWED, Fact, Known
from stepsolve.kernel.algebra.values import Value, as_matrix, as_scalar
from stepsolve.kernel.evaluation.scope import Definition, Scope
from stepsolve.messages.errors import Undecided, Undefined
from stepsolve.model import terms as t
from stepsolve.model.terms import Sym, Term

Chooser = Callable[["Names", Sym], Value]
_LARGEST_SYMBOLIC = 9  # entries; a determinant or an inverse of more unknowns is too long to expand
_KNOWN = WeakKeyDictionary[Scope, Known]()


def symbolic(evaluator: Names, name: Sym) -> Value:
    """A free name as an unknown. One of unknown shape can only be tried at concrete sizes."""
    shape = evaluator.shape_of(name)
    if shape is None:
        return symbol(name, name.key in evaluator.scope.positive).value()
    if shape[0] * shape[1] > _LARGEST_SYMBOLIC and name.key not in evaluator.scope.linear:
        raise Undecided("kernel.needs-trials")
    return unknowns(name, shape)


def unknowns(name: Sym, shape: tuple[int, int]) -> Mat:
    def entry(i: int, j: int) -> Scalar:
        return symbol(Sym(name.name, (*name.sub, t.Num(Fraction(i)), t.Num(Fraction(j))), name.accent)).value()

    return Mat.of((entry(i + 1, j + 1) for j in range(shape[1])) for i in range(shape[0]))


class Names(ABC):
    """An evaluator, as far as names go.

    ``choose`` gives the free names their values; ``free`` records them. ``bound`` overrides every name.
    """

    def __init__(self, scope: Scope, choose: Chooser = symbolic) -> None:
        self.scope, self.choose = scope, choose
        self.bound: dict[str, Value] = {}
        self.free: dict[Sym, Value] = {}
        self.used: set[str] = set()
        self._opening: frozenset[str] = frozenset()
        self._values: dict[str, Value] = {}

    def binding(self, bound: dict[str, Value]) -> Self:
        inner = copy.copy(self)
        inner.bound, inner._values = self.bound | bound, {}
        return inner

    def scalar(self, term: Term) -> Scalar:
        return as_scalar(self(term))

    def whole(self, term: Term) -> int | None:
        value = self.scalar(term)
        return int(value) if isinstance(value, Fraction) and value.denominator == 1 else None

    @abstractmethod
    def __call__(self, term: Term) -> Value: ...

    @property
    def known(self) -> Known:
        """The scope's assumptions about scalars."""
        if self.scope not in _KNOWN:
            bare = type(self)(replace(self.scope, assumptions=()))
            facts: list[Fact] = []
            for left, sign, right in self.scope.assumptions:
                with suppress(Undecided, Undefined):
                    facts += [(bare.scalar(left) - bare.scalar(right), ALLOWED[sign])] if sign in ALLOWED else []
            _KNOWN[self.scope] = Known(tuple(facts), counts=self.scope.counts)
        return _KNOWN[self.scope]

    def reduced(self, matrix: Mat) -> tuple[Mat, list[int]]:
        """The reduced form and pivot columns that the matrix has wherever the assumptions hold."""
        return echelon.reduced(matrix, Known() if matrix.is_rational else self.known, self.scope.reached)

    def rank(self, matrix: Mat) -> int:
        return len(self.reduced(matrix)[1])

    def shape_of(self, name: Sym) -> tuple[int, int] | None:
        shape = self.scope.shapes.get(name.key) or (self.scope.shapes.get(f"{name.stem}_") if name.sub else None)
        if shape is None:
            return None
        rows, columns = map(self.whole, shape)
        if rows is None or columns is None:
            raise Undecided("kernel.needs-trials")
        if min(rows, columns) < 1:
            raise Undefined("kernel.wrong-shape")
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
                return self._indexed(name, indices)
        key = name.key
        self.used.add(key)
        if key in self.bound:
            return self.bound[key]
        if key in self.scope.names and key not in self._opening:
            return self._defined(key, self.scope.names[key])
        if (function := self.scope.functions.get(key)) and f"{key}()" not in self._opening:
            return self._apply(t.Apply(name, function.parameters))  # f is short for f(x, y)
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
        if key not in self._values:
            self._values[key] = self._opened(key, definition, [])
        return self._values[key]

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

    def _indexed(self, name: Sym, indices: list[Scalar]) -> Scalar:
        """xᵢ at a symbolic index."""
        import sympy as sp

        from stepsolve.exact.bridge import from_sympy, to_sympy

        scope = self.scope
        listed = any(key.startswith(f"{name.stem}_") for key in (*scope.names, *self.bound))
        source = scope.entries.get(name.stem)
        if listed or f"{name.stem}_" in scope.shapes or source and source.key in self.bound:
            raise Undecided("kernel.needs-trials")
        return from_sympy(sp.Function(name.stem, real=True)(*map(to_sympy, indices)))


def _entry(matrix: Mat, indices: list[Scalar]) -> Value:
    places = [int(each) - 1 for each in indices if isinstance(each, Fraction)]
    if len(places) != len(indices):
        raise Undecided("kernel.needs-trials")
    if len(places) == 1 and min(matrix.shape) == 1:
        places = [*places, 0] if matrix.shape[1] == 1 else [0, *places]
    if len(places) != 2 or not all(0 <= k < size for k, size in zip(places, matrix.shape, strict=True)):
        raise Undefined("value.no-such-entry")
    return matrix.rows[places[0]][places[1]]
