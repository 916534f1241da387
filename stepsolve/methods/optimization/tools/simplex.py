"""Exact pivoting: linear equations, linear inequalities, and complementary ones.

A row is the coefficients of an affine function and then its constant.
"""

from collections.abc import Sequence

from stepsolve.exact.decide import ascending, evident_sign
from stepsolve.exact.numbers import ONE, ZERO, Scalar
from stepsolve.messages.errors import Undecided
from stepsolve.methods.arithmetic import Matrix, Rows, applied, dot, identity, primitive, transposed

Vector = list[Scalar]


def side(value: Scalar) -> int:
    """The sign of a value, which must not depend on a parameter."""
    found = evident_sign(value) if value else 0
    if found is None:
        raise Undecided("value.has-symbols")
    return found


def negated(vector: Sequence[Scalar]) -> Vector:
    return [-each for each in vector]


def moved(point: Sequence[Scalar], step: Scalar, direction: Sequence[Scalar]) -> Vector:
    return [p + step * d for p, d in zip(point, direction, strict=True)]


def _pivot(rows: Rows, i: int, j: int) -> None:
    scale = 1 / rows[i][j]
    lead = rows[i] = [each * scale if each != 0 else each for each in rows[i]]
    for k, row in enumerate(rows):
        if k != i and (factor := row[j]) != 0:
            rows[k] = [a - factor * b if b != 0 else a for a, b in zip(row, lead, strict=True)]


def _reduced(matrix: Matrix, width: int) -> tuple[Rows, list[int]]:
    rows, pivots = [list(row) for row in matrix], list[int]()
    for j in range(width):
        top = len(pivots)
        if (i := next((i for i in range(top, len(rows)) if side(rows[i][j])), None)) is not None:
            rows[top], rows[i] = rows[i], rows[top]
            _pivot(rows, top, j)
            pivots.append(j)
    return rows, pivots


def rank(matrix: Matrix) -> int:
    return len(_reduced(matrix, len(matrix[0]) if matrix else 0)[1])


def solved(equations: Matrix, size: int) -> tuple[Vector, dict[int, Vector]] | None:
    """A point at which every row is zero, and for each free unknown the direction in which it moves that point."""
    rows, pivots = _reduced(equations, size)
    if any(side(row[-1]) for row in rows[len(pivots) :]):
        return None

    def column(k: int) -> Vector:
        return [-rows[pivots.index(j)][k] if j in pivots else ONE if j == k else ZERO for j in range(size)]

    return column(size), {k: column(k) for k in range(size) if k not in pivots}


def null_space(matrix: Matrix, size: int) -> list[Vector]:
    found = solved([[*row[:size], ZERO] for row in matrix], size)
    return list(found[1].values()) if found else []


def combination(target: Sequence[Scalar], signed: Matrix, free: Matrix = ()) -> Vector | None:
    """Weights that make the target from the vectors, none negative for the signed ones. The first phase of the
    simplex method, with Bland's rule."""
    columns = [*signed, *free, *map(negated, free)]
    rows = [row if side(row[-1]) >= 0 else negated(row) for row in transposed([*columns, target])]
    width, basis = len(columns), [len(columns) + i for i in range(len(rows))]
    rows.append([sum(column, ZERO) for column in zip(*rows, strict=True)] or [ZERO] * (width + 1))
    while rows[-1][-1] and (j := next((j for j in range(width) if side(rows[-1][j]) > 0), None)) is not None:
        allowed = [i for i in range(len(basis)) if side(rows[i][j]) > 0]
        i = min(allowed, key=lambda i: (ascending(rows[i][-1] / rows[i][j]), basis[i]))
        _pivot(rows, i, j)
        basis[i] = j
    if side(rows[-1][-1]):
        return None
    weights = [rows[basis.index(j)][-1] if j in basis else ZERO for j in range(width)]
    end = len(signed) + len(free)
    return [*weights[: len(signed)], *moved(weights[len(signed) : end], -ONE, weights[end:])]


