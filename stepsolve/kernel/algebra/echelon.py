"""The reduced form of a matrix with symbols, helped by the row operations that were checked on the way."""

from collections.abc import Mapping
from contextlib import suppress

from stepsolve.exact.calculus import substitute
from stepsolve.exact.numbers import Generator, Scalar, symbols
from stepsolve.kernel.algebra import matrices
from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.kernel.algebra.signs import Known
from stepsolve.messages.errors import Undefined

Reached = Mapping[Mat, Mat]


def remembering(reached: Reached, before: Mat, after: Mat) -> Reached:
    """Row operations lead from one matrix with symbols to another, and so do their left parts."""
    if before.is_rational or not symbols(*before):
        return reached
    longer = dict(reached)
    for width in range(1, before.shape[1] + 1):
        start, end = (Mat(tuple(row[:width] for row in matrix.rows)) for matrix in (before, after))
        if start != end:
            longer[start] = end
            longer.pop(end, None)
    return longer


def trail(matrix: Mat, reached: Reached) -> list[Mat]:
    """The matrix, and those to which checked row operations have taken it."""
    stages = [matrix]
    while (after := reached.get(stages[-1])) and after not in stages:
        stages.append(after)
    return stages


def specialised(reached: Reached, values: dict[Generator, Scalar]) -> Reached:
    """Row operations that were valid in general stay valid when a parameter gets a value."""
    longer = dict(reached)
    for start in reached:
        with suppress(Undefined):
            ends = start, trail(start, reached)[-1]
            before, after = (matrix.map(lambda entry: substitute(entry, values)) for matrix in ends)
            longer[before] = after
    return longer


def reduced(matrix: Mat, known: Known, reached: Reached) -> tuple[Mat, list[int]]:
    """The reduced form and pivot columns that the matrix has for every value that the facts allow."""
    if not symbols(*matrix):
        return matrices.reduce(matrix)
    matrix = trail(matrix, reached)[-1]
    size, width = matrix.shape
    square = matrix.part(range(size), range(min(size, width)))
    if size <= width and known.is_nonzero(matrices.determinant(square)):
        return matrices.inverse(square) @ matrix, list(range(size))
    return matrices.reduce(matrix, known.is_nonzero)
