"""Gram-Schmidt, projection, Cholesky, the best approximation of a given rank, and PCA of a covariance matrix."""

from stepsolve.exact.decide import sign
from stepsolve.exact.numbers import ONE, ZERO, total
from stepsolve.exact.radicals import sqrt
from stepsolve.kernel.algebra import matrices
from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.kernel.algebra.values import adjoint, dot, norm
from stepsolve.kernel.answers.spectral import descending_eigenvalues, require_leading
from stepsolve.kernel.core.citing import Place, checks, require
from stepsolve.model import build as b
from stepsolve.model.claims import Define
from stepsolve.questions import projections as asked


@checks(asked.GramSchmidt)
def _(goal: asked.GramSchmidt, answer: asked.Bases, at: Place) -> None:
    """Each new vector is orthogonal to the earlier ones, and differs from its own by a combination of them."""
    given = [at.matrix(vector.term) for vector in goal.vectors]
    sources = [given[k] for k in at.value.reduced(Mat.beside(given))[1]]
    found, units = (list(map(at.matrix, names)) for names in (answer.orthogonal, answer.orthonormal))
    require(len(sources) == len(found) == len(units), "the number of vectors")
    for k, (source, vector, unit) in enumerate(zip(sources, found, units, strict=True)):
        require(not any(dot(earlier, vector) for earlier in found[:k]), "orthogonality")
        require(at.rank(Mat.beside([*found[:k], source - vector])) == k, "the span")
        require(unit.scaled(norm(vector, None)).equals(vector), "a unit vector")


@checks(asked.OntoSpan)
def _(goal: asked.OntoSpan, answer: asked.Shadow, at: Place) -> None:
    """A Hermitian P that keeps the vectors, and has their rank, projects onto their span."""
    vectors, target = Mat.beside(at.matrix(vector.term) for vector in goal.vectors), at.matrix(goal.target.term)
    P, projection, residual = map(at.matrix, (answer.matrix, answer.projection, answer.residual))
    require(adjoint(P).equals(P) and (P @ vectors).equals(vectors) and at.rank(P) == at.rank(vectors), "the matrix")
    require((P @ target).equals(projection) and (target - projection).equals(residual), "the projection")


@checks(asked.Cholesky)
def _(goal: asked.Cholesky, answer: Define | None, at: Place) -> None:
    matrix = at.matrix(goal.matrix.term)
    if answer is None:
        corners = (matrix.part(range(order), range(order)) for order in range(1, matrix.order + 1))
        require(any(sign(matrices.determinant(corner)) <= 0 for corner in corners), "a minor that is not positive")
        return
    L = at.matrix(answer.name)
    require(L.T.is_upper and all(sign(entry) > 0 for entry in L.diagonal), "a triangle with a positive diagonal")
    require((L @ L.T).equals(matrix), "A = LLᵀ")


@checks(asked.LowRank)
def _(goal: asked.LowRank, answer: asked.Truncation, at: Place) -> None:
    """σuvᵀ is Avvᵀ, for a unit eigenvector v of AᵀA."""
    matrix, right = at.matrix(goal.matrix.term), list(map(at.matrix, answer.right))
    squares = [*descending_eigenvalues(gram := adjoint(matrix) @ matrix), ZERO]
    require(len(right) == sum(map(bool, squares[: goal.k])), "the number of terms")
    require_leading(gram, right, squares)
    rest = at.matrix(answer.approximation.name)
    for vector in right:
        rest = rest - matrix @ vector @ adjoint(vector)
    require(rest.is_zero, "the sum of the terms")
    error = at.scalar(answer.error.name)
    require(sign(error) >= 0 and not error**2 - total(squares[goal.k :]), "the error")
    is_tied = squares[goal.k] and not squares[goal.k - 1] - squares[goal.k]
    require(answer.is_unique != bool(is_tied), "whether it is the only one")


@checks(asked.PrincipalAxes)
def _(goal: asked.PrincipalAxes, answer: asked.Axes, at: Place) -> None:
    given, covariance, W = map(at.matrix, (goal.matrix.term, answer.covariance, answer.W.name))
    scaling = Mat.of_diagonal([1 / sqrt(variance) if goal.standardize else ONE for variance in given.diagonal])
    require((scaling @ given @ scaling).equals(covariance), "the covariance")
    variances = descending_eigenvalues(covariance)
    require(Mat.of([variances]).equals(at.matrix(b.matrix([answer.variances]))), "the variances")
    require(W.shape == (given.order, goal.k), "the number of components")
    require_leading(covariance, W.columns, variances)
