"""Statistics of the data that the problem gives."""

from dataclasses import dataclass
from fractions import Fraction
from weakref import WeakKeyDictionary

from stepsolve.exact.numbers import ONE, Scalar
from stepsolve.exact.radicals import sqrt
from stepsolve.kernel.algebra.matrices import Mat, Row
from stepsolve.kernel.core.citing import Place, checks, require
from stepsolve.kernel.core.claims import relations
from stepsolve.kernel.theorems.linear import require_null_basis
from stepsolve.model import build as b
from stepsolve.model.terms import TABLE_HEAD, TABLE_TAIL
from stepsolve.model.theorems import samples as said
from stepsolve.questions.projections import PrincipalAxes
from stepsolve.questions.regression import LeastSquares
from stepsolve.questions.spectral import PrincipalComponents

_SUMS = WeakKeyDictionary[object, Mat]()  # by goal, since a table may be long


def _sums(goal: PrincipalComponents | LeastSquares, at: Place) -> Mat:
    """The sum of the products of each two columns, the first column being of ones."""
    if goal not in _SUMS:
        own = (
            (*_powers(goal, at), tuple(at.matrix(goal.target)))
            if isinstance(goal, LeastSquares)
            else at.matrix(goal.data).T.rows
        )
        columns = Mat(((ONE,) * len(own[0]), *own))
        _SUMS[goal] = columns @ columns.T
    return _SUMS[goal]


def _powers(goal: LeastSquares, at: Place) -> list[Row]:
    features = (tuple(at.matrix(feature)) for feature in goal.features)
    exponents = range(1, goal.model.degree + 1)
    return [tuple(entry**k for entry in feature) if k > 1 else feature for feature in features for k in exponents]


def mean_of(goal: PrincipalComponents, at: Place) -> Mat:
    count, *totals = _sums(goal, at).rows[0]
    return Mat.of([total / count] for total in totals)


def covariance_of(goal: PrincipalComponents, at: Place) -> Mat:
    sums, mean = _sums(goal, at), mean_of(goal, at)
    count = sums.rows[0][0]
    return (sums.without(0, 0) - (mean @ mean.T).scaled(count)).scaled(1 / (count - goal.ddof))


def shown_rows(data: Mat) -> tuple[Row, ...]:
    return (*data.rows[:TABLE_HEAD], *data.rows[-TABLE_TAIL:])


@dataclass(frozen=True)
class Normal:
    """XᵀX, the same with the penalty, Xᵀy, yᵀy, and the sum of the squared deviations of y."""

    gram: Mat
    penalized: Mat
    right: Mat
    squares: Scalar
    spread: Scalar

    def objective(self, weights: Mat, gram: Mat) -> Scalar:
        (gain,) = weights.T @ (self.right + self.right - gram @ weights)
        return self.squares - gain


def normal_equations(goal: LeastSquares, at: Place) -> Normal:
    sums = _sums(goal, at)
    last = sums.order - 1
    used, squares = range(1 - goal.model.intercept, last), sums.rows[last][last]
    gram, penalty = sums.part(used, used), Mat.of_diagonal([goal.ridge.value * (k > 0) for k in used])
    spread = squares - sums.rows[0][last] ** 2 / sums.rows[0][0]
    return Normal(gram, gram + penalty, sums.part(used, [last]), squares, spread)


@checks(said.Mean)
def _(theorem: said.Mean, at: Place) -> None:
    require(mean_of(at.asked(PrincipalComponents), at).equals(at.matrix(theorem.name)), "the mean")


@checks(said.CentredAlready)
def _(theorem: said.CentredAlready, at: Place) -> None:
    require(mean_of(at.asked(PrincipalComponents), at).is_zero, "a mean of zero")


@checks(said.CentredEnds)
def _(theorem: said.CentredEnds, at: Place) -> None:
    goal = at.asked(PrincipalComponents)
    require((theorem.head, theorem.tail) == (TABLE_HEAD, TABLE_TAIL), "the rows shown")
    rows = shown_rows(at.matrix(goal.data))
    require((Mat(rows) - Mat(mean_of(goal, at).T.rows * len(rows))).equals(at.matrix(theorem.name)), "the centred rows")


@checks(said.Covariance)
def _(theorem: said.Covariance, at: Place) -> None:
    goal = at.asked(PrincipalComponents)
    require((theorem.count, theorem.ddof) == (len(goal.data.rows), goal.ddof), "the divisor")
    require(covariance_of(goal, at).equals(at.matrix(theorem.name)), "the covariance")


@checks(said.Correlation)
def _(theorem: said.Correlation, at: Place) -> None:
    S, D, R = map(at.matrix, (theorem.covariance, theorem.deviations, theorem.correlation))
    require(Mat.of_diagonal(list(map(sqrt, S.diagonal))).equals(D), "the standard deviations")
    require((D @ R @ D).equals(S), "the correlation")


@checks(said.Components)
def _(theorem: said.Components, at: Place) -> None:
    goal = at.goal if isinstance(at.goal, PrincipalAxes) else at.asked(PrincipalComponents)
    require(theorem.count == goal.k, "the number of components")


@checks(said.NoVariance)
def _(theorem: said.NoVariance, at: Place) -> None:
    if isinstance(at.goal, PrincipalAxes):
        require(at.matrix(at.goal.matrix.term).is_zero, "no variance")
    else:
        require(covariance_of(at.asked(PrincipalComponents), at).is_zero, "no variance")


@checks(said.Design)
def _(theorem: said.Design, at: Place) -> None:
    goal = at.asked(LeastSquares)
    require([list(theorem.terms), list(theorem.unknowns)] == [goal.model.terms(), goal.model.unknowns], "the model")
    ones = [(Fraction(1),) * goal.count] if goal.model.intercept else []
    require(at.matrix(theorem.name).T.rows == (*ones, *_powers(goal, at)), "the columns")


@checks(said.NormalEquations)
def _(theorem: said.NormalEquations, at: Place) -> None:
    goal, ((left, sign, right),) = at.asked(LeastSquares), relations(theorem.system)
    normal, weights = normal_equations(goal, at), at.matrix(b.column(goal.model.unknowns))
    require(sign == "=" and (normal.penalized @ weights).equals(at.matrix(left)), "the matrix")
    require(normal.right.equals(at.matrix(right)), "the right side")


@checks(said.SumOfSquares)
def _(theorem: said.SumOfSquares, at: Place) -> None:
    goal = at.asked(LeastSquares)
    normal, weights = normal_equations(goal, at), at.matrix(b.column(goal.model.unknowns))
    require(not normal.objective(weights, normal.penalized) - at.scalar(theorem.name), "the function")


@checks(said.ManyFits)
def _(theorem: said.ManyFits, at: Place) -> None:
    matrix, right, particular, null = map(at.matrix, (theorem.matrix, theorem.right, theorem.particular, theorem.null))
    require((matrix @ particular).equals(right), "the particular solution")
    require_null_basis(matrix, null.columns, at)
    require(theorem.several == (null.shape[1] > 1), "the number of directions")


@checks(said.ConstantTarget)
def _(theorem: said.ConstantTarget, at: Place) -> None:
    require(not normal_equations(at.asked(LeastSquares), at).spread, "equal values")
