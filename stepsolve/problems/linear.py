"""Determinants, inverses, elimination, systems and norms."""

from collections.abc import Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Literal, Unpack

from stepsolve.limits import within
from stepsolve.messages.errors import InputError, NoAnswer
from stepsolve.problems.declaration import (
    MatrixInput,
    Options,
    TextInput,
    problem,
    worksheet,
)

if TYPE_CHECKING:
    from stepsolve.methods.worksheet import Worksheet
    from stepsolve.questions import linear as asked
    from stepsolve.questions.goal import Posed
    from stepsolve.questions.systems import LinearSystem

_VECTOR_NORMS: "dict[str, asked.Order]" = {"l0": Fraction(0), "l1": Fraction(1), "l2": Fraction(2), "inf": "inf"}
_MATRIX_NORMS: "dict[str, asked.Order]" = {"l1": Fraction(1), "l2": Fraction(2), "inf": "inf", "fro": "fro"}


@problem(
    '"1 2 3; 2 2 1; 3 4 3"',
    '"2 -1 0 3; 1 4 2 0; 0 5 -2 1; 3 0 1 2" --method elimination',
    '"2 -1 0 3; 1 4 2 0; 0 5 -2 1; 3 0 1 2" --method cofactor',
    '"1 2 3; 2 -2 1; 3 4 3" --method sarrus',
    '"3 1 -1 2; -5 1 3 -4; 2 0 1 -1; 1 -5 3 -3"',
    '"1 2 0 0; 3 4 0 0; 5 6 2 1; 7 8 3 5"',
    '"5 2 6 4; 1 1 0 0; 6 0 3 0; 4 0 0 2"',
    '"1 1 1; a b c; a^2 b^2 c^2"',
    '"x 1 1 1; 1 x 1 1; 1 1 x 1; 1 1 1 x"',
    '"x a ... a; a x ... a; ...; a a ... x"',
    '"1+a_1 1 ... 1; 1 1+a_2 ... 1; ...; 1 1 ... 1+a_n"',
    '"5 3 0 ... 0; 2 5 3 ... 0; ...; 0 ... 2 5 3; 0 ... 0 2 5"',
    '"D_10 = 2 0 ... 0 2; -1 2 ... 0 2; ...; 0 0 ... 2 2; 0 0 ... -1 2"',
    '"1 1 ... 1; x_1 x_2 ... x_n; ...; x_1^(n-1) x_2^(n-1) ... x_n^(n-1)"',
    r'"D_{2n}=\begin{vmatrix}a&&&&&b\\&\ddots&&&\iddots\\&&a&b\\&&c&d\\&\iddots&&&\ddots\\c&&&&&d\end{vmatrix}"',
)
def det(
    matrix: MatrixInput,
    *,
    method: Literal["cofactor", "elimination", "sarrus"] | None = None,
    **options: Unpack[Options],
) -> "Posed":
    """The determinant of a square matrix, factored if it has symbols. The answer has ``det``.

    For a matrix written with ellipses, ``det`` is a formula that holds from the count ``least`` on, wherever nothing
    in ``nonzero`` is zero.
    """
    from stepsolve.inputs.matrices import read_square
    from stepsolve.inputs.patterns import has_ellipses, read_with_ellipses
    from stepsolve.methods.linear import determinant
    from stepsolve.questions import linear as asked
    from stepsolve.questions.goal import Posed

    sheet = worksheet(options)
    if has_ellipses(matrix):
        from stepsolve.methods.patterns.determinant import of_any_order

        typed = read_with_ellipses(matrix)
        if posed := None if method or typed.is_small else of_any_order(sheet, typed):
            return posed
        if not (matrix := typed.in_full()):
            raise InputError("pattern.method") if method else NoAnswer("pattern.no-method")
    goal = asked.Determinant(sheet.introduce(read_square(matrix), "A"))
    return Posed(goal, determinant.det(sheet, goal, method))


