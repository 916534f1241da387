"""A determinant with symbols: operations that make zeros or expose a factor, each followed by taking it out."""

import itertools
from collections.abc import Iterator

from stepsolve.exact.calculus import substitute
from stepsolve.exact.decide import evident_sign
from stepsolve.exact.factoring import common_factor, factorise
from stepsolve.exact.numbers import (
    ONE,
    Generator,
    Scalar,
    by_powers,
    coefficients,
    denominator,
    generators,
    symbols,
    total,
)
from stepsolve.methods.arithmetic import Matrix, is_whole
from stepsolve.methods.linear.cofactors import is_triangular, value_of
from stepsolve.methods.linear.reduction import AXES, Move, Reduction, Words
from stepsolve.methods.worksheet import Worksheet
from stepsolve.model.claims import Axis, Chain
from stepsolve.model.steps import say
from stepsolve.model.theorems.determinants import Line

Candidate = tuple[Words | Line, Axis, list[Move]]  # a Line is one that the moves clear


class Factoring(Reduction):
    def __init__(self, sheet: Worksheet, rows: Matrix, chain: Chain, eliminate: bool) -> None:
        super().__init__(sheet, rows, chain)
        self.eliminate = eliminate

    def run(self) -> None:
        for _ in range(8 * len(self.rows)):
            if len(self.rows) < 2 or is_triangular(self.rows) or not symbols(*itertools.chain(*self.rows)):
                return
            if self.lower_order() or any(self.take_out(axis, self._common_factors(axis)) for axis in AXES):
                continue
            if len(self.rows) == 2 or not (candidate := next(self._candidates(), None)):
                return
            self.operate(*candidate)

    def _common_factors(self, axis: Axis) -> dict[int, Scalar]:
        found = {}
        for k, line in enumerate(self.lines(axis)):
            live = [each for each in line if each != 0]
            if len(live) > 1 and all(map(symbols, live)) and symbols(factor := common_factor(live)):
                found[k] = _signed(factor, live[0])
        return found

    def _candidates(self) -> Iterator[Candidate]:
        yield from self._clearings(numbers_only=True)
        for axis in reversed(AXES):
            sums = {total(column) for column in zip(*self.lines(axis), strict=True)}
            if len(sums) == 1 and symbols(*sums):
                others: list[tuple[Scalar, int]] = [(ONE, k) for k in range(1, len(self.rows))]
                yield say(f"det.move-add-{axis}s"), axis, [(0, others)]
        yield from self._exposures()
        if self.eliminate:
            yield from self._clearings(numbers_only=False)

    def _clearings(self, numbers_only: bool) -> Iterator[Candidate]:
        """Use a number to make the rest of its row or column zero."""
        options = []
        for axis, crossing in (AXES, AXES[::-1]):
            for k, line in enumerate(self.lines(crossing)):
                for source, pivot in enumerate(line):
                    if pivot == 0 or symbols(pivot):
                        continue
                    moves = [(i, [(-each / pivot, source)]) for i, each in enumerate(line) if i != source and each != 0]
                    tidy = is_whole(parts[0][0] for _, parts in moves)
                    has_poles = symbols(*map(denominator, line))  # an operation must be defined for every value
                    if moves and not has_poles and (tidy or not numbers_only):
                        options.append(((not tidy, pivot not in (1, -1), len(moves)), (Line(crossing, k), axis, moves)))
        yield from (option for _, option in sorted(options, key=lambda each: each[0]))

    def _exposures(self) -> Iterator[Candidate]:
        """Where a factor of the determinant vanishes two lines may be proportional; subtracting shows it."""
        options, denominators = [], {denominator(entry) for row in self.rows for entry in row}
        for factor, _ in factorise(value_of(self.rows))[1]:
            if not (root := _solved(factor)) or not all(substitute(below, root) for below in denominators):
                continue
            for axis in AXES:
                lines = [[substitute(each, root) for each in line] for line in self.lines(axis)]
                for source, target in itertools.permutations(range(len(lines)), 2):
                    j = next((j for j, each in enumerate(lines[source]) if each != 0), None)
                    if j is None or (k := -lines[target][j] / lines[source][j]) == 0 or not is_whole([k]):
                        continue
                    if all(a + k * c == 0 for a, c in zip(lines[target], lines[source], strict=True)):
                        options.append((k not in (1, -1), (say("det.move-expose"), axis, [(target, [(k, source)])])))
        yield from (option for _, option in sorted(options, key=lambda each: each[0]))


def _solved(factor: Scalar) -> dict[Generator, Scalar] | None:
    for unknown in sorted(symbols(factor) & generators(factor), key=lambda each: each.serial):
        powers = by_powers(factor, unknown)
        if max(powers) == 1 and not symbols(powers[1]) and all(g.symbols <= {g} for g in generators(factor)):
            return {unknown: unknown.value() - factor / powers[1]}
    return None


def _signed(factor: Scalar, first: Scalar) -> Scalar:
    """λ + 1 rather than −λ − 1; but in several letters, b − a if that is how the line begins."""
    unknown, *others = symbols(factor)
    if others or unknown not in generators(factor):
        return first if first == -factor else factor
    return -factor if evident_sign(coefficients(factor, unknown)[-1]) == -1 else factor
