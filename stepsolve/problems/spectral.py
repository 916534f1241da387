"""Eigenvalues, and the decompositions that rest on them."""

from typing import TYPE_CHECKING, Any, Literal, Unpack

from stepsolve.messages.errors import InputError
from stepsolve.problems.declaration import (
    DataInput,
    FormulaInput,
    MatrixInput,
    Options,
    TextInput,
    VectorInput,
    problem,
    worksheet,
)

if TYPE_CHECKING:
    from stepsolve.inputs.matrices import Given
    from stepsolve.model.steps import Work


def _numbers(matrix: Any, name: str, square: bool = True, limit: str = "spectral") -> "Given":
    from stepsolve.inputs.matrices import read_matrix, read_square, without_symbols

    return without_symbols((read_square if square else read_matrix)(matrix, limit), name)


@problem('"1 2 3; 2 2 1; 3 4 3"', '"a 1; 2 b"')
def charpoly(matrix: MatrixInput, **options: Unpack[Options]) -> "Work":
    """The characteristic polynomial det(λI − A). The answer has ``coefficients``, highest power first."""
    from stepsolve.inputs.matrices import read_square
    from stepsolve.methods.spectral import characteristic

    return characteristic.charpoly(worksheet(options), read_square(matrix, "spectral"))


@problem(
    '"-1 1 0; -4 3 0; 1 0 2"',
    '"1 1 0; 1 2 1; 0 1 4"',
    '"2 1; 1 2" --of "A^2+3A+E"',
    '"1 -2; 1 3"',
    '"1 2 2; 2 1 2; 2 2 1"',
    '"1 2 0 1; 0 1 3 -1; 2 0 1 1; 1 1 0 -2"',
)
def eigen(matrix: MatrixInput, *, of: FormulaInput = None, **options: Unpack[Options]) -> "Work":
    """Eigenvalues and eigenvectors of A, or with ``of`` those of a polynomial in A, A^-1 and A^*.

    The answer has ``eigenspaces`` (each with ``value``, ``multiplicity`` and ``basis``) and ``diagonalizable``.
    """
    if of is None:
        from stepsolve.methods.spectral import eigen

        return eigen.eigen(worksheet(options), _numbers(matrix, "eigen"))
    from stepsolve.inputs.formulas import read_matrix_expression
    from stepsolve.methods.spectral.eigen_of import eigen_of

    expression, *rest = read_matrix_expression(str(of))
    if rest:
        raise InputError("eigen.of-form")
    return eigen_of(worksheet(options), _numbers(matrix, "eigen"), expression)


@problem(
    '"4 1; 2 3"',
    '"2 1 1; 1 2 1; 1 1 2" --orthogonal',
    '"1 1 0; 1 2 1; 0 1 4" --orthogonal',
    '"-1 1 0; -4 3 0; 1 0 2"',
)
def diagonalize(matrix: MatrixInput, *, orthogonal: bool = False, **options: Unpack[Options]) -> "Work":
    """A = PDP⁻¹, or why there is none. The answer has ``diagonalizable``, ``P`` and ``D``."""
    from stepsolve.methods.spectral import diagonalize

    return diagonalize.diagonalize(worksheet(options), _numbers(matrix, "diagonalize"), orthogonal)


@problem('"-1 1 0; -4 3 0; 1 0 2"', '"3 0 8; 3 -1 6; -2 0 -5"')
def jordan(matrix: MatrixInput, **options: Unpack[Options]) -> "Work":
    """The Jordan form, A = PJP⁻¹. The answer has ``P`` and ``J``."""
    from stepsolve.methods.spectral import jordan

    return jordan.jordan(worksheet(options), _numbers(matrix, "jordan"))


