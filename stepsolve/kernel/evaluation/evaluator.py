"""The value of a term in a scope."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import reduce

from stepsolve.exact.decide import is_real
from stepsolve.exact.generators import Symbol
from stepsolve.exact.numbers import ONE, ZERO, Exact, reciprocal, symbols
from stepsolve.exact.scalars import constant
from stepsolve.kernel.algebra import values
from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.kernel.algebra.values import Multiple, Value, as_matrix
from stepsolve.kernel.evaluation import calculus
from stepsolve.kernel.evaluation.names import Names, symbolic
from stepsolve.limits import spend
from stepsolve.messages.errors import Undecided, Undefined
from stepsolve.model import terms as t
from stepsolve.model.terms import Sym, Term


class Evaluator(Names):
    def __call__(self, term: Term) -> Value:
        if type(term) is t.Num:
            return term.value
        spend(1)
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
            case t.Pow(t.Call("abs", (inner,)), t.Num(even)) if even % 2 == 0 and _is_real_scalar(own := self(inner)):
                return values.power(own, even)  # it has no kink for a derivative to trip over
            case t.Pow(base, exponent):
                return values.power(self(base), self.scalar(exponent))
            case t.Call():
                return self._call(term)
            case t.Apply():
                return self._apply(term)
            case t.Matrix():
                return self._matrix(term)
            case t.Table(rows):
                return Mat(rows)
            case t.Big(condition=condition) if condition:
                raise Undecided("kernel.no-bounds")
            case t.Big() | t.Deriv():
                return calculus.summed(self, term) if isinstance(term, t.Big) else calculus.derived(self, term)
            case t.Integral() | t.Limit():
                from stepsolve.kernel.evaluation import analysis

                return analysis.integral(self, term) if isinstance(term, t.Integral) else analysis.limit(self, term)
        raise Undecided("value.words")

    def _call(self, term: t.Call) -> Value:
        if term.name == "norm":
            order = term.args[1] if len(term.args) > 1 else None
            word = "inf" if order == t.Const("inf") else "F" if order == Sym("F") else None
            return values.norm(self(term.args[0]), word or (self.scalar(order) if order else None))
        if term.name == "rank":
            return Fraction(self.rank(as_matrix(self(term.args[0]))))
        if term.name in ("pm", "set", "reals", "interval", "differential") or term.name[:3] == "arg":
            raise Undecided("value.unknown-function", name=term.name)
        value = values.operate(term.name, list(map(self, term.args)))
        return self._as_assumed(value) if term.name in ("sin", "cos") and isinstance(value, Exact) else value

    def _as_assumed(self, wave: Exact) -> Value:
        """In a case such as sin t = 0, a sine or a cosine has its value, unless the angle is being varied."""
        is_varied = any(isinstance(name, Symbol) and name.name.key in self.bound for name in symbols(wave))
        if is_varied or self.choose is not symbolic:
            return wave
        for left, sign, right in self.scope.assumptions:
            if sign == "=" and isinstance(left, t.Call) and left.name in ("sin", "cos") and not t.names_in(right):
                bare = Evaluator(replace(self.scope, assumptions=()))
                with suppress(Undecided, Undefined):
                    if not symbols(ratio := wave / bare.scalar(left)):
                        return ratio * bare.scalar(right)
        return wave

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


def _dot_or_product(left: Value, right: Value) -> Value:
    """A dot between two vectors of one shape is their inner product."""
    alike = values.is_vector(left) and values.is_vector(right) and as_matrix(left).shape == as_matrix(right).shape
    return values.dot(left, right) if alike else values.multiply(left, right)


def _is_real_scalar(value: Value) -> bool:
    return isinstance(value, Fraction | Exact) and is_real(value)
