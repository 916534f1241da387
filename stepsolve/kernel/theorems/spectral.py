"""Eigenvalues, eigenvectors, and what rests on them."""

import itertools
from collections.abc import Sequence
from fractions import Fraction

from stepsolve.exact.calculus import replace, substitute
from stepsolve.exact.decide import sign
from stepsolve.exact.generators import Root, symbol
from stepsolve.exact.numbers import ONE, ZERO, Scalar, coefficients, divide, generators, horner, symbols
from stepsolve.kernel.algebra import matrices
from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.kernel.algebra.signs import Signs
from stepsolve.kernel.algebra.values import adjoint, eigenvalues
from stepsolve.kernel.core.citing import Place, checks, require
from stepsolve.kernel.theorems.linear import require_defined, require_invertible, require_null_basis
from stepsolve.messages.errors import Undecided
from stepsolve.model import build as b
from stepsolve.model.theorems import spectral as said

Minor = tuple[tuple[int, ...], Signs]  # its rows, and the signs that it may have


def require_multiplicity(value: Scalar, count: int, polynomial: Sequence[Scalar], at: Place) -> None:
    """The value is a root just so many times, for every value of the parameters. The constant comes first."""
    rest = list(polynomial)
    for _ in range(count):
        rest, remainder = divide(rest, [-value, ONE])
        require(not remainder, "the multiplicity")
    require(count > 0 and at.known.is_defined(value) and at.known.is_nonzero(horner(rest, value)), "the multiplicity")


def has_rank_at_least(matrix: Mat, rank: int, at: Place) -> bool:
    """For every value of the parameters, some minor of this order is not zero."""
    rows, columns = (list(itertools.combinations(range(size), rank)) for size in matrix.shape)
    minors = (matrices.determinant(matrix.part(*chosen)) for chosen in itertools.product(rows, columns))
    return rank == 0 or at.known.are_never_all_zero(minors)


def has_rank(matrix: Mat, rank: int, at: Place) -> bool:
    """For every value of the parameters, even if no one pivot serves them all."""
    try:
        return at.rank(matrix) == rank
    except Undecided:
        return len(matrices.reduce(matrix)[1]) == rank and has_rank_at_least(matrix, rank, at)


def require_solutions(matrix: Mat, vectors: Mat, at: Place) -> None:
    require((matrix @ vectors).is_zero, "Aξ = 0")
    require_defined(vectors, at)


def require_eigenspace(matrix: Mat, basis: Sequence[Mat], at: Place) -> None:
    """A basis of the null space of a square matrix, which cannot have more dimensions than 0 has multiplicity."""
    if not symbols(*matrix, *(entry for vector in basis for entry in vector)):
        require_null_basis(matrix, basis, at)
        return
    require(0 < len(basis) <= matrix.order, "the number of basis vectors")
    require_solutions(matrix, together := Mat.beside(basis), at)
    require(has_rank_at_least(together, len(basis), at), "independence")
    rank = matrix.order - len(basis)
    is_full = at.known.is_nonzero(matrices.characteristic(matrix)[rank])
    require(is_full or has_rank(matrix, rank, at), "the number of basis vectors")


def square_free_part(matrix: Mat) -> list[Scalar]:
    """Of the characteristic polynomial, constant first. Special values of parameters may still repeat its roots."""
    polynomial = matrices.characteristic(matrix)[::-1]
    common, rest = polynomial, _derivative(polynomial)
    while rest:
        common, rest = rest, divide(common, rest)[1]
    return divide(polynomial, [own / common[-1] for own in common])[0]


def _derivative(polynomial: Sequence[Scalar]) -> list[Scalar]:
    return [k * own for k, own in enumerate(polynomial)][1:]


def at_matrix(polynomial: Sequence[Scalar], matrix: Mat) -> Mat:
    result = Mat.identity(matrix.order, ZERO)
    for coefficient in reversed(polynomial):
        result = result @ matrix + Mat.identity(matrix.order, coefficient)
    return result


def shifted(matrix: Mat, value: Scalar) -> Mat:
    return matrix - Mat.identity(matrix.order, value)


def symmetric_part(matrix: Mat) -> Mat:
    return (matrix + adjoint(matrix)).scaled(ONE / 2)


