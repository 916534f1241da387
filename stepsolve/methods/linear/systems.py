"""A linear system by elimination: the rank test, then a particular solution and a basis."""

from collections.abc import Sequence
from dataclasses import dataclass

from stepsolve.exact.numbers import ZERO, Scalar
from stepsolve.methods import arithmetic
from stepsolve.methods.arithmetic import Rows
from stepsolve.methods.linear.echelon import Start
from stepsolve.methods.linear.elimination import Elimination
from stepsolve.methods.parameters.case import Case
from stepsolve.methods.worksheet import Worksheet
from stepsolve.model import build as b
from stepsolve.model.claims import Arrow, Implication, System, chain, relation
from stepsolve.model.terms import Mul, Sym, Term
from stepsolve.model.theorems.linear import RankTest


@dataclass(frozen=True, slots=True)
class Equations:
    """Ax = b by the names that are already defined. ``right`` is None for Ax = 0."""

    matrix: Term
    right: Term | None
    unknowns: Sequence[Sym]

    def start(self, rows: arithmetic.Matrix, right: Sequence[Scalar]) -> Start:
        if self.right is None:
            return Start(self.matrix, rows)
        augmented = arithmetic.beside(rows, [[each] for each in right])
        return Start(b.side_by_side(self.matrix, self.right, bar=1), augmented, len(self.unknowns))


@dataclass(frozen=True, slots=True)
class Solutions:
    particular: list[Scalar]
    basis: Rows
    free: Sequence[Sym] = ()


def eliminate(sheet: Worksheet, equations: Equations, start: Start, case: Case | None = None) -> Solutions | None:
    """Write the elimination, the rank test and the equivalent system. None if there is no solution."""
    work = start.echelon(sheet, case or Case(), "solve.forward" if equations.right else "solve.forward-homogeneous")
    rank, size = len(work.pivots), len(equations.unknowns)
    consistent = not any(row[-1] for row in work.rows[rank:])
    _rank_test(sheet, equations, start, rank, "none" if not consistent else "unique" if rank == size else "infinite")
    if not consistent:
        return None
    if rank == size and not equations.right:
        return Solutions([ZERO] * size, [])
    work.backward()
    if work.stages:
        sheet.step("echelon.backward", work.shown(sheet, bar=start.bar))
    particular: list[Scalar] = [ZERO] * size
    for row, j in zip(work.rows, work.pivots, strict=False):
        particular[j] = row[-1] if equations.right else ZERO
    if rank:
        words = "solve.read-off" if rank == size else "solve.equivalent"
        sheet.note(words, equivalent_system(sheet, equations, work, particular))
    return Solutions(particular, work.null_basis(), [equations.unknowns[j] for j in work.free])


def _rank_test(sheet: Worksheet, equations: Equations, start: Start, rank: int, status: str) -> None:
    size, own = len(equations.unknowns), b.call("rank", equations.matrix)
    if status == "none":
        lines = [chain(own, rank), chain(b.call("rank", start.name), rank + 1)]
    else:
        line = chain(own, b.call("rank", start.name), rank)
        lines = [line.then("<", size) if rank < size else line]
    sheet.step(RankTest(equations.matrix, equations.right, size, None if status == "none" else size - rank), *lines)


def equivalent_system(
    sheet: Worksheet, equations: Equations, work: Elimination, particular: Sequence[Scalar] | None = None
) -> Implication:
    """Ax = b ⇔ each pivot unknown in terms of the free ones."""
    names, lines = equations.unknowns, []
    for row, j in zip(work.rows, work.pivots, strict=False):
        free = (b.mul(sheet.entry(-row[k]), names[k]) for k in work.free)
        lines.append(relation(names[j], "=", b.add(sheet.entry(particular[j]) if particular else 0, *free)))
    whole = relation(Mul((equations.matrix, b.column(names))), "=", equations.right or 0)
    return Implication((System((whole,)), System(tuple(lines), braced=len(lines) > 1)), (Arrow("iff"),))


def whole_basis(basis: Rows) -> tuple[Rows, list[Scalar]]:
    """The basis with its fractions cleared, and the value that each free unknown then has."""
    scales: list[Scalar] = [1 / arithmetic.common_content(each) for each in basis]
    return [[scale * entry for entry in each] for each, scale in zip(basis, scales, strict=True)], scales
