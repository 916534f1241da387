"""The value of a term when its letters have small numbers for values."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from itertools import product

from stepsolve.exact.decide import is_real
from stepsolve.exact.decide import sign as sign_of
from stepsolve.exact.numbers import ONE, ZERO, Scalar, reciprocal
from stepsolve.exact.scalars import constant, function, power
from stepsolve.limits import spend, within
from stepsolve.meaning.letters import put
from stepsolve.meaning.products import whole_number
from stepsolve.messages.errors import Undecided, Undefined
from stepsolve.methods.arithmetic import minor, transposed
from stepsolve.model import build as b
from stepsolve.model import terms as t
from stepsolve.model.operators import written_out
from stepsolve.model.terms import Sym, Term
from stepsolve.questions.proofs import Assertion

Rows = list[list[Scalar]]
Value = Scalar | Rows  # beside a matrix, a number stands for that multiple of the identity
_SIGNS = {"<": {-1}, "<=": {-1, 0}, ">": {1}, ">=": {0, 1}}
_LARGEST = 5  # order of a determinant, which is expanded by cofactors


def at_counts(term: Term, counts: Mapping[Sym, Term], goal: Assertion) -> list[Term]:
    """With means and sums written out. A term with a free index is given for each value of the index."""
    means = {
        name: t.Frac(total, total.upper)
        for name, total in goal.means.items()
        if isinstance(total, t.Big) and total.upper
    }
    term = _unrolled(put(put(term, means), counts))
    ranges = {
        index: whole_number(put(end, counts)) or 1 for index, end in goal.ranges.items() if t.mentions(term, index)
    }
    places = product(*(range(1, end + 1) for end in ranges.values()))
    return [t.substitute(term, dict(zip(ranges, map(b.term, own), strict=True))) for own in places]


def _unrolled(term: Term) -> Term:
    term = term if isinstance(term, Sym) else t.rebuild(term, _unrolled)
    if not isinstance(term, t.Big):
        return term
    if (count := whole_number(term.upper or b.ONE) or 1) > 12:
        raise Undecided("find.too-long")
    members = (t.substitute(term.body, {term.index: b.term(place + 1)}) for place in range(count))
    return t.Add(tuple(members)) if term.op == "sum" else t.Mul((b.ONE, *members))


@dataclass(frozen=True)
class Point:
    values: dict[Sym, Value]

    def __call__(self, term: Term) -> Value:
        spend(2)
        match term:
            case t.Num(value):
                return value
            case Sym() if term in self.values:
                return self.values[term]
            case t.Const(name):
                return ONE if name == "identity" else ZERO if name == "zero" else constant(name)
            case t.Add(parts):
                return reduce(_plus, map(self, parts))
            case t.Neg(body):
                return _times(-ONE, self(body))
            case t.Group(body):
                return self(body)
            case t.Mul(factors):
                return reduce(_times, map(self, factors))
            case t.Frac(top, bottom):
                return _times(reciprocal(_number(self(bottom))), self(top))
            case t.Pow(base, exponent):
                return _raised(self(base), _number(self(exponent)))
            case t.Call():
                return self._call(term) if written_out(term) is term else self(written_out(term))
        raise Undecided("kernel.needs-trials")

    def _call(self, call: t.Call) -> Value:
        value = self(call.args[0])
        rows = _rows(value)
        entries = [entry for row in rows for entry in row]
        match call.name, call.args[1:]:
            case "transpose", ():
                return transposed(value) if isinstance(value, list) else value
            case "det", ():
                return _determinant(rows)
            case "tr", ():
                return sum((row[place] for place, row in enumerate(rows)), ZERO)
            case "adj", ():
                return _adjugate(rows)
            case "rank", ():
                return Fraction(_rank(rows))
            case "norm", () | (Sym("F"),):
                return function("sqrt", [sum((entry * entry for entry in entries), ZERO)])
            case "norm", (b.ONE,) if 1 in (len(rows), len(rows[0])):
                return sum((function("abs", [entry]) for entry in entries), ZERO)
            case "norm", _:
                raise Undecided("kernel.needs-trials")
        return _real(function(call.name, [_number(self(own)) for own in call.args]))


def _real(value: Scalar) -> Scalar:
    if not is_real(value):
        raise Undefined("value.not-real")
    return value


def _rows(value: Value) -> Rows:
    return value if isinstance(value, list) else [[value]]


def _number(value: Value) -> Scalar:
    if len(rows := _rows(value)) > 1 or len(rows[0]) > 1:
        raise Undecided("value.not-scalar")
    return rows[0][0]


def _plus(left: Value, right: Value) -> Value:
    if not isinstance(left, list):
        return _plus(right, left) if isinstance(right, list) else left + right
    if not isinstance(right, list):
        return [[entry + right if i == j else entry for j, entry in enumerate(row)] for i, row in enumerate(left)]
    return [[x + y for x, y in zip(first, second, strict=True)] for first, second in zip(left, right, strict=True)]


def _times(left: Value, right: Value) -> Value:
    if not isinstance(left, list):
        return [[left * entry for entry in row] for row in right] if isinstance(right, list) else left * right
    if not isinstance(right, list):
        return _times(right, left)
    if len(left[0]) != len(right):  # one of them is a row times a column
        return _times(_number(left), right) if len(left) == len(left[0]) == 1 else _times(_number(right), left)
    columns = transposed(right)
    return [[sum((x * y for x, y in zip(row, own, strict=True) if x != 0), ZERO) for own in columns] for row in left]


def _raised(base: Value, exponent: Scalar) -> Value:
    if len(rows := _rows(base)) == 1:
        number = _real(power(rows[0][0], exponent))
        return [[number]] if isinstance(base, list) else number
    if not isinstance(exponent, Fraction) or exponent.denominator > 1:
        raise Undecided("value.matrix-power")
    within("exponent", abs(int(exponent)))
    factor = _times(reciprocal(_determinant(rows)), _adjugate(rows)) if exponent < 0 else base
    return reduce(_times, [factor] * abs(int(exponent)), _plus(_times(ZERO, base), ONE))


def _determinant(rows: Rows) -> Scalar:
    if len(rows) > _LARGEST:
        raise Undecided("find.too-long")
    if not rows:
        return ONE
    return sum(
        ((-1) ** j * entry * _determinant(minor(rows, 0, j)) for j, entry in enumerate(rows[0]) if entry != 0), ZERO
    )


def _adjugate(rows: Rows) -> Rows:
    places = range(len(rows))
    return [[(-1) ** (i + j) * _determinant(minor(rows, j, i)) for j in places] for i in places]


def _rank(rows: Rows) -> int:
    pivot = next(((i, j) for i, row in enumerate(rows) for j, entry in enumerate(row) if entry), None)
    if pivot is None:
        return 0
    line, j = rows[pivot[0]], pivot[1]
    return 1 + _rank([[x - row[j] / line[j] * y for x, y in zip(row, line, strict=True)] for row in rows])


def is_related(left: Value, sign: str, right: Value) -> bool:
    gap = _plus(left, _times(-ONE, right))
    if sign in _SIGNS:
        return sign_of(_number(gap)) in _SIGNS[sign]
    return any(entry for row in _rows(gap) for entry in row) == (sign == "!=")


def has_quality(value: Value, quality: str) -> bool:
    rows = _rows(value)
    if quality == "orthogonal":
        return is_related(_times(transposed(rows), rows), "=", ONE)
    if quality in ("symmetric", "positive-definite"):
        corners = ([row[:order] for row in rows[:order]] for order in range(1, len(rows) + 1))
        is_symmetric = is_related(rows, "=", transposed(rows))
        return is_symmetric and (quality == "symmetric" or all(sign_of(_determinant(own)) > 0 for own in corners))
    return _rank(rows) == len(rows[0] if quality == "full-column-rank" else rows)