def mixed_combination(target: Sequence[Scalar], vectors: Matrix, free: Sequence[bool]) -> Vector | None:
    """The same, with the signed and the free vectors in one list."""
    order = sorted(range(len(vectors)), key=lambda k: free[k])
    found = combination(target, [vectors[k] for k in order if not free[k]], [vectors[k] for k in order if free[k]])
    return None if found is None else [found[order.index(k)] for k in range(len(vectors))]


def satisfying(limits: Matrix, equations: Matrix, size: int) -> Vector | None:
    """A point at which no row of the limits is positive, and those of the equations are zero."""
    if not (rows := [*limits, *equations]):
        return [ZERO] * size
    *columns, constants = transposed(rows)
    found = combination(negated(constants), identity(len(rows))[: len(limits)], columns)
    return None if found is None else found[len(limits) :]


def strictly_satisfying(strict: Matrix, limits: Matrix, equations: Matrix, size: int) -> Vector | None:
    """The same, with the strict rows negative: they are at most −1 at some multiple of the point."""
    scaled: Rows = [*([*row, ONE] for row in strict), *([*row, ZERO] for row in limits), [*[ZERO] * size, -ONE, ONE]]
    found = satisfying(scaled, [[*row, ZERO] for row in equations], size + 1)
    return None if found is None else [each / found[-1] for each in found[:-1]]


def contradiction(limits: Matrix, equations: Matrix, size: int) -> Vector | None:
    """Farkas: weights with which the rows add up to a positive constant."""
    found = combination([*[ZERO] * size, ONE], limits, equations)
    return found and primitive(found)


def negative_direction(matrix: Matrix) -> Vector | None:
    """A vector at which the quadratic form is negative, by Gram-Schmidt in the form."""
    vectors = identity(len(matrix))

    def form(u: Vector, v: Vector) -> Scalar:
        return dot(u, applied(matrix, v))

    while vectors:
        if (found := next((v for v in vectors if side(form(v, v)) < 0), None)) is not None:
            return primitive(found)
        if (lead := next((v for v in vectors if form(v, v)), None)) is None:
            pairs = ((u, v) for u in vectors for v in vectors if form(u, v))
            return next((primitive(moved(u, -ONE * side(form(u, v)), v)) for u, v in pairs), None)
        vectors = [moved(v, -form(v, lead) / form(lead, lead), lead) for v in vectors if v is not lead]
    return None


def quadratic_minimum(hessian: Matrix, slope: Vector, limits: Matrix) -> Vector | None:
    """A minimum of a convex quadratic under affine limits, by Lemke's method with the lexicographic rule.

    With x = x⁺ − x⁻, the KKT conditions are w = Mz + q with w and z complementary and not negative.
    """
    size, normals = len(slope), transposed(limits)[:-1] or [[] for _ in slope]
    upper = [[*h, *negated(h), *a, c] for h, a, c in zip(hessian, normals, slope, strict=True)]
    lower = [[*negated(row[:-1]), *row[:-1], *[ZERO] * len(limits), -row[-1]] for row in limits]
    system = [*upper, *map(negated, upper), *lower]
    count = len(system)
    rows = [[row[-1], *unit, *negated(row[:-1]), -ONE] for row, unit in zip(system, identity(count), strict=True)]
    basis, entering = list(range(1, count + 1)), 2 * count + 1

    def ratios(i: int, divisor: Scalar) -> list[object]:
        return [ascending(each / divisor) for each in rows[i][: count + 1]]

    i = min(range(count), key=lambda i: ratios(i, ONE))
    while entering == 2 * count + 1 and side(rows[i][0]) < 0 or 2 * count + 1 in basis:
        if entering <= 2 * count:
            if not (allowed := [i for i in range(count) if side(rows[i][entering]) > 0]):
                return None
            i = min(allowed, key=lambda i: ratios(i, rows[i][entering]))
        _pivot(rows, i, entering)
        basis[i], entering = entering, (basis[i] + count - 1) % (2 * count) + 1
    z = [rows[basis.index(j)][0] if j in basis else ZERO for j in range(count + 1, count + 2 * size + 1)]
    return moved(z[:size], -ONE, z[size:])
