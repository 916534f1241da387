"""Eigenvalues, and the decompositions that rest on them."""

import math
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Literal, Unpack

from stepsolve.limits import within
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
    from stepsolve.questions.goal import Posed


def _numbers(matrix: Any, name: str, square: bool = True, limit: str = "spectral") -> "Given":
    from stepsolve.inputs.matrices import read_matrix, read_square, without_symbols

    return without_symbols((read_square if square else read_matrix)(matrix, limit), name)


@problem('"1 2 3; 2 2 1; 3 4 3"', '"a 1; 2 b"')
def charpoly(matrix: MatrixInput, **options: Unpack[Options]) -> "Posed":
    """The characteristic polynomial det(λI − A). The answer has ``coefficients``, highest power first."""
    from stepsolve.inputs.matrices import read_square
    from stepsolve.methods.spectral import characteristic
    from stepsolve.questions import spectral as asked
    from stepsolve.questions.goal import Posed

    sheet = worksheet(options)
    goal = asked.Characteristic(sheet.introduce(read_square(matrix, "spectral"), "A"))
    return Posed(goal, characteristic.charpoly(sheet, goal))


@problem(
    '"-1 1 0; -4 3 0; 1 0 2"',
    '"1 1 0; 1 2 1; 0 1 4"',
    '"2 1; 1 2" --of "A^2+3A+E"',
    '"1 -2; 1 3"',
    '"1 2 2; 2 1 2; 2 2 1"',
    '"1 2 0 1; 0 1 3 -1; 2 0 1 1; 1 1 0 -2"',
    '"1 b b; b 1 b; b b 1"',
    '"0 1; a 0"',
)
def eigen(matrix: MatrixInput, *, of: FormulaInput = None, **options: Unpack[Options]) -> "Posed":
    """Eigenvalues and eigenvectors of A, or with ``of`` those of a polynomial in A, A^-1 and A^*.

    The answer has ``eigenspaces`` (each with ``value``, ``multiplicity`` and ``basis``) and ``diagonalizable``;
    or ``cases``, if they depend on a parameter.
    """
    from stepsolve.inputs.matrices import read_square
    from stepsolve.questions import spectral as asked
    from stepsolve.questions.goal import Posed

    sheet, given = worksheet(options), read_square(matrix, "spectral") if of is None else _numbers(matrix, "eigen --of")
    if of is None:
        from stepsolve.methods.spectral import eigen

        goal = asked.Eigenspaces(sheet.introduce(given, "A"))
        return Posed(goal, eigen.eigen(sheet, goal))
    from stepsolve.inputs.formulas import read_matrix_expression
    from stepsolve.inputs.posed.calc import with_readings
    from stepsolve.methods.spectral.eigen_of import A, eigen_of

    (expression, *rest), notes = with_readings(read_matrix_expression(str(of)), {A: given})
    if rest:
        raise InputError("eigen.of-form")
    goal = asked.Eigenspaces(
        sheet.introduce(given, A.name, unless=given.name.name if given.name else ""), expression, tuple(notes)
    )
    return Posed(goal, eigen_of(sheet, goal, expression))


@problem(
    '"4 1; 2 3"',
    '"2 1 1; 1 2 1; 1 1 2" --orthogonal',
    '"1 1 0; 1 2 1; 0 1 4" --orthogonal',
    '"-1 1 0; -4 3 0; 1 0 2"',
    '"3 1 2; 0 2 a; 0 0 3"',
    '"1 rho; rho 1"',
    '"cos(t) -sin(t); sin(t) cos(t)"',
    '"cos(t) sin(t); sin(t) -cos(t)"',
    '"a 1 -1; 1 a -1; -1 -1 a" --orthogonal',
)
def diagonalize(matrix: MatrixInput, *, orthogonal: bool = False, **options: Unpack[Options]) -> "Posed":
    """A = PDP⁻¹, or why there is none. The answer has ``diagonalizable``, ``P`` and ``D``; or ``cases``."""
    from stepsolve.inputs.matrices import read_square
    from stepsolve.methods.spectral import diagonalize
    from stepsolve.questions import spectral as asked
    from stepsolve.questions.goal import Posed

    sheet = worksheet(options)
    goal = asked.Diagonalization(sheet.introduce(read_square(matrix, "spectral"), "A", unless="PΛD"), orthogonal)
    return Posed(goal, diagonalize.diagonalize(sheet, goal))


