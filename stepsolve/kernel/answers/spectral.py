"""Eigenvalues and the decompositions that rest on them.

Each is checked a column at a time, in the field of one root: no splitting field is ever built.
"""

import itertools
from collections.abc import Sequence
from fractions import Fraction

from stepsolve.exact.calculus import substitute
from stepsolve.exact.decide import is_real, sign
from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import ONE, ZERO, Scalar, parts, product, symbols, total
from stepsolve.exact.projected import Projected
from stepsolve.exact.radicals import sqrt
from stepsolve.kernel.algebra import matrices, values
from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.kernel.algebra.values import adjoint
from stepsolve.kernel.core.citing import Place, checks, require
from stepsolve.kernel.theorems.linear import require_defined, require_invertible
from stepsolve.kernel.theorems.samples import covariance_of, mean_of, shown_rows
from stepsolve.kernel.theorems.spectral import (
    at_matrix,
    require_defective,
    require_eigenspace,
    require_kind,
    require_multiplicity,
    shifted,
    square_free_part,
    symmetric_part,
)
from stepsolve.model import build as b
from stepsolve.model.terms import Matrix, Num, Sym, Table, Term
from stepsolve.model.theorems.spectral import Defective, Definiteness
from stepsolve.questions import spectral as asked


def _groups(diagonal: Sequence[Scalar]) -> list[list[int]]:
    """The positions of each distinct value."""
    groups: list[list[int]] = []
    for k, value in enumerate(diagonal):
        if own := next((group for group in groups if not diagonal[group[0]] - value), None):
            own.append(k)
        else:
            groups.append([k])
    return groups


def require_orthonormal(columns: Sequence[Mat], eigenvalues: Sequence[Scalar]) -> None:
    """For eigenvectors of a Hermitian matrix: those of different eigenvalues are orthogonal already."""
    lengths = list(map(product, map(_inverted_surds, columns)))  # multiplying them out saves inverting their squares
    scaled = [column.scaled(length) for column, length in zip(columns, lengths, strict=True)]
    for group in _groups(eigenvalues):
        for i, j in itertools.combinations_with_replacement(group, 2):
            require(not values.dot(scaled[i], scaled[j]) - (i == j) * lengths[i] ** 2, "orthonormal columns")


def _inverted_surds(column: Mat) -> set[Scalar]:
    """The positive square roots that stand in the denominators of a column."""
    return {root.value() for entry in column for monomial in parts(entry)[0] for root, power in monomial if power < 0}


def _require_worked(term: Term, at: Place) -> None:
    """A matrix that is written out, as the outcome of a case, is one that the working of the case has named."""
    if isinstance(term, Matrix):
        named = (at.value(Sym.from_key(key)) for key in reversed(list(at.scope.names)))
        value = at.matrix(term)
        require(any(values.as_matrix(own).equals(value) for own in named), "the result of the working")


def require_jordan_form(matrix: Mat, P: Mat, J: Mat, at: Place) -> None:
    """AP = PJ. Chains of different eigenvalues are independent, so P is invertible if each value's columns are."""
    size = matrix.order
    require(P.shape == J.shape == matrix.shape, "the shapes")
    for i, j in itertools.permutations(range(size), 2):
        joins = j == i + 1 and J.rows[i][j] == 1 and not J.rows[i][i] - J.rows[j][j]
        require(joins or not J.rows[i][j], "Jordan form")
    require((matrix @ P).equals(P @ J), "AP = PJ")
    for group in _groups(J.diagonal):
        own = P.part(range(size), group)
        require(not own.is_zero if len(group) == 1 else at.rank(own) == len(group), "independent columns")


