"""Row and column operations."""

from collections.abc import Iterable
from itertools import repeat

from stepsolve.exact.numbers import Scalar, plus_multiple, symbols, total
from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.kernel.algebra.signs import Known
from stepsolve.kernel.evaluation.evaluator import Evaluator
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
            factors = [factor for factor, _ in parts]
            if symbols(*factors) and not _is_reversible(own, factors, evaluator.known):
                raise Undecided("kernel.factor-may-vanish")
            line = lines[operation.target] if own == 1 else tuple(own * each for each in lines[operation.target])
            for factor, index in parts:
                if index != operation.target:
                    line = tuple(map(plus_multiple, line, repeat(factor), lines[index]))
            lines[operation.target] = line
        matrix = Mat(tuple(lines)) if operation.axis == "row" else Mat(tuple(lines)).T
    return matrix


def _is_reversible(own: Scalar, factors: list[Scalar], known: Known) -> bool:
    return known.is_nonzero(own) and all(map(known.is_defined, factors))


def _need_lines(count: int, *indices: int) -> None:
    if max(indices) >= count:
        raise Undefined("kernel.no-such-line", number=max(indices) + 1)