@problem('"-1 1 0; -4 3 0; 1 0 2"', '"3 0 8; 3 -1 6; -2 0 -5"')
def jordan(matrix: MatrixInput, **options: Unpack[Options]) -> "Posed":
    """The Jordan form, A = PJP⁻¹. The answer has ``P`` and ``J``."""
    from stepsolve.methods.spectral import jordan
    from stepsolve.questions import spectral as asked
    from stepsolve.questions.goal import Posed

    sheet = worksheet(options)
    goal = asked.JordanForm(sheet.introduce(_numbers(matrix, "jordan"), "A", unless="PJN"))
    return Posed(goal, jordan.jordan(sheet, goal))


@problem(
    '"4 1; 2 3" --n n',
    '"4 1; 2 3" --n 10 --vector "1 0"',
    '"3 1; -1 1" --n n',
    '"1 2; 3 6" --n n',
    '"1 2; 3 -1" --n 9',
    '"1 1; 1 0" --n n',
    '"1 1; 1 0" --n 6',
    '"1 1 0; 0 0 1; 0 0 0" --n n',
)
def power(matrix: MatrixInput, *, n: TextInput, vector: VectorInput = None, **options: Unpack[Options]) -> "Posed":
    """Aⁿ, or Aⁿv with ``vector``. ``n`` is a whole number or a letter. The answer has ``value``.

    For a letter it also has ``valid_from``, the least n for which that formula holds for every vector.
    """
    from stepsolve.inputs.formulas import read_expression
    from stepsolve.inputs.matrices import read_square, read_vector, without_symbols
    from stepsolve.methods.spectral import powers
    from stepsolve.model.terms import Num, Sym
    from stepsolve.questions import spectral as asked
    from stepsolve.questions.goal import Posed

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
    sheet = worksheet(options)
    sheet.reserve(exponent)
    named = sheet.introduce(given, "A", unless="PΛDJNG")
    goal = asked.Power(named, exponent, sheet.introduce(tail, "v", "u") if tail else None)
    return Posed(goal, powers.power(sheet, goal))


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
) -> "Posed":
    """Whether a matrix, or a quadratic form in ``vars``, is definite or semidefinite. The answer has ``kind``."""
    from stepsolve.inputs.forms import read_matrix_or_form
    from stepsolve.methods.spectral import definite
    from stepsolve.questions import spectral as asked
    from stepsolve.questions.goal import Posed

    sheet = worksheet(options)
    goal = asked.KindOfForm(sheet.introduce(read_matrix_or_form(matrix, vars), "A"))
    return Posed(goal, definite.definite(sheet, goal, method))


@problem('"1 1; 1 0; 1 2"', '"1 2; 2 4; 2 4"')
def qr(matrix: MatrixInput, **options: Unpack[Options]) -> "Posed":
    """The thin QR decomposition by Gram-Schmidt. The answer has ``Q`` and ``R``."""
    from stepsolve.methods.spectral import qr
    from stepsolve.questions.goal import Posed
    from stepsolve.questions.spaces import QR

    sheet = worksheet(options)
    goal = QR(sheet.introduce(_numbers(matrix, "qr", square=False), "A", unless="QR"))
    return Posed(goal, qr.qr(sheet, goal))


@problem('"0 1; 1 1; 1 0"', '"1 2; 2 1" --method both', '"3 2 2; 2 3 -2" --thin', '"1 1; 0 1"', '"1 2 3; 2 2 1; 3 4 3"')
def svd(
    matrix: MatrixInput, *, method: Literal["right", "both"] = "right", thin: bool = False, **options: Unpack[Options]
) -> "Posed":
    """The singular value decomposition, A = U S Vᵀ. The answer has ``U``, ``S`` and ``V``."""
    from stepsolve.methods.spectral import svd
    from stepsolve.questions import spectral as asked
    from stepsolve.questions.goal import Posed

    sheet = worksheet(options)
    goal = asked.SingularValues(sheet.introduce(_numbers(matrix, "svd", square=False), "A", unless="UΣV"), thin)
    return Posed(goal, svd.svd(sheet, goal, method))


