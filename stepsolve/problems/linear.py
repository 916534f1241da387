"""Determinants, inverses, elimination, systems and norms."""

from fractions import Fraction
from typing import TYPE_CHECKING, Literal, Unpack

from stepsolve.messages.errors import InputError
from stepsolve.problems.declaration import (
    MatrixInput,
    Options,
    TextInput,
    problem,
    worksheet,
)

if TYPE_CHECKING:
    from stepsolve.model.steps import Work


@problem(
    '"1 2 3; 2 2 1; 3 4 3"',
    '"2 -1 0 3; 1 4 2 0; 0 5 -2 1; 3 0 1 2" --method elimination',
    '"2 -1 0 3; 1 4 2 0; 0 5 -2 1; 3 0 1 2" --method cofactor',
    '"1 2 3; 2 -2 1; 3 4 3" --method sarrus',
    '"1 1 1; a b c; a^2 b^2 c^2"',
    '"x 1 1 1; 1 x 1 1; 1 1 x 1; 1 1 1 x"',
)
def det(
    matrix: MatrixInput,
    *,
    method: Literal["cofactor", "elimination", "sarrus"] | None = None,
    **options: Unpack[Options],
) -> "Work":
    """The determinant of a square matrix, factored if it has symbols. The answer has ``det``."""
    from stepsolve.inputs.matrices import read_square
    from stepsolve.methods.linear import determinant

    return determinant.det(worksheet(options), read_square(matrix), method)


@problem('"1 2 3; 2 2 1; 3 4 3"', '"a b; c d"')
def adjugate(matrix: MatrixInput, **options: Unpack[Options]) -> "Work":
    """The adjugate of a square matrix, from its cofactors. The answer has ``adjugate``."""
    from stepsolve.inputs.matrices import read_square
    from stepsolve.methods.linear import adjugate

    return adjugate.adjugate(worksheet(options), read_square(matrix))


@problem(
    '"1 2 3; 2 2 1; 3 4 3" --method adjugate',
    '"1 2 3; 2 2 1; 3 4 3" --method gauss-jordan',
    '"1 2 3; 4 5 6; 7 8 9"',
    '"1 I; -I 2"',
    '"a 1; 1 a"',
)
def inverse(
    matrix: MatrixInput, *, method: Literal["adjugate", "gauss-jordan"] | None = None, **options: Unpack[Options]
) -> "Work":
    """The inverse of a square matrix, or why there is none. The answer has ``invertible`` and ``inverse``."""
    from stepsolve.inputs.matrices import read_square
    from stepsolve.methods.linear import inverse

    return inverse.inverse(worksheet(options), read_square(matrix), method)


@problem('"2 -1 3 1; 4 -2 5 4; 2 -1 4 -1"', '"1 t 2; t 4 4"')
def rref(matrix: MatrixInput, **options: Unpack[Options]) -> "Work":
    """The reduced row echelon form. The answer has ``rref`` and ``rank``."""
    from stepsolve.inputs.matrices import read_matrix
    from stepsolve.methods.linear import echelon

    return echelon.rref(worksheet(options), read_matrix(matrix))


@problem('"3 2 0 5; 3 -2 3 6; 2 0 1 5"', '"0.1 0.2 0.3; 0.4 0.5 0.6; 0.7 0.8 0.9"', '"1 1 a; 1 a 1; a 1 1"')
def rank(matrix: MatrixInput, **options: Unpack[Options]) -> "Work":
    """The rank, from an echelon form. The answer has ``rank``."""
    from stepsolve.inputs.matrices import read_matrix
    from stepsolve.methods.linear import echelon

    return echelon.rank(worksheet(options), read_matrix(matrix))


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
) -> "Work":
    """Solve Ax = b given A and b, Ax = 0 given A alone, or a list of linear equations.

    ``vars`` names the unknowns of equations. The answer has ``status``, ``particular``, ``basis`` and ``variables``.
    """
    from stepsolve.inputs.formulas import are_equations, read_relations, read_unknowns
    from stepsolve.inputs.matrices import read_system
    from stepsolve.methods.linear import solve

    if system and are_equations(system):
        equations = read_relations(system)
        unknowns = read_unknowns(vars, (term for each in equations for term in each.terms))
        return solve.solve_equations(worksheet(options), equations, unknowns, method)
    if len(system) not in (1, 2) or vars:
        raise InputError("solve.inputs")
    return solve.solve_matrices(worksheet(options), *read_system(*system), method=method)


@problem('"1 -2 3"', '"1 2 3" --ord 3', '"1 2; 3 4" --ord fro', '"1 -2; 3 4" --ord 1')
def norm(matrix: MatrixInput, *, ord: TextInput = None, **options: Unpack[Options]) -> "Work":
    """A norm of a vector or matrix: ``ord`` is 0, a number from 1 up, "inf" or "fro". The answer has ``norm``.

    Without ``ord`` the answer has ``l1``, ``l2``, ``inf``, and ``l0`` for a vector or ``fro`` for a matrix.
    """
    from stepsolve.inputs.matrices import read_matrix, without_symbols
    from stepsolve.limits import within
    from stepsolve.methods.linear import norms

    given = without_symbols(read_matrix(matrix, "vector"), "norm")
    within("vector", len(given.entries))
    return norms.norm(worksheet(options), given, None if ord is None else _order(str(ord).strip()))


def _order(text: str) -> Fraction | str:
    words = {"inf": "inf", "∞": "inf", "oo": "inf", "infinity": "inf", "fro": "fro", "f": "fro"}
    try:
        order = words.get(text.lower()) or Fraction(text[:20].replace("e", "?").replace("E", "?"))
    except (ValueError, ZeroDivisionError):
        order = Fraction(-1)
    if isinstance(order, Fraction) and order < 1 and order != 0:
        raise InputError("norm.order", order=text)
    return order
