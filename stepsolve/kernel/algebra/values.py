"""What a term can be worth, and the operations of matrix algebra on those values."""

from dataclasses import dataclass
from fractions import Fraction

from stepsolve.exact.decide import ascending, conjugate
from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import ONE, ZERO, Scalar, horner, reciprocal, symbols, total
from stepsolve.exact.radicals import absolute, roots_of, sqrt
from stepsolve.exact.scalars import function
from stepsolve.exact.scalars import power as scalar_power
from stepsolve.exact.trigonometry import shortest
from stepsolve.kernel.algebra import matrices
from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.limits import within
from stepsolve.messages.errors import Undecided, Undefined
from stepsolve.model.terms import Sym


@dataclass(frozen=True, slots=True)
class Multiple:
    """A multiple of the identity of whatever size fits. The zero multiple is the zero matrix of any shape."""

    factor: Scalar


Value = Scalar | Mat | Multiple


def as_scalar(value: Value) -> Scalar:
    if isinstance(value, Multiple):
        raise Undecided("value.size-unknown")
    if not isinstance(value, Mat):
        return value
    if value.shape != (1, 1):
        raise Undefined("value.matrix-for-scalar", shape=value.size_text)
    return value.rows[0][0]


def as_matrix(value: Value) -> Mat:
    if isinstance(value, Multiple):
        raise Undecided("value.size-unknown")
    return value if isinstance(value, Mat) else Mat(((value,),))


def entries(value: Value) -> list[Scalar]:
    return list(value) if isinstance(value, Mat) else [value.factor if isinstance(value, Multiple) else value]


def has_symbols(value: Value) -> bool:
    return not (isinstance(value, Mat) and value.is_rational) and bool(symbols(*entries(value)))


def _fitted(value: Value, like: Mat) -> Mat:
    """The value as a matrix that can be added to ``like``. A bare 0 is the zero matrix."""
    if value == 0 or value == Multiple(ZERO):
        return like.scaled(ZERO)
    return Mat.identity(like.order, value.factor) if isinstance(value, Multiple) else as_matrix(value)


def add(left: Value, right: Value) -> Value:
    if isinstance(left, Mat):
        return left + _fitted(right, left)
    if isinstance(right, Mat):
        return _fitted(left, right) + right
    if isinstance(left, Multiple) or isinstance(right, Multiple):
        if not all(isinstance(each, Multiple) or each == 0 for each in (left, right)):
            raise Undecided("value.size-unknown")
        return Multiple(entries(left)[0] + entries(right)[0])
    return left + right


def subtract(left: Value, right: Value) -> Value:
    return add(left, multiply(-ONE, right))


def multiply(left: Value, right: Value) -> Value:
    if isinstance(left, Multiple) or isinstance(right, Multiple):  # (wᵀw)I is a multiple of the identity
        left, right = (as_scalar(x) if isinstance(x, Mat) and x.shape == (1, 1) else x for x in (left, right))
    if isinstance(left, Mat) and isinstance(right, Mat):
        if left.shape[1] == right.shape[0] or (1, 1) not in (left.shape, right.shape):
            return left @ right
        return right.scaled(as_scalar(left)) if left.shape == (1, 1) else left.scaled(as_scalar(right))
    if isinstance(left, Mat):
        return left.scaled(entries(right)[0])
    if isinstance(right, Mat):
        return right.scaled(entries(left)[0])
    if isinstance(left, Multiple) or isinstance(right, Multiple):
        return Multiple(entries(left)[0] * entries(right)[0])
    return left * right


def is_vector(value: Value) -> bool:
    return isinstance(value, Mat) and min(value.shape) == 1 < max(value.shape)


def dot(left: Value, right: Value) -> Scalar:
    """The inner product, with the first argument conjugated."""
    a, b = as_matrix(left), as_matrix(right)
    return total(a.pairwise(b.T if a.shape != b.shape and is_vector(b) else b, lambda x, y: conjugate(x) * y))


def adjoint(matrix: Mat) -> Mat:
    return matrix.T.map(conjugate)


