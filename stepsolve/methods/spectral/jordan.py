"""The Jordan form, from the ranks of the powers of A − λI and chains of generalized eigenvectors."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from stepsolve.exact.numbers import ONE, Scalar
from stepsolve.methods import arithmetic
from stepsolve.methods.arithmetic import Matrix, Rows
from stepsolve.methods.linear.elimination import Elimination
from stepsolve.methods.spectral.characteristic import Spectrum, shifted
from stepsolve.methods.spectral.diagonalize import diagonal_matrix, from_columns, similarity_check, stated
from stepsolve.methods.spectral.eigen import write_spaces
from stepsolve.methods.spectral.eigenspaces import Named, Space, numbered, value_term
from stepsolve.methods.worksheet import Worksheet
from stepsolve.model import build as b
from stepsolve.model.claims import Claim, chain, define
from stepsolve.model.steps import Work
from stepsolve.model.terms import Mul, Sym
from stepsolve.model.theorems.spectral import BlockSizes, Defective, JordanChain
from stepsolve.questions.spectral import JordanBasis, JordanForm, Similarity


@dataclass(frozen=True, slots=True)
class Block:
    """A Jordan block and its chain, the eigenvector first."""

    value: Scalar
    vectors: list[Named]


def rank_of(rows: Matrix) -> int:
    work = Elimination(rows)
    work.forward()
    return len(work.pivots)


def _null_basis(rows: Matrix) -> Rows:
    work = Elimination(rows)
    work.reduce()
    return list(map(arithmetic.primitive, work.null_basis()))


def _tops(powers: list[Rows]) -> list[tuple[int, list[Scalar]]]:
    """The length and last vector of each chain, longest first. ``powers`` are N, N², … up to the stable one."""
    found: list[tuple[int, list[Scalar]]] = []
    level: Rows = []  # the vectors that longer chains have at this height
    for height in range(len(powers), 0, -1):
        below = _null_basis(powers[height - 2]) if height > 1 else []
        for candidate in _null_basis(powers[height - 1]):
            if rank_of([*below, *level, candidate]) > len(below) + len(level):
                level.append(candidate)
                found.append((height, candidate))
        level = [arithmetic.applied(powers[0], each) for each in level]
    return found


def _write_chains(sheet: Worksheet, spectrum: Spectrum, space: Space, name: Sym, names: Iterator[Sym]) -> list[Block]:
    root, size = space.root, len(spectrum.rows)
    powers = [arithmetic.scaled(-ONE, shifted(spectrum.rows, root.value))]
    while size - rank_of(powers[-1]) < len(root.names):
        powers.append(arithmetic.product(powers[-1], powers[0]))
    tops = _tops(powers)
    claims: list[Claim] = [
        define(name, b.sub(spectrum.matrix, b.mul(value_term(sheet, root), b.IDENTITY)), sheet.matrix(powers[0]))
    ]
    claims += [chain(b.power(name, k), sheet.matrix(each)) for k, each in enumerate(powers[1:], 2)]
    ranks = [chain(b.call("rank", b.power(name, k)), rank_of(each)) for k, each in enumerate(powers, 1)]
    blocks = []
    defect = Defective(spectrum.matrix, root.name, len(root.names), len(space.basis), "jordan.powers")
    with sheet.inside(defect, *claims):
        sheet.note(BlockSizes(spectrum.matrix, root.name, tuple(height for height, _ in tops)), *ranks)
        for height, top in tops:
            labels = [next(names) for _ in range(height)]
            vectors = [Named(labels[-1], top)]
            lines: list[Claim] = [define(labels[-1], sheet.column(top))]
            for label in labels[-2::-1]:
                vectors.insert(0, Named(label, arithmetic.applied(powers[0], vectors[0].entries)))
                lines.append(define(label, Mul((name, vectors[1].name)), sheet.column(vectors[0].entries)))
            sheet.note(JordanChain(name, labels[-1], height), *lines, chain(Mul((name, labels[0])), 0))
            blocks.append(Block(root.value, vectors))
    return blocks


def write_blocks(sheet: Worksheet, spectrum: Spectrum, spaces: Sequence[Space]) -> list[Block]:
    blocks, names = [], numbered("η")
    matrices = numbered("N") if sum(not each.is_full for each in spaces) > 1 else iter([Sym("N")])
    for space in spaces:
        if space.is_full:
            blocks += [Block(space.root.value, [each]) for each in space.basis]
        else:
            blocks += _write_chains(sheet, spectrum, space, next(matrices), names)
    return blocks


def jordan_matrix(blocks: Sequence[Block]) -> Rows:
    rows = diagonal_matrix([block.value for block in blocks for _ in block.vectors])
    for j, place in enumerate(k for block in blocks for k in range(len(block.vectors))):
        if place:
            rows[j - 1][j] = ONE
    return rows


def similarity(sheet: Worksheet, blocks: Sequence[Block], p: Sym, form: Sym) -> Similarity:
    vectors = [vector for block in blocks for vector in block.vectors]
    return Similarity(from_columns(sheet, p, vectors), stated(sheet, form, jordan_matrix(blocks)))


def jordan(sheet: Worksheet, goal: JordanForm) -> Work:
    name, rows = goal.matrix.name, goal.matrix.rows
    spectrum, spaces = write_spaces(sheet, name, rows)
    blocks, p, j = write_blocks(sheet, spectrum, spaces), Sym("P"), Sym("J")
    sheet.answer(JordanBasis(similarity(sheet, blocks, p, j), all(space.is_full for space in spaces)))
    sheet.check(None, similarity_check(sheet, (name, p, j), rows, [vector for own in blocks for vector in own.vectors]))
    return sheet.work("jordan.title")