@problem('"1 2 3; 2 2 1; 3 4 3"', '"a b; c d"')
def adjugate(matrix: MatrixInput, **options: Unpack[Options]) -> "Posed":
    """The adjugate of a square matrix, from its cofactors. The answer has ``adjugate``."""
    from stepsolve.inputs.matrices import read_square
    from stepsolve.methods.linear import adjugate
    from stepsolve.questions import linear as asked
    from stepsolve.questions.goal import Posed

    sheet = worksheet(options)
    goal = asked.Adjugate(sheet.introduce(read_square(matrix), "A"))
    return Posed(goal, adjugate.adjugate(sheet, goal))


@problem(
    '"1 2 3; 2 2 1; 3 4 3" --method adjugate',
    '"1 2 3; 2 2 1; 3 4 3" --method gauss-jordan',
    '"1 2 3; 4 5 6; 7 8 9"',
    '"2 1 0 0; 5 3 0 0; 1 0 1 2; 0 1 1 3"',
    '"1 I; -I 2"',
    '"a 1; 1 a"',
)
def inverse(
    matrix: MatrixInput, *, method: Literal["adjugate", "gauss-jordan"] | None = None, **options: Unpack[Options]
) -> "Posed":
    """The inverse of a square matrix, or why there is none. The answer has ``invertible`` and ``inverse``."""
    from stepsolve.inputs.matrices import read_square
    from stepsolve.methods.linear import inverse
    from stepsolve.questions import linear as asked
    from stepsolve.questions.goal import Posed

    sheet = worksheet(options)
    goal = asked.Inverse(sheet.introduce(read_square(matrix), "A"))
    return Posed(goal, inverse.inverse(sheet, goal, method))


@problem('"2 -1 3 1; 4 -2 5 4; 2 -1 4 -1"', '"1 t 2; t 4 4"')
def rref(matrix: MatrixInput, **options: Unpack[Options]) -> "Posed":
    """The reduced row echelon form. The answer has ``rref`` and ``rank``."""
    from stepsolve.inputs.matrices import read_matrix
    from stepsolve.methods.linear import echelon
    from stepsolve.questions import linear as asked
    from stepsolve.questions.goal import Posed

    sheet = worksheet(options)
    goal = asked.ReducedForm(sheet.introduce(read_matrix(matrix), "A"))
    return Posed(goal, echelon.rref(sheet, goal))


@problem('"3 2 0 5; 3 -2 3 6; 2 0 1 5"', '"0.1 0.2 0.3; 0.4 0.5 0.6; 0.7 0.8 0.9"', '"1 1 a; 1 a 1; a 1 1"')
def rank(matrix: MatrixInput, **options: Unpack[Options]) -> "Posed":
    """The rank, from an echelon form. The answer has ``rank``."""
    from stepsolve.inputs.matrices import read_matrix
    from stepsolve.methods.linear import echelon
    from stepsolve.questions import linear as asked
    from stepsolve.questions.goal import Posed

    sheet = worksheet(options)
    goal = asked.RankOf(sheet.introduce(read_matrix(matrix), "A"))
    return Posed(goal, echelon.rank(sheet, goal))


@problem(
    '"1 2 -1 3; 2 4 1 0; 3 6 0 3" "4 5 9"',
    '"2 1; 1 3" "3 5" --method cramer',
    '"2 1; 1 3" "3 5" --method inverse',
    '"2x+y-z=8" "-3x-y+2z=-11" "-2x+y+2z=-3"',
    '"1 2; 2 4" "1 3"',
    '"1 2 3; 2 4 7"',
    '"a 1 1; 1 a 1; 1 1 a" "1 a a^2"',
    '"1 1 1; 1 2 a; 1 3 3; 2 4 4" "0 1 b b"',
)
def solve(
    *system: MatrixInput,
    method: Literal["elimination", "cramer", "inverse"] | None = None,
    vars: TextInput = None,
    **options: Unpack[Options],
) -> "Posed":
    """Solve Ax = b given A and b, Ax = 0 given A alone, or a list of linear equations.

    ``vars`` names the unknowns of equations. The answer has ``status``, ``particular``, ``basis`` and ``variables``.
    """
    from stepsolve.inputs.formulas import are_equations
    from stepsolve.methods.linear import solve
    from stepsolve.questions.goal import Posed

    sheet = worksheet(options)
    if system and are_equations(system):
        goal = _equations(sheet, system, vars)
    elif len(system) in (1, 2) and not vars:
        goal = _matrix_system(sheet, system)
    else:
        raise InputError("solve.inputs")
    return Posed(goal, solve.solve(sheet, goal, method))


