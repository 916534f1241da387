"""Singular values as the square roots of the eigenvalues of AᵀA."""

from stepsolve.exact.numbers import Scalar
from stepsolve.exact.radicals import sqrt
from stepsolve.limits import within
from stepsolve.methods import arithmetic
from stepsolve.methods.arithmetic import Matrix
from stepsolve.methods.roots import Listed
from stepsolve.methods.spectral.characteristic import Spectrum, write_eigenvalues
from stepsolve.methods.spectral.orthonormal import flipped
from stepsolve.methods.worksheet import Worksheet, worked
from stepsolve.model import build as b
from stepsolve.model.claims import Chain, chain
from stepsolve.model.steps import say
from stepsolve.model.terms import Mul, Term


def write_gram(sheet: Worksheet, name: Term, rows: Matrix, left: bool = False, letter: str = "λ") -> Spectrum:
    """AᵀA, or with ``left`` AAᵀ, and its eigenvalues."""
    order = -1 if left else 1
    factors, product = [arithmetic.adjoint(rows), rows][::order], Mul((flipped(name, rows), name)[::order])
    gram = arithmetic.product(*factors)
    sheet.step(
        say("svd.gram", matrix=product), chain(product, Mul(tuple(map(sheet.matrix, factors))), sheet.matrix(gram))
    )
    return write_eigenvalues(sheet, product, gram, letter)


def root_line(sheet: Worksheet, start: Term, root: Listed, name: Term) -> tuple[Scalar, Chain]:
    """start = √λ = …, and that value."""
    value = sqrt(root.value)
    exact = [] if root.root else [b.sqrt(sheet.term(root.value)), sheet.term(value)]
    return value, sheet.with_decimal(worked(start, b.sqrt(name), *exact), value)


def write_largest_singular_value(sheet: Worksheet, name: Term, rows: Matrix) -> tuple[Scalar, Term]:
    within("spectral", min(len(rows), len(rows[0])))
    with sheet.inside("norm.spectral"), sheet.continuing():
        largest = write_gram(sheet, name, rows, left=len(rows) < len(rows[0])).roots[0]
        value, line = root_line(sheet, b.call("norm", name, 2), largest, largest.name)
        sheet.note(None, line)
    return value, b.sqrt(largest.name) if largest.root else sheet.term(value)