def require_diagonalization(matrix: Mat, P: Mat, D: Mat, orthogonal: bool, at: Place) -> None:
    """With parameters, eigenvalues that differ in general may meet, so the columns are compared all together."""
    require(D.is_diagonal, "D is diagonal")
    has_parameters = bool(symbols(*matrix, *P))
    if has_parameters:
        require(P.shape == D.shape == matrix.shape and (matrix @ P).equals(P @ D), "AP = PD")
        require_defined(Mat.beside((P, D)), at)
    else:
        require_jordan_form(matrix, P, D, at)
    if orthogonal:
        require(adjoint(matrix).equals(matrix), "symmetry")
        require_orthonormal(P.columns, [ZERO] * P.order if has_parameters else D.diagonal)
    elif has_parameters:
        require_invertible(P, at)


@checks(asked.Characteristic)
def _(goal: asked.Characteristic, answer: asked.Polynomial, at: Place) -> None:
    truth = Mat.of([matrices.characteristic(at.matrix(goal.matrix.term))])
    require(truth.equals(at.matrix(b.matrix([answer.coefficients]))), "the coefficients")


@checks(asked.Eigenspaces)
def _(goal: asked.Eigenspaces, answer: tuple[asked.Eigenspace, ...], at: Place) -> None:
    """Distinct roots whose multiplicities add up to n are all of them; a simple one has just one eigenvector."""
    matrix = at.matrix(goal.of or goal.matrix.term)
    polynomial, eigenvalues = matrices.characteristic(matrix)[::-1], [at.scalar(space.value) for space in answer]
    require(len(_groups(eigenvalues)) == len(answer), "distinct eigenvalues")
    require(sum(space.multiplicity for space in answer) == matrix.order, "every eigenvalue")
    for value, space in zip(eigenvalues, answer, strict=True):
        require_multiplicity(value, space.multiplicity, polynomial, at)
        basis = list(map(at.matrix, space.basis))
        for vector in space.basis:
            _require_worked(vector, at)
        if space.multiplicity == 1 and not symbols(*matrix, *(entry for vector in basis for entry in vector)):
            require(len(basis) == 1 and not basis[0].is_zero, "one eigenvector")
            require((matrix @ basis[0]).equals(basis[0].scaled(value)), "Av = λv")
        else:
            require_eigenspace(shifted(matrix, value), basis, at)


@checks(asked.Diagonalization)
def _(goal: asked.Diagonalization, answer: asked.Diagonalized, at: Place) -> None:
    """A diagonalizable matrix is annulled by any polynomial that has every eigenvalue as a root."""
    if answer is None:
        matrix = at.matrix(goal.matrix.term)
        require(at.known.are_never_all_zero(at_matrix(square_free_part(matrix), matrix)), "too few eigenvectors")
        return
    if isinstance(answer, Defective):
        require(answer.matrix == goal.matrix.name, "the matrix")
        require_defective(answer, at)
        return
    matrix, P, D = map(at.matrix, (goal.matrix.term, *answer.terms))
    require_diagonalization(matrix, P, D, goal.orthogonal, at)
    _require_worked(answer.terms[0], at)


@checks(asked.JordanForm)
def _(goal: asked.JordanForm, answer: asked.JordanBasis, at: Place) -> None:
    matrix, P, J = map(at.matrix, (goal.matrix.term, *answer.similarity.terms))
    require_jordan_form(matrix, P, J, at)
    require(J.is_diagonal == answer.is_diagonal, "whether every block has size 1")


@checks(asked.Power)
def _(goal: asked.Power, answer: asked.Raised, at: Place) -> None:
    """For a letter, by induction from the power at which the rank stops falling."""
    matrix, formula = at.matrix(goal.matrix.term), at.matrix(answer.value)
    tail = at.matrix(goal.vector.term) if goal.vector else Mat.identity(matrix.order)
    if isinstance(goal.exponent, Num):
        require(answer.from_power == 1, "no condition")
        require((values.as_matrix(values.power(matrix, goal.exponent.value)) @ tail).equals(formula), "the power")
        return
    n = symbol(goal.exponent)
    powers = list(itertools.accumulate([matrix] * (answer.from_power + 1), Mat.__matmul__))
    ranks = list(map(at.rank, powers))
    require(ranks and ranks.index(ranks[-1]) == answer.from_power - 1, "the first power that the formula covers")

    def formula_at(place: Scalar) -> Mat:
        return formula.map(lambda entry: substitute(entry, {n: place}))

    require(formula_at(Fraction(answer.from_power)).equals(powers[-2] @ tail), "the first power")
    require(formula_at(n.value() + 1).equals(matrix @ formula), "the step of the induction")


