"""The singular value decomposition, from AᵀA alone or from both AᵀA and AAᵀ."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal

from stepsolve.exact.decide import conjugate, sign
from stepsolve.exact.numbers import ZERO, Scalar
from stepsolve.exact.radicals import sqrt
from stepsolve.methods import arithmetic
from stepsolve.methods.arithmetic import Matrix
from stepsolve.methods.spectral import pictures
from stepsolve.methods.spectral.characteristic import Spectrum
from stepsolve.methods.spectral.diagonalize import orthogonality_check
from stepsolve.methods.spectral.eigenspaces import numbered, write_leading_spaces
from stepsolve.methods.spectral.orthonormal import (
    Unit,
    assembled,
    flipped,
    has_named_roots,
    inner,
    is_complex,
    write_completion,
    write_orthonormal,
)
from stepsolve.methods.spectral.singular_values import root_line, write_gram
from stepsolve.methods.worksheet import Worksheet
from stepsolve.model import build as b
from stepsolve.model.claims import Claim, Define, chain, define
from stepsolve.model.steps import Work, say
from stepsolve.model.terms import Call, Frac, Mul, Sym, Term
from stepsolve.model.theorems.spectral import Descending, LeftNullVector, SignMatch
from stepsolve.questions.spectral import SingularFactors, SingularValues


@dataclass(frozen=True, slots=True)
class Singular:
    name: Sym
    value: Scalar
    square: Scalar


def write_values(sheet: Worksheet, spectrum: Spectrum, count: int) -> list[Singular]:
    found, lines = [], []
    for root, name in spectrum.named[:count]:
        value, line = root_line(sheet, b.sym("σ", *name.sub), root, name)
        found.append(Singular(b.sym("σ", *name.sub), value, root.value))
        lines.append(Define(line))
    sheet.note(Descending(tuple(name for _, name in spectrum.named)), *lines)
    return found


def write_vectors(sheet: Worksheet, spectrum: Spectrum, key: str, letters: str, count: int) -> list[Unit]:
    """The first ``count`` orthonormal eigenvectors."""
    with sheet.inside(say(key, matrix=spectrum.matrix)):
        groups = write_leading_spaces(sheet, spectrum, count, letters[0])
        return write_orthonormal(sheet, groups, numbered(letters[1]), letters[2])


def _image(rows: Matrix, right: Unit, singular: Singular, name: Sym) -> Unit:
    """u = Av/σ."""
    direction = arithmetic.applied(rows, right.direction)
    if right.is_named:
        return Unit(name, direction, right.length * singular.value)
    return Unit.along(name, arithmetic.primitive(direction))


def _over(sheet: Worksheet, value: Scalar) -> Term:
    shown = sheet.term(value)
    return b.frac(1, shown) if isinstance(shown, Call | Mul) else sheet.term(1 / value)


def write_images(sheet: Worksheet, name: Term, rows: Matrix, pairs: Sequence[tuple[Unit, Singular]]) -> list[Unit]:
    units, lines = [], []
    for label, (right, singular) in zip(numbered("u"), pairs, strict=False):
        units.append(_image(rows, right, singular, label))
        formula = [Mul((Frac(b.ONE, singular.name), name, right.name))]
        if not right.is_named:
            scales = [each for each in (_over(sheet, singular.value), right.scale_term(sheet)) if each != b.ONE]
            front = [Mul(tuple(scales), "cdot")] if len(scales) > 1 else scales
            formula.append(Mul((*front, sheet.matrix(rows), sheet.column(right.direction))))
        lines.append(units[-1].definition(sheet, *formula))
    if lines:
        sheet.step("svd.left", *lines)
    return units


def _write_matching(
    sheet: Worksheet, name: Term, rows: Matrix, pairs: Sequence[tuple[Unit, Singular]], left: list[Unit]
) -> list[Unit]:
    """Turn the eigenvectors of AAᵀ so that Av = σu."""
    units = []
    with sheet.inside("svd.match"):
        for k, (label, (right, singular)) in enumerate(zip(numbered("u"), pairs, strict=False)):
            image, formula = _image(rows, right, singular, label), Mul((Frac(b.ONE, singular.name), name, right.name))
            same = [each for each, (_, other) in zip(left, pairs, strict=False) if other.square == singular.square]
            weights = [_cosine(each, image) for each in same]
            combination = b.add(*(b.mul(sheet.term(x), each.name) for x, each in zip(weights, same, strict=True)))
            how: Literal["same", "opposite", "turned"] = "turned"
            unit = image
            if combination == left[k].name:
                how, unit = "same", replace(left[k], name=label)
            elif combination == b.neg(left[k].name):
                how, unit = "opposite", left[k].negated(label)
            worked_out = [] if image.is_named else [image.scaled_term(sheet)]
            sheet.note(
                SignMatch(left[k].name, label, how),
                chain(formula, *worked_out, combination),
                define(label, combination),
            )
            units.append(unit)
        for label, each in list(zip(numbered("u"), left, strict=False))[len(pairs) :]:
            units.append(replace(each, name=label))
            sheet.note(LeftNullVector(name, each.name), define(label, each.name))
    return units


def _cosine(first: Unit, second: Unit) -> Scalar:
    """The inner product of two unit vectors, with its square taken first so that the lengths cancel."""
    product = inner(first.direction, second.direction)
    square = (
        product
        * conjugate(product)
        / (inner(first.direction, first.direction) * inner(second.direction, second.direction))
    )
    if not product or product != conjugate(product):
        return product / (first.length * second.length)
    return sqrt(square) * sign(product)


def _sigma(sheet: Worksheet, name: Sym, values: Sequence[Singular], shape: tuple[int, int]) -> Define:
    def matrix(diagonal: Sequence[Term]) -> Term:
        return b.matrix([diagonal[i] if i == j else 0 for j in range(shape[1])] for i in range(shape[0]))

    if has_named_roots([[each.square for each in values]]):
        line = chain(name, matrix([each.name for each in values]))
        return Define(line.then("approx", matrix([sheet.decimal(each.value) for each in values])))
    return define(name, matrix([sheet.term(each.value) for each in values]))


def _checks(
    sheet: Worksheet, name: Term, rows: Matrix, left: list[Unit], values: list[Singular], right: list[Unit]
) -> list[Claim]:
    u, sigma, v = Sym("U"), Sym("Σ"), Sym("V")
    if not all(isinstance(entry, Fraction) for each in (*left, *right) for entry in each.direction):
        return [chain(Mul((name, v)), Mul((u, sigma))), *orthogonality_check(v, right)]
    columns = [
        [entry * (values[j].value if j < len(values) else ZERO) for entry in left[min(j, len(left) - 1)].entries]
        for j in range(len(right))
    ]
    across = b.matrix(each.entry_terms(sheet) for each in right)
    product = Mul((sheet.matrix(arithmetic.transposed(columns)), across))
    return [chain(Mul((u, sigma, flipped(v, rows))), product, sheet.matrix(rows), name)]


def svd(sheet: Worksheet, goal: SingularValues, method: str) -> Work:
    name, given, thin = goal.matrix.name, goal.matrix, goal.thin
    rows, count = given.rows, min(given.shape)
    height, width = (count, count) if thin else given.shape
    spectrum = write_gram(sheet, name, rows)
    values = write_values(sheet, spectrum, count)
    right = write_vectors(sheet, spectrum, "svd.right", "ξvβ", width)
    pairs = [(vector, value) for vector, value in zip(right, values, strict=False) if value.square]
    if method == "both":
        found = write_vectors(sheet, write_gram(sheet, name, rows, left=True, letter="μ"), "svd.both", "ηwγ", height)
        left = _write_matching(sheet, name, rows, pairs, found)
    else:
        left = write_images(sheet, name, rows, pairs)
        if len(left) < height:
            left += write_completion(
                sheet, name, rows, (b.sym("u", k + 1) for k in range(len(left), height)), height - len(left)
            )
    sigma = _sigma(sheet, Sym("Σ"), values, (height, width))
    sheet.answer(
        SingularFactors(assembled(sheet, Sym("U"), left), sigma, assembled(sheet, Sym("V"), right), is_complex(rows))
    )
    sheet.check(None, *_checks(sheet, name, rows, left, values, right))
    sheet.figures += pictures.circle_and_ellipse(rows, right)
    return sheet.work("svd.title", method)
