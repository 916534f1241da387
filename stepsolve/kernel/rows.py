"""Row and column operations, and the rank that they show."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import repeat

from stepsolve.exact.calculus import substitute
from stepsolve.exact.numbers import Generator, Scalar, plus_multiple, symbols, total
from stepsolve.kernel import matrices
from stepsolve.kernel.evaluate import Evaluator
from stepsolve.kernel.matrices import Mat
from stepsolve.kernel.scope import Scope
from stepsolve.kernel.signs import is_defined, is_nonzero
from stepsolve.limits import spend
from stepsolve.messages.errors import Undecided, Undefined
from stepsolve.model.claims import Operation, Swap


def performed(matrix: Mat, operations: Iterable[Operation], evaluator: Evaluator) -> Mat:
    """The matrix after the operations, each of which must be reversible wherever the assumptions hold."""
    for operation in operations:
        lines = list((matrix if operation.axis == "row" else matrix.T).rows)
        spend(len(lines[0]))
        if isinstance(operation, Swap):
            _need_lines(len(lines), operation.first, operation.second)
            lines[operation.first], lines[operation.second] = lines[operation.second], lines[operation.first]
        else:
            _need_lines(len(lines), operation.target, *(index for _, index in operation.parts))
            parts = [(evaluator.scalar(factor), index) for factor, index in operation.parts]
            own = total(factor for factor, index in parts if index == operation.target)
            if not own:
                raise Undefined("kernel.irreversible")
            if not is_nonzero(own, evaluator.scope) or not all(is_defined(f, evaluator.scope) for f, _ in parts):
                raise Undecided("kernel.factor-may-vanish")
            line = lines[operation.target] if own == 1 else tuple(own * each for each in lines[operation.target])
            for factor, index in parts:
                if index != operation.target:
                    line = tuple(map(plus_multiple, line, repeat(factor), lines[index]))
            lines[operation.target] = line
        matrix = Mat(tuple(lines)) if operation.axis == "row" else Mat(tuple(lines)).T
    return matrix


def _need_lines(count: int, *indices: int) -> None:
    if max(indices) >= count:
        raise Undefined("kernel.no-such-line", number=max(indices) + 1)


def remember(scope: Scope, before: Mat, after: Mat) -> None:
    """Note that row operations lead from one matrix with symbols to another, and so do their left parts."""
    if not before.is_rational and symbols(*before):
        for width in range(1, before.shape[1] + 1):
            a, b = (Mat(tuple(row[:width] for row in each.rows)) for each in (before, after))
            if a != b:
                scope.reached[a] = b
                scope.reached.pop(b, None)


def trail(matrix: Mat, scope: Scope) -> list[Mat]:
    """The matrix, and those to which checked row operations have taken it."""
    found = [matrix]
    while (after := scope.reached.get(found[-1])) and after not in found:
        found.append(after)
    return found


def specialise(scope: Scope, values: dict[Generator, Scalar]) -> None:
    """Row operations that were valid in general stay valid when a parameter gets a value."""
    ends = {before: trail(before, scope)[-1] for before in scope.reached}
    for pair in ends.items():
        with suppress(Undefined):
            before, after = (each.map(lambda entry: substitute(entry, values)) for each in pair)
            scope.reached[before] = after


def reduced(matrix: Mat, scope: Scope) -> tuple[Mat, list[int]]:
    """The reduced form and pivot columns that the matrix has for every value that the assumptions allow."""
    if not symbols(*matrix):
        return matrices.reduce(matrix)
    matrix = trail(matrix, scope)[-1]
    size, width = matrix.shape
    square = matrix.part(range(size), range(min(size, width)))
    if size <= width and is_nonzero(matrices.determinant(square), scope):
        return matrices.inverse(square) @ matrix, list(range(size))
    return matrices.reduce(matrix, lambda entry: is_nonzero(entry, scope))


def rank(matrix: Mat, scope: Scope) -> int:
    return len(reduced(matrix, scope)[1])
