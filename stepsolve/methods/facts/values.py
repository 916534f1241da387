"""The value of a term whose matrices have entries, with no steps shown."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce

from stepsolve.exact.calculus import substitute
from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import ONE, ZERO, Scalar, reciprocal, total
from stepsolve.exact.scalars import constant, function, power
from stepsolve.limits import within
from stepsolve.messages.errors import Undecided, Undefined
from stepsolve.methods import arithmetic
from stepsolve.methods.arithmetic import Matrix, Rows
from stepsolve.methods.linear.cofactors import value_of
from stepsolve.methods.linear.elimination import Elimination
from stepsolve.methods.parameters.case import Case
from stepsolve.model import terms as t
from stepsolve.model.terms import Sym, Term


@dataclass(frozen=True, slots=True)
class Unit:
    """A multiple of the identity, of whatever size fits."""

    factor: Scalar


Value = Scalar | Rows | Unit


@dataclass(frozen=True)
class Values:
    """A rank or an inverse that depends on a letter raises ``Split``."""

    matrices: Mapping[Sym, Rows]
    entries: Mapping[Sym, Term]
    case: Case

    def rows(self, term: Term) -> Rows:
        if isinstance(value := self(term), Unit):
            raise Undecided("value.size-unknown")
        return value if isinstance(value, list) else [[value]]

    def scalar(self, term: Term) -> Scalar:
        return self.rows(term)[0][0]

    def __call__(self, term: Term) -> Value:
        match term:
            case t.Num(number):
                return number
            case Sym() if term in self.entries:
                return self(self.entries[term])
            case Sym():
                return self.matrices.get(term) or substitute(symbol(term).value(), self.case.values)
            case t.Const(name):
                return Unit(ONE if name == "identity" else ZERO) if name in ("identity", "zero") else constant(name)
            case t.Add(terms):
                return reduce(plus, map(self, terms))
            case t.Neg(body):
                return times(-ONE, self(body))
            case t.Group(body):
                return self(body)
            case t.Mul(factors):
                return reduce(times, map(self, factors))
            case t.Frac(top, bottom):
                return times(reciprocal(self.scalar(bottom)), self(top))
            case t.Pow(base, exponent):
                return self._power(self(base), self.scalar(exponent))
            case t.Matrix(rows):
                bands = (reduce(arithmetic.beside, map(self.rows, row)) for row in rows)
                return [row for band in bands for row in band]
            case t.Call(name, args):
                return self._call(name, args)
        raise Undecided("value.not-scalar")

    def _power(self, base: Value, exponent: Scalar) -> Value:
        if not isinstance(base, list):
            return Unit(power(base.factor, exponent)) if isinstance(base, Unit) else power(base, exponent)
        if not isinstance(exponent, Fraction) or exponent.denominator > 1:
            raise Undecided("value.matrix-power")
        within("exponent", abs(int(exponent)))
        result, factor = arithmetic.identity(len(base)), self.inverse(base) if exponent < 0 else base
        for bit in bin(abs(int(exponent)))[2:]:
            result = arithmetic.product(result, result)
            result = arithmetic.product(result, factor) if bit == "1" else result
        return result

    def inverse(self, rows: Matrix) -> Rows:
        if not self.case.decide(determinant := value_of(rows)):
            raise Undefined("value.singular")
        return arithmetic.scaled(1 / determinant, adjugate(rows))

    def rank(self, rows: Matrix) -> int:
        work = Elimination(rows, case=self.case)
        work.forward()
        return len(work.pivots)

    def _call(self, name: str, args: tuple[Term, ...]) -> Value:
        match name:
            case "transpose":
                return arithmetic.transposed(value) if isinstance(value := self(args[0]), list) else value
            case "det":
                return value_of(self.rows(args[0]))
            case "tr":
                return total(row[k] for k, row in enumerate(self.rows(args[0])))
            case "adj":
                return adjugate(self.rows(args[0]))
            case "rank":
                return Fraction(self.rank(self.rows(args[0])))
        numbers = list(map(self, args))
        if not all(isinstance(own, Scalar) for own in numbers):
            raise Undecided("value.unknown-function", name=name)
        return function(name, list(map(self.scalar, args)))


def adjugate(rows: Matrix) -> Rows:
    places = range(len(rows))
    if len(rows) == 1:
        return [[ONE]]
    return [[(-ONE) ** (i + j) * value_of(arithmetic.minor(rows, j, i)) for j in places] for i in places]


def like(value: Value, other: Matrix) -> Rows:
    """As a matrix of the other's shape. A number is zero."""
    if isinstance(value, list):
        return value
    factor = value.factor if isinstance(value, Unit) else value
    return [[factor if i == j else ZERO for j in range(len(other[0]))] for i in range(len(other))]


def plus(left: Value, right: Value) -> Value:
    if isinstance(left, list):
        return arithmetic.added(left, like(right, left))
    if isinstance(right, list):
        return plus(right, left)
    both = total(own.factor if isinstance(own, Unit) else own for own in (left, right))
    return Unit(both) if isinstance(left, Unit) or isinstance(right, Unit) else both


def times(left: Value, right: Value) -> Value:
    if isinstance(left, list) and isinstance(right, list):
        rows = arithmetic.product(left, right)
        return rows[0][0] if len(rows) == len(rows[0]) == 1 else rows
    if isinstance(left, list):
        return times(right, left)
    factor = left.factor if isinstance(left, Unit) else left
    if isinstance(right, list):
        return arithmetic.scaled(factor, right)
    both = factor * (right.factor if isinstance(right, Unit) else right)
    return Unit(both) if isinstance(left, Unit) or isinstance(right, Unit) else both


def entries_of(value: Value) -> list[Scalar]:
    if isinstance(value, list):
        return [entry for row in value for entry in row]
    return [value.factor if isinstance(value, Unit) else value]


def is_symmetric(rows: Matrix) -> bool:
    return not any(entries_of(arithmetic.added(rows, arithmetic.transposed(rows), -ONE)))
