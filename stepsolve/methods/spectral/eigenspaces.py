"""A basis for each eigenspace. Conjugate eigenvalues share one piece of work."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from stepsolve.exact.calculus import replace
from stepsolve.exact.numbers import ZERO, Generator, Scalar, coefficients, generators, horner, parts
from stepsolve.methods import arithmetic
from stepsolve.methods.arithmetic import Matrix, Rows
from stepsolve.methods.linear.cofactors import bars
from stepsolve.methods.linear.elimination import Elimination
from stepsolve.methods.linear.systems import Equations, equivalent_system, whole_basis
from stepsolve.methods.parameters.case import Case
from stepsolve.methods.roots import Listed
from stepsolve.methods.spectral.characteristic import Spectrum, shifted, shifted_term
from stepsolve.methods.spectral.null_vectors import without_poles
from stepsolve.methods.worksheet import Worksheet
from stepsolve.model import build as b
from stepsolve.model.claims import Claim, chain, define
from stepsolve.model.steps import say
from stepsolve.model.terms import Apply, Mul, Sym, Term
from stepsolve.model.theorems.linear import BasisByFreeUnknowns, NullBasis
from stepsolve.model.theorems.spectral import CofactorColumn, Conjugates, EigenvectorFormula

_LARGEST_SHOWN_COFACTORS = 4


@dataclass(frozen=True, slots=True)
class Named:
    """A vector, and what it is called."""

    name: Term
    entries: list[Scalar]


@dataclass(frozen=True, slots=True)
class Space:
    root: Listed
    basis: list[Named]

    @property
    def is_full(self) -> bool:
        return len(self.basis) == len(self.root.names)


def numbered(letter: str) -> Iterator[Sym]:
    return (b.sym(letter, k) for k in range(1, 1000))


def value_term(sheet: Worksheet, root: Listed) -> Term:
    """An eigenvalue as it is best written in a formula."""
    return sheet.term(root.value) if isinstance(root.value, Fraction) else root.name


def write_null_space(
    sheet: Worksheet, matrix: Term, rows: Matrix, names: Iterator[Term], case: Case | None = None
) -> list[Named]:
    """Reduce the matrix, and give a basis of the solutions with the property that defines it."""
    work = Elimination(rows, case=case)
    work.reduce()
    sheet.note(None, work.shown(sheet, matrix))
    letter = sheet.fresh("x", "z", "t", "u").name
    unknowns = [b.sym(letter, j + 1) for j in range(work.width)]
    if work.pivots:
        sheet.note(
            "spectral.equivalent", equivalent_system(sheet, Equations(matrix, None, unknowns), work), detail="normal"
        )
    basis = list(map(without_poles, work.null_basis())) if case else whole_basis(work.null_basis())[0]
    scales = [vector[j] for vector, j in zip(basis, work.free, strict=True)]
    found = [Named(next(names), each) for each in basis]
    free, values = tuple(unknowns[j] for j in work.free), tuple(map(sheet.entry, scales))
    chosen = BasisByFreeUnknowns(matrix, tuple(vector.name for vector in found), tuple(unknowns), free, values)
    sheet.note(chosen, *solving(sheet, matrix, found))
    return found


def solving(sheet: Worksheet, matrix: Term, basis: list[Named]) -> list[Claim]:
    """Each vector, and that the matrix sends it to zero."""
    claims: list[Claim] = []
    for each in basis:
        claims += [define(each.name, sheet.column(each.entries)), chain(Mul((matrix, each.name)), 0)]
    return claims


def write_eigenspaces(
    sheet: Worksheet, spectrum: Spectrum, roots: Sequence[Listed] | None = None, letter: str = "ξ"
) -> list[Space]:
    """Write the eigenspaces of these roots (by default, of all), as sub-steps of the step that is open."""
    names, spaces = numbered(letter), list[Space]()
    heads = (Sym(letter, accent=accent) for accent in ("", "tilde", "hat", "bar"))  # 12 roots make at most 4 cubics
    rational = all(isinstance(each, Fraction) for row in spectrum.rows for each in row)
    wanted = spectrum.roots if roots is None else roots
    done: dict[Sym, Space] = {}
    for root in wanted:
        matrix = shifted_term(spectrum.matrix, value_term(sheet, root)) if root.value else spectrum.matrix
        twin = next(((each, change) for each in spaces if (change := _conjugation(each.root, root))), None)
        if root.name in done:
            space = done[root.name]
        elif root.root and len(root.names) == 1:
            family = [each for each in wanted if each.root and each.root.roots is root.root.roots]
            done |= {each.root.name: each for each in _write_family(sheet, spectrum, family, next(heads))}
            space = done[root.name]
        elif twin and rational:
            basis = [Named(next(names), [replace(x, twin[1]) for x in each.entries]) for each in twin[0].basis]
            conjugates = Conjugates(root.name, twin[0].root.name, named=bool(root.root))
            sheet.note(conjugates, *solving(sheet, matrix, basis), NullBasis(matrix, tuple(own.name for own in basis)))
            space = Space(root, basis)
        else:
            stated = root.name if root.root else chain(root.name, sheet.term(root.value))
            with sheet.inside(say("spectral.for-value", value=stated, matrix=matrix), role="note"):
                rows = shifted(spectrum.rows, root.value) if root.value else spectrum.rows
                space = Space(root, write_null_space(sheet, matrix, rows, names))
        spaces.append(space)
    return spaces


def write_leading_spaces(sheet: Worksheet, spectrum: Spectrum, count: int, letter: str = "ξ") -> list[list[Named]]:
    """The first ``count`` eigenvectors of a symmetric matrix, grouped by eigenvalue."""
    last = spectrum.named[count - 1][0]
    spaces = write_eigenspaces(sheet, spectrum, spectrum.roots[: spectrum.roots.index(last) + 1], letter)
    groups = [each.basis for each in spaces]
    return [*groups[:-1], groups[-1][: count - sum(map(len, groups[:-1]))]]


def _conjugation(first: Listed, second: Listed) -> dict[Generator, Scalar]:
    """The change of generator that takes one root of an irreducible factor to another, if they are such."""
    if first.root and second.root:
        return {first.root: second.value} if first.root.roots is second.root.roots else {}
    changes: list[dict[Generator, Scalar]] = [{x: -x.value()} for x in generators(first.value) if x.degree == 2]
    return next((each for each in changes if replace(first.value, each) == second.value), {})


def _write_family(sheet: Worksheet, spectrum: Spectrum, family: list[Listed], head: Sym) -> list[Space]:
    """A nonzero column of adj(λI − A) is an eigenvector, for every simple root at once."""
    unknown, size = spectrum.unknown, len(spectrum.rows)

    def at(column: list[Scalar], root: Listed) -> list[Scalar]:
        return [horner(coefficients(each, unknown), root.value) for each in column]

    columns = {k: _adjugate_column(spectrum, k) for k in range(size)}
    simplest = sorted(columns, key=lambda k: (sum(len(parts(each)[0]) for each in columns[k]), -k))
    row = next(k for k in simplest if all(any(at(columns[k], each)) for each in family[:1]))
    column, function = columns[row], Apply(head, (unknown.name,))
    lines: list[Term] = [sheet.column(column)]
    if size <= _LARGEST_SHOWN_COFACTORS:
        minors = (bars(sheet, arithmetic.minor(shifted(spectrum.rows, unknown.value()), row, j)) for j in range(size))
        lines.insert(0, b.column(b.neg(each) if (row + j) % 2 else each for j, each in enumerate(minors)))
    assert spectrum.head
    matrix = shifted_term(spectrum.matrix, unknown.name)
    residue = b.column(Apply(spectrum.head, (unknown.name,)) if i == row else 0 for i in range(size))
    values = tuple(root.name for root in family)
    sheet.note(
        CofactorColumn(matrix, row, function, values), define(function, *lines), chain(Mul((matrix, function)), residue)
    )
    spaces = [Space(each, [Named(Apply(head, (each.name,)), at(column, each))]) for each in family]
    sheet.note(EigenvectorFormula(spectrum.matrix, head, unknown.name, values))
    return spaces


def _adjugate_column(spectrum: Spectrum, k: int) -> list[Scalar]:
    """By Horner's rule in A, since (λI − A)·adj(λI − A) = p(λ)I."""
    size = len(spectrum.rows)
    vector: list[Scalar] = [ZERO] * size
    layers: Rows = []
    for coefficient in coefficients(spectrum.polynomial, spectrum.unknown)[:0:-1]:
        vector = arithmetic.applied(spectrum.rows, vector)
        vector[k] += coefficient
        layers.append(vector)
    return [horner(each[::-1], spectrum.unknown.value()) for each in arithmetic.transposed(layers)]
