"""Gram-Schmidt, and unit vectors written as a direction over its length."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from stepsolve.exact.decide import conjugate
from stepsolve.exact.generators import Root
from stepsolve.exact.numbers import Scalar, generators, symbols
from stepsolve.exact.radicals import sqrt
from stepsolve.methods import arithmetic
from stepsolve.methods.arithmetic import Matrix
from stepsolve.methods.spectral.eigenspaces import Named, numbered, write_null_space
from stepsolve.methods.worksheet import Worksheet, is_plain
from stepsolve.model import build as b
from stepsolve.model.claims import Chain, Define, chain, define
from stepsolve.model.steps import say
from stepsolve.model.terms import Frac, Mul, Neg, Sym, Term
from stepsolve.model.theorems.spaces import NotOrthogonal


def inner(left: Sequence[Scalar], right: Sequence[Scalar]) -> Scalar:
    return arithmetic.dot(map(conjugate, left), right)


def is_complex(rows: Matrix) -> bool:
    return any(not each.real for row in rows for entry in row for each in generators(entry))


def flipped(term: Term, rows: Matrix) -> Term:
    """The transpose; for complex rows, the conjugate transpose."""
    return b.call("hermitian" if is_complex(rows) else "transpose", term)


def has_named_roots(rows: Matrix) -> bool:
    return any(isinstance(each, Root) for row in rows for entry in row for each in generators(entry))


@dataclass(frozen=True, slots=True)
class Unit:
    """``direction`` over its ``length``."""

    name: Sym
    direction: list[Scalar]
    length: Scalar

    @staticmethod
    def along(name: Sym, direction: Sequence[Scalar]) -> "Unit":
        return Unit(name, list(direction), sqrt(inner(direction, direction)))

    @property
    def entries(self) -> list[Scalar]:
        scale = 1 / self.length
        return [each * scale for each in self.direction]

    @property
    def is_named(self) -> bool:
        """Whether it can be shown only by its name and decimals."""
        return has_named_roots([self.direction])

    def negated(self, name: Sym) -> "Unit":
        return replace(self, name=name, direction=[-each for each in self.direction])

    def scaled_term(self, sheet: Worksheet) -> Term:
        """1/√2 times (1, 1)."""
        return b.mul(self.scale_term(sheet), sheet.column(self.direction))

    def scale_term(self, sheet: Worksheet) -> Term:
        return (
            sheet.term(1 / self.length) if isinstance(self.length, Fraction) else Frac(b.ONE, sheet.term(self.length))
        )

    def entry_terms(self, sheet: Worksheet) -> list[Term]:
        """(1/√2, 1/√2), with the root left in the denominator as textbooks leave it."""
        if isinstance(self.length, Fraction):
            return list(map(sheet.term, self.entries))
        found = []
        for entry, value in zip(map(sheet.term, self.direction), self.entries, strict=True):
            size = Frac(b.neg(entry) if b.is_negative(entry) else entry, sheet.term(self.length))
            found.append(
                sheet.term(value) if isinstance(value, Fraction) else b.neg(size) if b.is_negative(entry) else size
            )
        return found

    def definition(self, sheet: Worksheet, *formula: Term) -> Define:
        if self.is_named:
            return Define(chain(self.name, formula[0]).then("approx", sheet.decimals([each] for each in self.entries)))
        return define(self.name, *formula, self.scaled_term(sheet))


def assembled(sheet: Worksheet, name: Sym, units: Sequence[Unit]) -> Define:
    """The matrix whose columns these are."""
    line = chain(name, b.side_by_side(*(each.name for each in units)) if len(units) > 1 else units[0].name)
    if not any(each.is_named for each in units):
        line = line.then("=", matrix_of(sheet, units))
    are_numbers = not symbols(*(entry for each in units for entry in each.direction))
    are_plain = all(all(map(is_plain, each.direction)) or all(map(is_plain, each.entries)) for each in units)
    if are_numbers and not are_plain:
        line = line.then("approx", sheet.decimals(arithmetic.transposed([each.entries for each in units])))
    return Define(line)


def matrix_of(sheet: Worksheet, units: Sequence[Unit]) -> Term:
    return b.matrix(zip(*(each.entry_terms(sheet) for each in units), strict=True))


def orthogonalised(sheet: Worksheet, vector: Named, earlier: Sequence[Named], name: Sym) -> tuple[Named, Chain]:
    """The vector less its projections on the earlier, orthogonal ones; and the line that works it out."""
    rest, formula, put_in = list(vector.entries), [vector.name], list[Term]([sheet.column(vector.entries)])
    for each in earlier:
        top, bottom = inner(each.entries, vector.entries), inner(each.entries, each.entries)
        rest = [a - top / bottom * c for a, c in zip(rest, each.entries, strict=True)]
        across = flipped(each.name, [each.entries])
        formula.append(b.neg(Mul((Frac(Mul((across, vector.name)), Mul((across, each.name))), each.name))))
        ratio = Frac(sheet.term(top), sheet.term(bottom)) if bottom != 1 else sheet.term(top)
        put_in.append(Neg(Mul((ratio, sheet.column(each.entries)))) if top else b.ZERO)
    size = arithmetic.common_content(rest)
    result = b.mul(size, sheet.column(arithmetic.primitive(rest))) if size.denominator > 1 else sheet.column(rest)
    return Named(name, rest), chain(name, b.add(*formula), b.add(*put_in), result)


def normalised(sheet: Worksheet, vector: Named, name: Sym) -> tuple[Unit, Define]:
    unit = Unit.along(
        name, vector.entries if has_named_roots([vector.entries]) else arithmetic.primitive(vector.entries)
    )
    return unit, unit.definition(sheet, Frac(vector.name, b.call("norm", vector.name)))


def write_orthonormal(
    sheet: Worksheet, groups: Sequence[Sequence[Named]], names: Iterator[Sym], spare: str = "β"
) -> list[Unit]:
    """Make each group orthogonal within itself where it is not yet, then scale every vector to length 1."""
    ready, lines, temporary = [], [], numbered(spare)
    for group in groups:
        done: list[Named] = []
        for vector in group:
            if any(inner(each.entries, vector.entries) for each in done):
                vector, line = orthogonalised(sheet, vector, done, next(temporary))
                lines.append(Define(line))
            done.append(vector)
        ready += done
    if lines:
        sheet.note(NotOrthogonal(tuple(vector.name for group in groups if group[1:] for vector in group)), *lines)
    units, claims = zip(*(normalised(sheet, each, next(names)) for each in ready), strict=True)
    sheet.note("orthonormal.normalise", *claims)
    return list(units)


def write_completion(sheet: Worksheet, matrix: Term, rows: Matrix, names: Iterator[Sym], count: int) -> list[Unit]:
    """``count`` orthonormal vectors that are orthogonal to the columns of the matrix."""
    across = flipped(matrix, rows)
    with sheet.inside(say("orthonormal.complete", matrix=across)):
        basis = write_null_space(sheet, across, arithmetic.adjoint(rows), numbered("η"))
        return write_orthonormal(sheet, [basis[:count]], names, "γ")
