"""Angles, kinds of matrix, spans and projections, LU, Cholesky and quadratic forms."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal, Unpack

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
    from stepsolve.methods.worksheet import Worksheet
    from stepsolve.questions.goal import Input, Posed


@problem('"1 0" "1 1"', '"1 2 2" "3 -1 2"')
def angle(x: VectorInput, y: VectorInput, **options: Unpack[Options]) -> "Posed":
    """The inner product and angle of two real vectors. The answer has ``dot``, ``cos`` and ``angle`` (radians)."""
    from stepsolve.inputs.matrices import read_vector, without_symbols
    from stepsolve.methods.spaces import angle
    from stepsolve.questions import spaces as asked
    from stepsolve.questions.goal import Posed

    sheet, (first, second) = worksheet(options), (without_symbols(read_vector(typed), "angle") for typed in (x, y))
    goal = asked.Angle(sheet.introduce(first, "x"), sheet.introduce(second, "y"))
    return Posed(goal, angle.angle(sheet, goal))


@problem('"3/5 -4/5; 4/5 3/5"', '"1 2; 0 3"')
def classify(matrix: MatrixInput, **options: Unpack[Options]) -> "Posed":
    """Kinds of matrix. The answer has ``diagonal``, ``upper``, ``lower``, ``symmetric`` and ``orthogonal``."""
    from stepsolve.inputs.matrices import read_matrix, without_symbols
    from stepsolve.methods.spaces import classify
    from stepsolve.questions import spaces as asked
    from stepsolve.questions.goal import Posed

    sheet = worksheet(options)
    goal = asked.Classification(sheet.introduce(without_symbols(read_matrix(matrix), "classify"), "A"))
    return Posed(goal, classify.classify(sheet, goal))


@problem('"1 2 3" "2 4 6" "0 1 1" --target "1 3 4"', '"1 0 1" "0 1 1" --target "2 3 4"', '"1 1 1" "1 2 3" "1 3 t"')
def span(*vectors: VectorInput, target: VectorInput = None, **options: Unpack[Options]) -> "Posed":
    """Independence, a maximal independent set, and the other vectors and ``target`` in terms of it.

    The answer has ``independent``, ``rank``, ``basis``, its ``indices`` (from 1) and the target's ``coefficients``.
    """
    from stepsolve.methods.spaces import span
    from stepsolve.questions.goal import Posed
    from stepsolve.questions.systems import Span

    sheet = worksheet(options)
    goal = Span(*_introduced(sheet, vectors, target, "αβ" if sheet.lang == "zh" else "vb"))
    return Posed(goal, span.span(sheet, goal))


def _introduced(
    sheet: "Worksheet", vectors: Sequence[Any], target: Any, letters: str, numbers_for: str = ""
) -> "tuple[tuple[Input, ...], Input | None]":
    """The vectors under the first letter, and any target under the second. A problem may take only numbers."""
    from stepsolve.inputs.matrices import without_symbols
    from stepsolve.inputs.posed.vectors import read_vectors
    from stepsolve.limits import within

    if not vectors:
        raise InputError("input.empty")
    within(limit := "spectral" if numbers_for else "elimination", len(vectors))
    given, reach = read_vectors(vectors, limit), [] if target is None else read_vectors([target], limit)
    for vector in (*given, *reach):
        if vector.shape != given[0].shape:
            raise InputError("spaces.lengths", first=given[0].shape[0], other=vector.shape[0])
        sheet.reserve((without_symbols(vector, numbers_for) if numbers_for else vector).term)
    named = tuple(sheet.introduce(vector, letters[0], "u", index=k) for k, vector in enumerate(given, 1))
    return named, sheet.introduce(reach[0], letters[1], "w") if reach else None


@problem('"1 1 0" "1 0 1" "0 1 1"', '"1 2 2" "2 4 4" "1 0 1"')
def orthogonalize(*vectors: VectorInput, **options: Unpack[Options]) -> "Posed":
    """Gram-Schmidt. The answer has ``orthogonal`` and ``orthonormal``, without the vectors that add no direction."""
    from stepsolve.methods.spectral.gram_schmidt import gram_schmidt
    from stepsolve.questions.goal import Posed
    from stepsolve.questions.projections import GramSchmidt

    sheet = worksheet(options)
    goal = GramSchmidt(_introduced(sheet, vectors, None, "α" if sheet.lang == "zh" else "v", "orthogonalize")[0])
    return Posed(goal, gram_schmidt(sheet, goal))


@problem('"1 1 1" "0 1 2" --target "6 0 0"', '"1 2 2" --target "1 1 1"', '"1 1 0" "1 -1 1" --target "1 2 3"')
def project(*vectors: VectorInput, target: VectorInput, **options: Unpack[Options]) -> "Posed":
    """The orthogonal projection of ``target`` onto the span of the vectors.

    The answer has ``projection``, ``residual``, ``distance`` and the projection matrix ``P``.
    """
    from stepsolve.methods.spectral import gram_schmidt
    from stepsolve.questions.goal import Posed
    from stepsolve.questions.projections import OntoSpan

    sheet = worksheet(options)
    named, reach = _introduced(sheet, vectors, target, "αb" if sheet.lang == "zh" else "vb", "project")
    if not reach or not any(entry for vector in named for entry in vector.entries):
        raise InputError("project.zero-span" if reach else "input.empty")
    goal = OntoSpan(named, reach)
    return Posed(goal, gram_schmidt.project(sheet, goal))


@problem('"4 2 -2; 2 10 2; -2 2 6"', '"2 1; 1 2"', '"1 2; 2 1"')
def cholesky(matrix: MatrixInput, **options: Unpack[Options]) -> "Posed":
    """A = LLᵀ for a real symmetric matrix. The answer has ``definite`` and, if that is true, ``L``."""
    from stepsolve.inputs.matrices import read_symmetric
    from stepsolve.methods.spaces import cholesky
    from stepsolve.questions.goal import Posed
    from stepsolve.questions.projections import Cholesky

    sheet = worksheet(options)
    goal = Cholesky(sheet.introduce(read_symmetric(matrix, "cholesky"), "A", unless="L"))
    return Posed(goal, cholesky.cholesky(sheet, goal))


@problem('"2 1 1; 4 -6 0; -2 7 2"', '"0 2 1; 1 1 0; 2 1 3"')
def lu(matrix: MatrixInput, **options: Unpack[Options]) -> "Posed":
    """PA = LU. The answer has ``P``, ``L`` and ``U``."""
    from stepsolve.inputs.matrices import read_matrix, without_symbols
    from stepsolve.methods.spaces import lu
    from stepsolve.questions import spaces as asked
    from stepsolve.questions.goal import Posed

    sheet = worksheet(options)
    goal = asked.LU(sheet.introduce(without_symbols(read_matrix(matrix), "lu"), "A", unless="PLU"))
    return Posed(goal, lu.lu(sheet, goal))


@problem(
    '"x^2+2y^2+5z^2+2x*y+2x*z+6y*z"',
    '"2x*y+2x*z-6y*z" --method squares',
    '"x1^2+4x1x2+x2^2" --method orthogonal',
    '"1 2 0; 2 1 0; 0 0 1"',
    '"(x1-x2+x3)^2+(x2+x3)^2+(x1+a*x3)^2"',
    '"a*x1^2+a*x2^2+2x1x2" --method orthogonal',
)
def quadratic(
    form: FormulaInput,
    *,
    method: Literal["squares", "orthogonal"] = "squares",
    vars: TextInput = None,
    **options: Unpack[Options],
) -> "Posed":
    """The standard form and the normal form of a quadratic form, which may be given by its symmetric matrix.

    The answer has ``A``, ``C`` and ``D`` with CᵀAC = D, the counts ``rank``, ``positive`` and ``negative``, and
    ``variables``; or ``cases``, if they depend on a parameter.
    """
    from stepsolve.inputs.forms import read_quadratic
    from stepsolve.methods.spaces import quadratic
    from stepsolve.questions import spaces as asked
    from stepsolve.questions.goal import Posed

    sheet, (term, unknowns, given, by_matrix) = worksheet(options), read_quadratic(form, vars)
    sheet.reserve(term, *unknowns)
    matrix = sheet.introduce(given, "A") if by_matrix else None
    sheet.reserve(*([matrix.name] if matrix else []))
    sheet.inputs.append(term)
    goal = asked.QuadraticForm(sheet.claim("f"), term, tuple(unknowns), method == "orthogonal", matrix)
    return Posed(goal, quadratic.quadratic(sheet, goal, given.rows))