@checks(asked.KindOfForm)
def _(goal: asked.KindOfForm, answer: Definiteness, at: Place) -> None:
    require_kind(symmetric_part(at.matrix(goal.matrix.term)), answer, at)


@checks(asked.SingularValues)
def _(goal: asked.SingularValues, answer: asked.SingularFactors, at: Place) -> None:
    """Avᵢ = σᵢuᵢ and Aᵀuᵢ = σᵢvᵢ with orthonormal columns; as Σσᵢ² = ‖A‖², nothing of A is left over."""
    matrix, U, S, V = map(at.matrix, (goal.matrix.term, answer.U.name, answer.S.name, answer.V.name))
    require(answer.is_complex != all(map(is_real, matrix)), "the kind of transpose")
    height, width = (min(matrix.shape),) * 2 if goal.thin else matrix.shape
    shapes = (matrix.shape[0], height), (height, width), (matrix.shape[1], width)
    require((U.shape, S.shape, V.shape) == shapes and S.is_diagonal, "the shapes")
    require(all(sign(a - b) >= 0 for a, b in itertools.pairwise([*S.diagonal, ZERO])), "descending singular values")
    require((matrix @ V).equals(U @ S) and (adjoint(matrix) @ U).equals(V @ S.T), "Av = σu")
    squares = [value * value for value in S.diagonal]
    require(not total(squares) - values.dot(matrix, matrix), "every singular value")
    require_orthonormal(V.columns, [*squares, *[ZERO] * (width - len(squares))])
    rank = sum(map(bool, squares))  # the first columns of U are orthonormal because those of V are
    require_orthonormal(U.columns[rank:], [ZERO] * (height - rank))


def descending_eigenvalues(matrix: Mat) -> list[Scalar]:
    return [value for value, times in values.eigenvalues(matrix) for _ in range(times)]


def require_leading(matrix: Mat, vectors: Sequence[Mat], eigenvalues: Sequence[Scalar]) -> None:
    for vector, value in zip(vectors, eigenvalues, strict=False):
        require((matrix @ vector).equals(vector.scaled(value)), "a leading eigenvector")
    require_orthonormal(vectors, eigenvalues[: len(vectors)])


@checks(asked.PrincipalComponents)
def _(goal: asked.PrincipalComponents, answer: asked.Principal, at: Place) -> None:
    data, mean, covariance, W = map(at.matrix, (goal.data, answer.mean, answer.covariance, answer.W.name))
    require(mean_of(goal, at).equals(mean), "the mean")
    raw = covariance_of(goal, at)
    scaling = Mat.of_diagonal([1 / sqrt(variance) if goal.standardize else ONE for variance in raw.diagonal])
    require((scaling @ raw @ scaling).equals(covariance), "the covariance")
    truth = descending_eigenvalues(covariance)
    require(Mat.of([truth]).equals(at.matrix(b.matrix([answer.variances]))), "the variances")
    require(tuple(line.terms[0] for line in answer.leading) == answer.variances[: goal.k], "the leading variances")
    require(W.shape == (data.shape[1], goal.k), "the number of components")
    require_leading(covariance, W.columns, truth)
    require(at.matrix(answer.onto).equals(scaling @ W), "the directions of the scores")
    rows = shown_rows(data) if isinstance(goal.data, Table) else data.rows
    require(
        Mat.of(Projected(rows, tuple(mean), (scaling @ W).rows)).equals(at.matrix(answer.scores.name)), "the scores"
    )