@problem('"3 1; 1 3"', '"3 2 2; 2 3 -2"', '"2 0 0; 0 2 0; 0 0 1" -k 1', '"1 1 0; 1 2 1; 0 1 4" -k 2')
def lowrank(matrix: MatrixInput, *, k: int = 1, **options: Unpack[Options]) -> "Posed":
    """The nearest matrix of rank at most ``k``. The answer has ``approximation``, its ``error`` and ``unique``."""
    from stepsolve.methods.spectral.low_rank import low_rank
    from stepsolve.questions.goal import Posed
    from stepsolve.questions.projections import LowRank

    sheet = worksheet(options)
    goal = LowRank(sheet.introduce(_numbers(matrix, "lowrank", square=False), "A", unless="UΣV"), k)
    if not 1 <= k < min(goal.matrix.shape):
        raise InputError("lowrank.rank", k=k, size=min(goal.matrix.shape))
    return Posed(goal, low_rank(sheet, goal))


@problem('"1 2; 2 4; 3 6"', '"1 0; 1 1; 1 2"')
def pinv(matrix: MatrixInput, **options: Unpack[Options]) -> "Posed":
    """The Moore-Penrose pseudoinverse. The answer has ``pinv``."""
    from stepsolve.methods.spectral import pseudoinverse
    from stepsolve.questions.goal import Posed
    from stepsolve.questions.spaces import Pseudoinverse

    sheet = worksheet(options)
    goal = Pseudoinverse(
        sheet.introduce(_numbers(matrix, "pinv", square=False, limit="elimination"), "A", unless="FGM")
    )
    return Posed(goal, pseudoinverse.pinv(sheet, goal))


@problem(
    '"-1 -2; -1 0; 0 0; 2 1; 0 1" -k 1',
    '"9 18; 9 20; 10 20; 12 21; 10 21" -k 2 --ddof 0 --standardize',
    '"1 2 0; 2 1 1; 3 5 2; 4 3 7; 5 4 5" -k 2',
    '"5 2; 2 2" --covariance',
    '"1.2 0.9; 2.4 2.1; 3.1 3.8; 4.5 4.2" -k 1',
)
def pca(
    data: DataInput,
    *,
    k: int | None = None,
    ddof: Literal[0, 1] = 1,
    standardize: bool = False,
    covariance: bool = False,
    exact: bool = False,
    **options: Unpack[Options],
) -> "Posed":
    """Principal components of data with a sample in each row; all of them unless ``k`` is given.

    The answer has ``mean``, ``covariance``, ``variances``, ``W`` and ``scores``. With ``covariance``, the input is the
    covariance matrix, and there is no mean and no score.
    """
    if covariance:
        return _of_covariance(data, k, ddof, standardize, exact, options)
    from stepsolve.exact.written import places_to_write
    from stepsolve.inputs.data import read_data
    from stepsolve.methods.spectral import pca
    from stepsolve.model.terms import Table
    from stepsolve.questions import spectral as asked
    from stepsolve.questions.goal import Posed

    sheet, table = worksheet(options), read_data(data)
    within("spectral", width := len(table.rows[0]))
    if len(table.rows) < 2:
        raise InputError("pca.one-sample")
    k = _components(k, width)
    denominators = {entry.denominator for row in table.rows for entry in row}
    sheet.in_decimals = not exact and bool(places_to_write(Fraction(1, math.lcm(*denominators))))
    shown = Table(table.rows) if len(table.rows) > pca.LONGEST_SHOWN else sheet.matrix(table.rows)
    goal = asked.PrincipalComponents(pca.X, shown, k, ddof, standardize, table.names or (), table.notes)
    return Posed(goal, pca.pca(sheet, goal, table))


def _components(k: int | None, width: int) -> int:
    if k is not None and not 1 <= k <= width:
        raise InputError("pca.components", k=k, width=width)
    return k or width


def _of_covariance(matrix: Any, k: int | None, ddof: int, standardize: bool, exact: bool, options: Options) -> "Posed":
    from stepsolve.inputs.matrices import read_symmetric
    from stepsolve.methods.spectral import pca
    from stepsolve.questions.goal import Posed
    from stepsolve.questions.projections import PrincipalAxes

    if ddof != 1:
        raise InputError("pca.covariance-ddof")
    sheet, given = worksheet(options), read_symmetric(matrix, "pca --covariance")
    goal = PrincipalAxes(
        sheet.introduce(given, pca.COVARIANCE.name, unless="DRW"), _components(k, len(given.rows)), standardize
    )
    sheet.in_decimals &= not exact
    return Posed(goal, pca.of_covariance(sheet, goal))