def _equations(sheet: "Worksheet", typed: Sequence[Any], named: Any) -> "LinearSystem":
    from stepsolve.inputs.formulas import read_relations, read_unknowns
    from stepsolve.questions.systems import LinearSystem

    equations = tuple(read_relations(typed))
    sides = [side for equation in equations for side in equation.terms]
    if not (unknowns := tuple(read_unknowns(named, sides))):
        raise InputError("solve.no-unknowns")
    within("elimination", max(len(equations), len(unknowns)))
    sheet.reserve(*unknowns, *sides)
    return LinearSystem(equations, unknowns)


def _matrix_system(sheet: "Worksheet", typed: Sequence[Any]) -> "LinearSystem":
    from stepsolve.inputs.matrices import read_system
    from stepsolve.model.build import sym
    from stepsolve.questions.systems import LinearSystem, MatrixForm

    matrix, right = read_system(*typed)
    if right and right.shape[0] != matrix.shape[0]:
        raise InputError("solve.lengths", rows=matrix.shape[0], length=right.shape[0])
    sheet.reserve(matrix.term, *([right.term] if right else []))
    target = sheet.introduce(right, "b", "β", "d") if right and any(right.entries) else None
    unknown = sheet.fresh("x", "y", "u")
    unknowns = tuple(sym(unknown.name, j + 1) for j in range(matrix.shape[1]))
    return LinearSystem(MatrixForm(sheet.introduce(matrix, "A"), unknown, target), unknowns)


@problem('"1 -2 3"', '"1 2 3" --ord 3', '"1 2; 3 4" --ord fro', '"1 -2; 3 4" --ord 1')
def norm(matrix: MatrixInput, *, ord: TextInput = None, **options: Unpack[Options]) -> "Posed":
    """A norm of a vector or matrix: ``ord`` is 0, a number from 1 up, "inf" or "fro". The answer has ``norm``.

    Without ``ord`` the answer has ``l1``, ``l2``, ``inf``, and ``l0`` for a vector or ``fro`` for a matrix.
    """
    from stepsolve.inputs.matrices import read_matrix, without_symbols
    from stepsolve.methods.linear import norms
    from stepsolve.questions import linear as asked
    from stepsolve.questions.goal import Posed

    given = without_symbols(read_matrix(matrix, "vector"), "norm")
    within("vector", len(given.entries))
    sheet, is_vector = worksheet(options), min(given.shape) == 1
    operand = sheet.introduce(given.transposed if given.shape[0] == 1 else given, "x" if is_vector else "A")
    usual = _VECTOR_NORMS if is_vector else _MATRIX_NORMS
    goal = asked.Norms(operand, usual if ord is None else {"norm": _order(str(ord).strip())})
    return Posed(goal, norms.norm(sheet, goal))


def _order(text: str) -> Fraction | str:
    words = {"inf": "inf", "∞": "inf", "oo": "inf", "infinity": "inf", "fro": "fro", "f": "fro"}
    try:
        order = words.get(text.lower()) or Fraction(text[:20].replace("e", "?").replace("E", "?"))
    except (ValueError, ZeroDivisionError):
        order = Fraction(-1)
    if isinstance(order, Fraction) and order < 1 and order != 0:
        raise InputError("norm.order", order=text)
    return order