def require_kind(matrix: Mat, kind: str, at: Place) -> None:
    """By the signs of the principal minors of a symmetric matrix; for numbers, of their sums order by order."""
    if symbols(*matrix):
        subsets = (rows for k in range(matrix.order) for rows in itertools.combinations(range(matrix.order), k + 1))
        values = [(rows, matrices.determinant(matrix.part(rows, rows))) for rows in subsets]
    else:
        values = [(tuple(range(k)), (-1) ** k * own) for k, own in enumerate(matrices.characteristic(matrix)) if k]
    minors = [(rows, at.known.signs(value)) for rows, value in values]
    is_singular, is_regular = minors[-1][1] == {0}, 0 not in minors[-1][1]
    possible, excluded = {"zero"} if matrix.is_zero else set(), 0
    for side, name in ((1, "positive"), (-1, "negative")):
        turned = _turned(minors, side)
        if all(signs == {1} for rows, signs in turned if rows[-1] == len(rows) - 1):
            possible.add(name)
        if is_singular and all(signs <= {0, 1} for _, signs in turned) and any(signs == {1} for _, signs in turned):
            possible.add(f"{name}-semi")
        excluded += any(signs == {-1} or is_regular and 1 not in signs for _, signs in turned)
    require(kind in possible or kind == "indefinite" and excluded == 2, "the kind")


def _turned(minors: list[Minor], side: int) -> list[Minor]:
    """The minors of ``side`` times the matrix."""
    return [(rows, frozenset(side ** len(rows) * own for own in signs)) for rows, signs in minors]


def _leading_minors(matrix: Mat) -> list[Scalar]:
    return [matrices.determinant(matrix.part(range(k + 1), range(k + 1))) for k in range(matrix.order)]


@checks(said.Eigenvalues)
def _(theorem: said.Eigenvalues, at: Place) -> None:
    truth = horner(reversed(matrices.characteristic(at.matrix(theorem.matrix))), symbol(theorem.unknown).value())
    require(not truth - at.scalar(theorem.polynomial), "the characteristic polynomial")


@checks(said.IrreducibleFactor)
def _(theorem: said.IrreducibleFactor, at: Place) -> None:
    from stepsolve.exact.factoring import factorise

    unknown = symbol(b.sym("eigenvalue"))
    polynomial = horner(reversed(matrices.characteristic(at.matrix(theorem.matrix))), unknown.value())
    require(any(len(coefficients(factor, unknown)) > 3 for factor, _ in factorise(polynomial)[1]), "such a factor")


@checks(said.NoRationalRoot)
def _(theorem: said.NoRationalRoot, at: Place) -> None:
    require(not any(isinstance(value, Fraction) for value, _ in eigenvalues(at.matrix(theorem.matrix))), "no such root")


@checks(said.SignChanges)
def _(theorem: said.SignChanges, at: Place) -> None:
    require(all(sign(at.scalar(low) * at.scalar(high)) < 0 for low, high in theorem.values), "a change of sign")


@checks(said.Conjugates)
def _(theorem: said.Conjugates, at: Place) -> None:
    value, other = at.scalar(theorem.value), at.scalar(theorem.other)
    if theorem.named:
        families = [[part.modulus for part in generators(own) if isinstance(part, Root)] for own in (value, other)]
        require(families[0] and families[0] == families[1], "one polynomial")
    else:
        flips = (replace(other, {part: -part.value()}) for part in generators(other) if part.degree == 2)
        require(value in flips, "a change of sign")


@checks(said.CofactorColumn)
def _(theorem: said.CofactorColumn, at: Place) -> None:
    """A column c with Mc = |M|eᵢ is that of the adjugate, as |M| is not the zero polynomial."""
    matrix = at.matrix(theorem.matrix)
    image = list(matrix @ at.matrix(theorem.column))
    require([k for k, entry in enumerate(image) if entry] == [theorem.row], "the row")
    constant = matrix.map(lambda entry: -substitute(entry, dict.fromkeys(symbols(entry), ZERO)))
    (unknown,) = symbols(*matrix)
    require(shifted(constant, unknown.value()).scaled(-ONE).equals(matrix), "a matrix λI − A")
    require(not image[theorem.row] - horner(reversed(matrices.characteristic(constant)), unknown.value()), "|M|")


@checks(said.EigenvectorFormula)
def _(theorem: said.EigenvectorFormula, at: Place) -> None:
    matrix = at.matrix(theorem.matrix)
    for name in theorem.values:
        vector = at.matrix(b.applied(theorem.function, name))
        require(not vector.is_zero and (matrix @ vector).equals(vector.scaled(at.scalar(name))), "an eigenvector")


@checks(said.Diagonalizable)
def _(theorem: said.Diagonalizable, at: Place) -> None:
    matrix = at.matrix(theorem.matrix)
    radical = square_free_part(matrix)
    require(theorem.distinct == (len(radical) > matrix.order), "whether an eigenvalue is repeated")
    require(theorem.distinct or at_matrix(radical, matrix).is_zero, "that the square-free part annuls the matrix")
    if symbols(*matrix):  # its derivative is invertible at the matrix just where its roots stay apart
        require_invertible(at_matrix(_derivative(radical), matrix), at)