def power(base: Value, exponent: Scalar) -> Value:
    if isinstance(base, Multiple):
        return Multiple(scalar_power(base.factor, exponent))
    if not isinstance(base, Mat) or base.shape == (1, 1):
        found = scalar_power(as_scalar(base), exponent)
        return Mat(((found,),)) if isinstance(base, Mat) else found
    size = base.order
    if isinstance(exponent, Fraction) and exponent.denominator == 1:
        within("exponent", abs(int(exponent)))
        square = base if exponent >= 0 else matrices.inverse(base)
        result = Mat.identity(size) if not exponent else square
        for bit in bin(abs(int(exponent)))[3:]:
            result = result @ result @ square if bit == "1" else result @ result
            widest = max(each.numerator.bit_length() if isinstance(each, Fraction) else 0 for each in result)
            within("result-digits", widest * 3 // 10)
        return result
    raise Undecided("value.matrix-power")


def norm(value: Value, order: Scalar | str | None) -> Scalar:
    """``order`` is a number, "inf" or "F". With none it is the Euclidean or Frobenius norm."""
    matrix = as_matrix(value)
    if order in (None, "F") or order == 2 and min(matrix.shape) == 1:
        return sqrt(shortest(dot(matrix, matrix)))
    sizes = matrix.map(absolute)
    if min(matrix.shape) == 1:
        if order == "inf":
            return function("max", list(sizes))
        assert order is not None and not isinstance(order, str)
        if order == 0:
            if symbols(*matrix):
                raise Undecided("value.has-symbols")
            return Fraction(sum(map(bool, matrix)))
        return scalar_power(total(scalar_power(each, order) for each in sizes), reciprocal(order))
    if order in (1, "inf"):
        return function("max", list(map(total, (sizes.T if order == 1 else sizes).rows)))
    if order != 2:
        raise Undecided("value.matrix-norm")
    return sqrt(max((each for each, _ in eigenvalues(adjoint(matrix) @ matrix)), key=ascending))


def eigenvalues(matrix: Mat) -> list[tuple[Scalar, int]]:
    unknown = symbol(Sym("eigenvalue"))
    return roots_of(horner(reversed(matrices.characteristic(matrix)), unknown.value()), unknown)


def pseudoinverse(matrix: Mat) -> Mat:
    form, pivots = matrices.reduce(matrix, usable=lambda _: False)
    if not pivots:
        return matrix.T
    left = adjoint(matrix.part(range(matrix.shape[0]), pivots))
    right = adjoint(Mat(form.rows[: len(pivots)]))
    return right @ matrices.inverse(left @ matrix @ right) @ left


def operate(name: str, args: list[Value]) -> Value:
    """A built-in operation other than a norm or a rank. A scalar function goes entry by entry."""
    first = args[0]
    match name:
        case "transpose":
            return first.T if isinstance(first, Mat) else first
        case "hermitian":
            return operate("conj", [operate("transpose", args)])
        case "det" | "abs" if first == Multiple(ONE):
            return ONE
        case "abs" if is_vector(first):
            return norm(first, None)
        case "det" | "abs" if name == "det" or isinstance(first, Mat | Multiple):
            return matrices.determinant(as_matrix(first))
        case "tr":
            return total(as_matrix(first).diagonal[: as_matrix(first).order])
        case "adj":
            if not isinstance(first, Mat):
                raise Undecided("value.star")
            return matrices.adjugate(first)
        case "pinv":
            return pseudoinverse(as_matrix(first))
        case "hadamard":
            return as_matrix(first).pairwise(as_matrix(args[1]), lambda a, b: a * b)
        case "inner":
            return dot(first, args[1])
        case "diag":
            if len(args) == 1 and not is_vector(first):
                raise Undecided("value.unknown-function", name=name)
            return Mat.of_diagonal(entries(first) if len(args) == 1 else list(map(as_scalar, args)))
    if isinstance(first, Mat) and len(args) == 1 and name not in ("max", "min"):
        return first.map(lambda entry: function(name, [entry]))
    return function(name, list(map(as_scalar, args)))
