"""Angles, kinds of matrix, spans, LU and quadratic forms."""

from typing import TYPE_CHECKING, Literal, Unpack

from stepsolve.messages.errors import InputError
from stepsolve.problems.declaration import (
    FormulaInput,
    MatrixInput,
    Options,
    TextInput,
    VectorInput,
    problem,
    worksheet,
)

if TYPE_CHECKING:
    from stepsolve.model.steps import Work


@problem('"1 0" "1 1"', '"1 2 2" "3 -1 2"')
def angle(x: VectorInput, y: VectorInput, **options: Unpack[Options]) -> "Work":
    """The inner product and angle of two real vectors. The answer has ``dot``, ``cos`` and ``angle`` (radians)."""
    from stepsolve.inputs.matrices import read_vector, without_symbols
    from stepsolve.methods.spaces import angle

    return angle.angle(worksheet(options), *(without_symbols(read_vector(each), "angle") for each in (x, y)))


@problem('"3/5 -4/5; 4/5 3/5"', '"1 2; 0 3"')
def classify(matrix: MatrixInput, **options: Unpack[Options]) -> "Work":
    """Kinds of matrix. The answer has ``diagonal``, ``upper``, ``lower``, ``symmetric`` and ``orthogonal``."""
    from stepsolve.inputs.matrices import read_matrix, without_symbols
    from stepsolve.methods.spaces import classify

    return classify.classify(worksheet(options), without_symbols(read_matrix(matrix), "classify"))


@problem('"1 2 3" "2 4 6" "0 1 1" --target "1 3 4"', '"1 0 1" "0 1 1" --target "2 3 4"', '"1 1 1" "1 2 3" "1 3 t"')
def span(*vectors: VectorInput, target: VectorInput = None, **options: Unpack[Options]) -> "Work":
    """Independence, a maximal independent set, and the other vectors and ``target`` in terms of it.

    The answer has ``independent``, ``rank``, ``basis``, its ``indices`` (from 1) and the target's ``coefficients``.
    """
    from stepsolve.inputs.matrices import read_vector
    from stepsolve.limits import within
    from stepsolve.methods.spaces import span

    if not vectors:
        raise InputError("input.empty")
    within("elimination", len(vectors))
    goal = None if target is None else read_vector(target, "elimination")
    return span.span(worksheet(options), [read_vector(each, "elimination") for each in vectors], goal)


@problem('"2 1 1; 4 -6 0; -2 7 2"', '"0 2 1; 1 1 0; 2 1 3"')
def lu(matrix: MatrixInput, **options: Unpack[Options]) -> "Work":
    """PA = LU. The answer has ``P``, ``L`` and ``U``."""
    from stepsolve.inputs.matrices import read_matrix, without_symbols
    from stepsolve.methods.spaces import lu

    return lu.lu(worksheet(options), without_symbols(read_matrix(matrix), "lu"))


@problem('"x^2+2y^2+5z^2+2x*y+2x*z+6y*z"', '"2x*y+2x*z-6y*z" --method squares', '"x1^2+4x1x2+x2^2" --method orthogonal')
def quadratic(
    form: FormulaInput,
    *,
    method: Literal["squares", "orthogonal"] = "squares",
    vars: TextInput = None,
    **options: Unpack[Options],
) -> "Work":
    """The standard form of a quadratic form.

    The answer has ``A``, ``C`` and ``D`` with CᵀAC = D, the counts ``rank``, ``positive`` and ``negative``, and
    ``variables``.
    """
    from stepsolve.inputs.formulas import declared_unknowns, read_expression, read_unknowns
    from stepsolve.methods.spaces import quadratic

    term = read_expression(form)
    return quadratic.quadratic(worksheet(options), term, read_unknowns(vars or declared_unknowns(form), [term]), method)