@problem(
    '"4 1; 2 3" --n n',
    '"4 1; 2 3" --n 10 --vector "1 0"',
    '"3 1; -1 1" --n n',
    '"1 1; 1 0" --n n',
    '"1 1; 1 0" --n 6',
    '"1 1 0; 0 0 1; 0 0 0" --n n',
)
def power(matrix: MatrixInput, *, n: TextInput, vector: VectorInput = None, **options: Unpack[Options]) -> "Work":
    """Aⁿ, or Aⁿv with ``vector``. ``n`` is a whole number or a letter. The answer has ``value``.

    For a letter it also has ``valid_from``, the least n for which that formula holds for every vector.
    """
    from stepsolve.inputs.formulas import read_expression
    from stepsolve.inputs.matrices import read_square, read_vector, without_symbols
    from stepsolve.limits import within
    from stepsolve.methods.spectral import powers
    from stepsolve.model.terms import Num, Sym

    exponent = read_expression(n)
    is_letter = isinstance(exponent, Sym) and exponent.key in tuple("jkmnrtN")
    if not isinstance(exponent, Num | Sym) or not (
        is_letter or isinstance(exponent, Num) and exponent.value.denominator == 1
    ):
        raise InputError("power.exponent", n=str(n))
    within("exponent", abs(int(exponent.value)) if isinstance(exponent, Num) else 0)
    tail = None if vector is None else without_symbols(read_vector(vector), "power")
    given = read_square(matrix, "spectral")
    if not isinstance(exponent, Num) or exponent.value < 0:
        given = without_symbols(given, "power")
    return powers.power(worksheet(options), given, exponent, tail)


@problem(
    '"2 -1 0; -1 2 -1; 0 -1 2"',
    '"1 4; 0 1"',
    '"1 1 2; 1 1 2; 2 2 5"',
    '"2 1; 1 2" --method eigenvalues',
    '"1 t 0; t 4 0; 0 0 1"',
    '"x1^2+x2^2+5x3^2+2a*x1x2-2x1x3+4x2x3"',
)
def definite(
    matrix: MatrixInput,
    *,
    method: Literal["minors", "eigenvalues"] | None = None,
    vars: TextInput = None,
    **options: Unpack[Options],
) -> "Work":
    """Whether a matrix, or a quadratic form in ``vars``, is definite or semidefinite. The answer has ``kind``."""
    from stepsolve.inputs.forms import read_matrix_or_form
    from stepsolve.methods.spectral import definite

    return definite.definite(worksheet(options), read_matrix_or_form(matrix, vars), method)


@problem('"1 1; 1 0; 1 2"', '"1 2; 2 4; 2 4"')
def qr(matrix: MatrixInput, **options: Unpack[Options]) -> "Work":
    """The thin QR decomposition by Gram-Schmidt. The answer has ``Q`` and ``R``."""
    from stepsolve.methods.spectral import qr

    return qr.qr(worksheet(options), _numbers(matrix, "qr", square=False))


@problem('"0 1; 1 1; 1 0"', '"1 2; 2 1" --method both', '"3 2 2; 2 3 -2" --thin', '"1 1; 0 1"', '"1 2 3; 2 2 1; 3 4 3"')
def svd(
    matrix: MatrixInput, *, method: Literal["right", "both"] = "right", thin: bool = False, **options: Unpack[Options]
) -> "Work":
    """The singular value decomposition, A = U S Vᵀ. The answer has ``U``, ``S`` and ``V``."""
    from stepsolve.methods.spectral import svd

    return svd.svd(worksheet(options), _numbers(matrix, "svd", square=False), method, thin)


@problem('"1 2; 2 4; 3 6"', '"1 0; 1 1; 1 2"')
def pinv(matrix: MatrixInput, **options: Unpack[Options]) -> "Work":
    """The Moore-Penrose pseudoinverse. The answer has ``pinv``."""
    from stepsolve.methods.spectral import pseudoinverse

    return pseudoinverse.pinv(worksheet(options), _numbers(matrix, "pinv", square=False, limit="elimination"))


@problem(
    '"-1 -2; -1 0; 0 0; 2 1; 0 1" -k 1',
    '"9 18; 9 20; 10 20; 12 21; 10 21" -k 2 --ddof 0 --standardize',
    '"1 2 0; 2 1 1; 3 5 2; 4 3 7; 5 4 5" -k 2',
)
def pca(
    data: DataInput,
    *,
    k: int | None = None,
    ddof: Literal[0, 1] = 1,
    standardize: bool = False,
    **options: Unpack[Options],
) -> "Work":
    """Principal components of data with a sample in each row; all of them unless ``k`` is given.

    The answer has ``mean``, ``covariance``, ``variances``, ``W`` and ``scores``.
    """
    from stepsolve.inputs.data import read_data
    from stepsolve.methods.spectral import pca

    return pca.pca(worksheet(options), read_data(data), k, ddof, standardize)
