"""Principal component analysis: centre, covariance, eigenvectors, explained variance, projection."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from fractions import Fraction
from math import lcm
from operator import mul

from stepsolve.exact.decide import sign
from stepsolve.exact.numbers import ONE, Scalar, total
from stepsolve.exact.radicals import sqrt
from stepsolve.inputs.data import Data
from stepsolve.messages.errors import InputError
from stepsolve.methods import arithmetic
from stepsolve.methods.arithmetic import Rows
from stepsolve.methods.spectral import pictures
from stepsolve.methods.spectral.characteristic import Spectrum, shifted, write_eigenvalues
from stepsolve.methods.spectral.diagonalize import diagonal_matrix
from stepsolve.methods.spectral.eigenspaces import numbered, write_leading_spaces
from stepsolve.methods.spectral.orthonormal import Unit, assembled, has_named_roots, matrix_of, write_orthonormal
from stepsolve.methods.worksheet import Worksheet, worked
from stepsolve.model import build as b
from stepsolve.model.claims import Chain, Define, chain, define
from stepsolve.model.steps import Work, say
from stepsolve.model.terms import TABLE_HEAD, TABLE_TAIL, Frac, Group, Mul, Sym, Table, Term
from stepsolve.model.theorems.samples import (
    CentredAlready,
    CentredEnds,
    Components,
    Correlation,
    Covariance,
    Mean,
    NoVariance,
)
from stepsolve.questions.projections import Axes, PrincipalAxes
from stepsolve.questions.spectral import Principal, PrincipalComponents

LONGEST_SHOWN = 12
X, MEAN, CENTRED, COVARIANCE, W = Sym("X"), Sym("μ"), Sym("Z"), Sym("S"), Sym("W")


def _moments(data: Data) -> tuple[list[Scalar], Rows]:
    """The sum of each column, and of each product of two, added up in whole numbers."""
    columns = []
    for column in zip(*data.rows, strict=True):
        scale = lcm(*{each.denominator for each in column})
        columns.append(([each.numerator * (scale // each.denominator) for each in column], scale))
    products: Rows = [[Fraction(sum(map(mul, x, y)), s * t) for y, t in columns] for x, s in columns]
    return [Fraction(sum(x), s) for x, s in columns], products


def _ending(sheet: Worksheet, line: Chain, rows: Rows) -> Chain:
    return sheet.near(line, rows) if sheet.in_decimals else line.then("=", sheet.matrix(rows))


def _write_covariance(sheet: Worksheet, data: Data, ddof: int) -> tuple[list[Scalar], Rows, Rows]:
    """The mean, the centred rows that are shown, and the covariance."""
    count, (sums, products) = len(data.rows), _moments(data)
    mean, long = [each / count for each in sums], count > LONGEST_SHOWN
    added: Term = b.column(b.plus(*map(sheet.term, each)) for each in zip(*data.rows[:LONGEST_SHOWN], strict=True))
    totals = [Mul((b.transpose(X), Table(((ONE,),) * count))) if long else added, sheet.column(sums)]
    lines = (b.mul(Fraction(1, count), each) for each in totals)
    sheet.step(Mean(MEAN), Define(_ending(sheet, chain(MEAN, *lines), [[each] for each in mean])))
    shown = (*data.rows[:TABLE_HEAD], *data.rows[-TABLE_TAIL:]) if long else data.rows
    centred = [[a - c for a, c in zip(row, mean, strict=True)] for row in shown]
    centring = b.sub(sheet.matrix(shown) if long else X, Mul((b.column([1] * len(shown)), b.transpose(MEAN))))
    words = CentredEnds(CENTRED, TABLE_HEAD, TABLE_TAIL) if long else say("pca.centre")
    if long or any(mean):
        sheet.step(words, Define(_ending(sheet, chain(CENTRED, centring), centred)))
    else:
        sheet.step(CentredAlready(), define(CENTRED, X))
    scatter = arithmetic.added(products, [[x * y for y in mean] for x in mean], -ONE * count)
    covariance, share = arithmetic.scaled(ONE / (count - ddof), scatter), Fraction(1, count - ddof)
    gram = Mul((b.transpose(X), X) if long else (b.transpose(CENTRED), CENTRED))
    formula = b.sub(gram, b.mul(count, MEAN, b.transpose(MEAN))) if long else gram
    is_long = sheet.in_decimals and not all(sheet.is_short(entry) for row in scatter for entry in row)
    put_in = [] if is_long else [b.mul(share, sheet.matrix(scatter))]
    line = Define(_ending(sheet, chain(COVARIANCE, b.mul(share, formula), *put_in), covariance))
    theorem = Covariance(COVARIANCE, count, 1 if ddof else 0, "by-sums" if long else "directly")
    sheet.step(theorem, *([chain(gram, sheet.matrix(products))] if long else []), line)
    return mean, centred, covariance


def _write_correlation(sheet: Worksheet, name: Sym, covariance: Rows) -> tuple[list[Scalar], Rows]:
    scales = [sqrt(row[k]) for k, row in enumerate(covariance)]
    if not all(scales):
        raise InputError("pca.constant-column", column=scales.index(Fraction(0)) + 1)
    rows = [[covariance[i][j] / (x * y) if i != j else ONE for j, y in enumerate(scales)] for i, x in enumerate(scales)]
    d = Sym("D")
    roots = b.matrix(
        [b.sqrt(sheet.term(x)) if i == j else 0 for j, x in enumerate(row)] for i, row in enumerate(covariance)
    )
    correlation, theorem = chain(Sym("R"), Mul((b.inverse(d), name, b.inverse(d)))), Correlation(name, d, Sym("R"))
    spread = Define(worked(d, roots, sheet.matrix(diagonal_matrix(scales))))
    exactly = Define(correlation.then("=", sheet.matrix(rows)))
    sheet.step(theorem, spread, exactly, detail="full" if sheet.in_decimals else "brief")
    if sheet.in_decimals:
        sheet.step(theorem, sheet.near(chain(d), diagonal_matrix(scales)), sheet.near(correlation, rows))
    return scales, rows


def _write_shares(sheet: Worksheet, spectrum: Spectrum, k: int) -> None:
    pairs = [(name, root.value) for root, name in spectrum.named]
    whole, trace = total(row[i] for i, row in enumerate(spectrum.rows)), b.call("tr", spectrum.matrix)
    if not whole:
        sheet.step(NoVariance(), chain(trace, 0))
        return
    lines = [sheet.near(chain(trace), whole) if sheet.in_decimals else chain(trace, sheet.term(whole))]
    for part in [*([each] for each in pairs[:k]), *([pairs[:k]] if k > 1 else [])]:
        value, line = total(x for _, x in part) / whole, chain(Frac(b.add(*(name for name, _ in part)), trace))
        value = ONE if len(part) == len(pairs) else value
        line = line if sheet.in_decimals or has_named_roots([[value]]) else line.then("=", sheet.term(value))
        exact = isinstance(value, Fraction) and (value * 10**sheet.digits).denominator == 1
        rounded = line if value in (0, 1) else line.then("=" if exact else "approx", sheet.decimal(value))
        lines.append(sheet.near(line, value) if sheet.in_decimals else rounded)
    sheet.step("pca.shares", *lines)


def _scores(sheet: Worksheet, centred: Rows, scales: Sequence[Scalar] | None, units: list[Unit]) -> tuple[Define, Term]:
    """The line that gives them, and what the centred data is multiplied by."""
    onto = Mul((b.inverse(Sym("D")), W)) if scales else W
    data = [[a / s for a, s in zip(row, scales, strict=True)] for row in centred] if scales else centred
    columns = [replace(each, direction=arithmetic.applied(data, each.direction)) for each in units]
    line = chain(Sym("Y"), b.mul(CENTRED, onto))
    rows = arithmetic.transposed([each.entries for each in columns])
    if sheet.in_decimals:
        return Define(sheet.near(line, rows)), onto
    if not any(each.is_named for each in units) and not scales:
        line = line.then("=", Mul((sheet.matrix(centred), matrix_of(sheet, units)))).then(
            "=", matrix_of(sheet, columns)
        )
    if not all(isinstance(each, Fraction) for row in rows for each in row):
        line = line.then("approx", sheet.decimals(rows))
    return Define(line), onto


def _write_check(sheet: Worksheet, spectrum: Spectrum, units: list[Unit]) -> None:
    lines = []
    for unit, (root, value) in zip(units, spectrum.named, strict=False):
        line, scaled = chain(Mul((spectrum.matrix, unit.name))), Mul((value, unit.name))
        image = replace(unit, direction=arithmetic.applied(spectrum.rows, unit.direction))
        if sheet.in_decimals:
            lines += [
                sheet.near(own, [[root.value * entry] for entry in unit.entries]) for own in (line, chain(scaled))
            ]
            continue
        if not unit.is_named:
            put_in = b.mul(unit.scale_term(sheet), sheet.matrix(spectrum.rows), sheet.column(unit.direction))
            line = line.then("=", put_in).then("=", image.scaled_term(sheet))
        lines.append(line.then("=", scaled))
    sheet.check(None, *lines)


def _write_components(sheet: Worksheet, matrix: Sym, rows: Rows, k: int) -> tuple[Spectrum, list[Unit]]:
    """In decimals, the exact working behind the rounded values is shown only at full detail."""
    with sheet.inside("pca.exactly", role="note", detail="full") if sheet.in_decimals else nullcontext():
        spectrum = write_eigenvalues(sheet, matrix, rows)
        if any(sign(root.value) < 0 for root in spectrum.roots):
            raise InputError("pca.not-covariance")
        with sheet.inside(Components(k)):
            units = write_orthonormal(sheet, write_leading_spaces(sheet, spectrum, k), numbered("w"))
    if sheet.in_decimals:
        _write_rounded(sheet, spectrum, units)
    _write_shares(sheet, spectrum, k)
    return spectrum, units


def _write_rounded(sheet: Worksheet, spectrum: Spectrum, units: list[Unit]) -> None:
    matrix, rows = spectrum.matrix, spectrum.rows
    values = [sheet.near(chain(name), root.value) for root, name in spectrum.named]
    if len(rows) == 2:
        unknown, trace = Sym("λ"), b.call("tr", matrix)
        expanded = b.add(b.power(unknown, 2), b.neg(Mul((Group(trace), unknown))), b.det(matrix))
        parts = (
            sheet.near(chain(trace), rows[0][0] + rows[1][1]),
            sheet.near(chain(b.det(matrix)), spectrum.determinant),
        )
        sheet.step("pca.polynomial", chain(b.det(b.sub(b.mul(unknown, b.IDENTITY), matrix)), expanded), *parts)
    sheet.write("note" if len(rows) == 2 else "step", "pca.roots", values)
    with sheet.inside(Components(len(units))):
        for unit, (root, name) in zip(units, spectrum.named, strict=False):
            gap = b.sub(b.mul(name, b.IDENTITY), matrix)
            lines = sheet.near(chain(gap), shifted(rows, root.value)), chain(Mul((gap, unit.name)), 0)
            sheet.note(
                say("pca.direction", value=name), *lines, sheet.near(chain(unit.name), [[own] for own in unit.entries])
            )


def _directions(sheet: Worksheet, units: list[Unit]) -> Define:
    whole = assembled(sheet, W, units)
    if not sheet.in_decimals:
        return whole
    return Define(sheet.near(chain(*whole.chain.terms[:2]), arithmetic.transposed([unit.entries for unit in units])))


def _variances(sheet: Worksheet, spectrum: Spectrum, k: int) -> tuple[Chain, ...]:
    def line(name: Sym, value: Scalar) -> Chain:
        is_rounded = sheet.in_decimals or has_named_roots([[value]])
        return (
            sheet.near(chain(name), value) if is_rounded else sheet.with_decimal(chain(name, sheet.term(value)), value)
        )

    return tuple(line(name, root.value) for root, name in spectrum.named)[:k]


def of_covariance(sheet: Worksheet, goal: PrincipalAxes) -> Work:
    matrix, rows = goal.matrix.name, goal.matrix.rows
    if any(sign(row[k]) < 0 for k, row in enumerate(rows)):
        raise InputError("pca.not-covariance")
    if goal.standardize:
        matrix, rows = Sym("R"), _write_correlation(sheet, matrix, rows)[1]
    spectrum, units = _write_components(sheet, matrix, rows, goal.k)
    names = tuple(name for _, name in spectrum.named)
    sheet.answer(Axes(matrix, names, _variances(sheet, spectrum, goal.k), _directions(sheet, units)))
    _write_check(sheet, spectrum, units)
    return sheet.work("pca.title")


def pca(sheet: Worksheet, goal: PrincipalComponents, data: Data) -> Work:
    k, ddof, standardize, width = goal.k, goal.ddof, goal.standardize, len(data.rows[0])
    mean, centred, covariance = _write_covariance(sheet, data, ddof)
    scales, rows = _write_correlation(sheet, COVARIANCE, covariance) if standardize else (None, covariance)
    matrix = Sym("R") if standardize else COVARIANCE
    spectrum, units = _write_components(sheet, matrix, rows, k)
    names = tuple(name for _, name in spectrum.named)
    variances, scores = _variances(sheet, spectrum, k), _scores(sheet, centred, scales, units)
    sheet.answer(Principal(MEAN, matrix, names, variances, _directions(sheet, units), *scores))
    _write_check(sheet, spectrum, units)
    sheet.figures += pictures.axes_and_projections(data.rows, mean, scales or [ONE] * width, units, data.names)
    return sheet.work("pca.title")