@checks(said.EvidentSolutions)
def _(theorem: said.EvidentSolutions, at: Place) -> None:
    matrix, vectors = at.matrix(theorem.matrix), list(map(at.matrix, theorem.vectors))
    require_solutions(matrix, Mat.beside(vectors), at)
    if theorem.rank is not None:
        require(theorem.rank + len(vectors) == matrix.order, "the rank")
        require_eigenspace(matrix, vectors, at)


@checks(said.Eigenbasis)
def _(theorem: said.Eigenbasis, at: Place) -> None:
    matrix, P, D = map(at.matrix, (theorem.matrix, theorem.P, theorem.D))
    require(D.is_diagonal and (matrix @ P).equals(P @ D), "AP = PD")
    require_defined(P, at)
    require_invertible(P, at)


@checks(said.Defective)
def require_defective(theorem: said.Defective, at: Place) -> None:
    matrix, value = at.matrix(theorem.matrix), at.scalar(theorem.value)
    require_multiplicity(value, theorem.algebraic, matrices.characteristic(matrix)[::-1], at)
    require(theorem.algebraic > theorem.geometric, "too few eigenvectors")
    require(has_rank(shifted(matrix, value), matrix.order - theorem.geometric, at), "the eigenspace")


@checks(said.BlockSizes)
def _(theorem: said.BlockSizes, at: Place) -> None:
    nilpotent = shifted(at.matrix(theorem.matrix), at.scalar(theorem.value))
    powers = itertools.accumulate([nilpotent] * (max(theorem.sizes) + 1), Mat.__matmul__)
    falls = (higher - lower for higher, lower in itertools.pairwise([nilpotent.order, *map(at.rank, powers)]))
    require(all(fall == sum(size > k for size in theorem.sizes) for k, fall in enumerate(falls)), "the sizes")


@checks(said.JordanChain)
def _(theorem: said.JordanChain, at: Place) -> None:
    nilpotent, vector = at.matrix(theorem.nilpotent), at.matrix(theorem.vector)
    for _ in range(theorem.size):
        require(not vector.is_zero, "a vector of the chain")
        vector = nilpotent @ vector
    require(theorem.size > 0 and vector.is_zero, "the end of the chain")


@checks(said.Symmetric)
def _(theorem: said.Symmetric, at: Place) -> None:
    require(adjoint(matrix := at.matrix(theorem.matrix)).equals(matrix), "symmetry")


@checks(said.SymmetricPart)
def _(theorem: said.SymmetricPart, at: Place) -> None:
    matrix, part = at.matrix(theorem.matrix), at.matrix(theorem.part)
    require(symmetric_part(matrix).equals(part) and not matrix.equals(part), "the symmetric part")


@checks(said.LeadingMinor)
def _(theorem: said.LeadingMinor, at: Place) -> None:
    corner = at.matrix(theorem.matrix).part(range(theorem.order), range(theorem.order))
    require(not matrices.determinant(corner) - at.scalar(theorem.name), "the minor")


@checks(said.Definite)
def _(theorem: said.Definite, at: Place) -> None:
    matrix = at.matrix(theorem.matrix)
    require_kind(matrix, theorem.kind, at)
    if theorem.by == "eigenvalues":
        return
    leading = [(tuple(range(k + 1)), at.known.signs(value)) for k, value in enumerate(_leading_minors(matrix))]
    if theorem.by == "all":
        require(leading[-1][1] == {0}, "a singular matrix")
    elif theorem.by == "regular":
        require(0 not in leading[-1][1] and any(signs == {0} for _, signs in leading), "the leading minors")
    elif theorem.kind not in ("positive", "negative"):
        require(
            all(any(signs == {-1} for _, signs in _turned(leading, side)) for side in (1, -1)), "the leading minors"
        )


@checks(said.Descending)
def _(theorem: said.Descending, at: Place) -> None:
    require(all(sign(a - b) >= 0 for a, b in itertools.pairwise(map(at.scalar, theorem.values))), "the order")


@checks(said.SignMatch)
def _(theorem: said.SignMatch, at: Place) -> None:
    found, wanted = at.matrix(theorem.found), at.matrix(theorem.wanted)
    how = "same" if found.equals(wanted) else "opposite" if (found + wanted).is_zero else "turned"
    require(theorem.how == how, "how the vectors compare")


@checks(said.LeftNullVector)
def _(theorem: said.LeftNullVector, at: Place) -> None:
    require((adjoint(at.matrix(theorem.matrix)) @ at.matrix(theorem.vector)).is_zero, "Aᵀu = 0")
