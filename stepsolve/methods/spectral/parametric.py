"""The eigenvalues and eigenvectors of a matrix with parameters, in general and in each case."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Literal

from stepsolve.exact.decide import is_real
from stepsolve.exact.generators import Symbol, symbol
from stepsolve.exact.numbers import Scalar, denominator, generators, product, symbols
from stepsolve.exact.pieces import dividing_roots, varying_roots
from stepsolve.exact.trigonometry import angles
from stepsolve.messages.errors import NoAnswer
from stepsolve.methods.arithmetic import Matrix, Rows
from stepsolve.methods.linear.elimination import Elimination
from stepsolve.methods.parameters.case import Case, Split
from stepsolve.methods.parameters.splitting import domain
from stepsolve.methods.parameters.wide import WideCase
from stepsolve.methods.roots import Listed, listed_roots, roots_in_parameters
from stepsolve.methods.spectral.characteristic import (
    Spectrum,
    factored,
    monic_factors,
    polynomial_of,
    shifted,
    shifted_term,
    write_polynomial,
)
from stepsolve.methods.spectral.eigenspaces import Named, Space, numbered, solving, value_term, write_null_space
from stepsolve.methods.spectral.null_vectors import general_bases, in_half_angles, minors
from stepsolve.methods.worksheet import Worksheet
from stepsolve.model.claims import Swap, chain
from stepsolve.model.steps import say
from stepsolve.model.terms import Term
from stepsolve.model.theorems.spectral import Eigenvalues, EvidentSolutions


def is_family(rows: Matrix) -> bool:
    """Whether the entries have parameters; the sine and cosine of 1 are worked like those of t."""
    entries = [entry for row in rows for entry in row]
    return bool(symbols(*entries) or angles(*entries, fixed=True))


def wide_domain(sheet: Worksheet, rows: Matrix) -> WideCase:
    """Where the entries are defined. Conditions on a sine are kept apart from others, so its letters must be."""
    entries = [entry for row in rows for entry in row]
    for angle in angles(*entries):
        others = {own for entry in entries for own in generators(entry)} - {angle.sine, angle.cosine}
        if any(own.symbols & angle.sine.symbols for own in others):
            raise NoAnswer("cases.mixed-angle", angle=repr(angle.size))
    return WideCase.of(domain(sheet, rows))


def write_general_spectrum(sheet: Worksheet, name: Term, rows: Matrix) -> Spectrum:
    """The characteristic polynomial and its roots, which are worked once for all values of the parameters."""
    unknown = symbol(sheet.fresh("λ", "μ", "ν"))
    sheet.names[unknown] = unknown.name
    _roots(polynomial_of(rows, unknown), unknown)  # refuse before the long work
    write_polynomial(sheet, name, rows, unknown)
    return _write_roots(sheet, name, rows, unknown, "spectral.roots")


def write_case_spectrum(sheet: Worksheet, general: Spectrum, case: Case) -> Spectrum:
    """Where a parameter has a value, the roots are listed anew, unless they are the same numbers."""
    if not case.values:
        return general
    rows = case.put(general.rows)
    sheet.note("spectral.put-in", chain(general.matrix, sheet.matrix(rows)))
    if not symbols(*(root.value for root in general.roots)):
        return replace(general, rows=rows)
    return _write_roots(sheet, general.matrix, rows, general.unknown, "spectral.case-roots")


def _write_roots(
    sheet: Worksheet,
    name: Term,
    rows: Matrix,
    unknown: Symbol,
    wording: Literal["spectral.roots", "spectral.case-roots"],
) -> Spectrum:
    polynomial = polynomial_of(rows, unknown)
    roots, shown = _roots(polynomial, unknown), factored(sheet, polynomial, unknown)
    claim, listed = listed_roots(sheet, polynomial, unknown, shown=shown, roots=roots)
    sheet.note(Eigenvalues(name, unknown.name, shown, wording), claim)
    if any(not root.always_real for root in varying_roots(*(value for value, _ in roots))):
        sheet.note("spectral.imaginary-root")
    return Spectrum(name, rows, unknown, polynomial, None, listed)


def _roots(polynomial: Scalar, unknown: Symbol) -> list[tuple[Scalar, int]]:
    """Of two square roots that may both be imaginary, nothing here can tell where they cancel."""
    roots = roots_in_parameters(monic_factors(polynomial, unknown), unknown)
    surds = varying_roots(*(value for value, _ in roots))
    if sum(not surd.always_real for surd in surds) > 1:
        raise NoAnswer("spectral.two-roots")
    for inside in (surd.radicand for surd in surds):
        waves = {wave for angle in angles(inside) for wave in (angle.sine, angle.cosine)}
        if not is_real(inside) or {own for own in generators(inside) if own.symbols} - waves - symbols(inside):
            raise NoAnswer("spectral.root-beyond", inside=repr(inside))
    return roots


def need_apart(spectrum: Spectrum, root: Listed, case: Case) -> None:
    """Split the case unless this eigenvalue differs from the others throughout it."""
    gaps = [root.value - other.value for other, _ in spectrum.named if other is not root]
    for gap in (*gaps, product(gaps)):
        case.decide(gap)


def is_short(spectrum: Spectrum, root: Listed) -> bool:
    """Whether, for nearly all values in the case, the eigenvalue has too few eigenvectors."""
    return len(root.names) > 1 and len(next(general_bases(shifted(spectrum.rows, root.value)))) < len(root.names)


def write_case_spaces(
    sheet: Worksheet, spectrum: Spectrum, case: Case, roots: Sequence[Listed], whole: bool
) -> list[Space]:
    """With ``whole``, each eigenspace throughout the case; otherwise vectors that span it for nearly all values."""
    names, spaces = numbered(sheet.fresh("ξ", "η").name), list[Space]()
    with sheet.inside("spectral.vectors" if roots == spectrum.roots else "spectral.repeated"):
        for root in roots:
            matrix = shifted_term(spectrum.matrix, value_term(sheet, root)) if root.value else spectrum.matrix
            rows = shifted(spectrum.rows, root.value) if root.value else spectrum.rows
            heading = say("spectral.for-value", value=chain(root.name, sheet.term(root.value)), matrix=matrix)
            with sheet.inside(heading, role="note"):
                basis = _write_solutions(sheet, matrix, rows, names, WideCase.of(case), len(root.names) * whole)
            spaces.append(Space(root, basis))
    return spaces


def _write_solutions(
    sheet: Worksheet, matrix: Term, rows: Matrix, names: Iterator[Term], case: WideCase, multiplicity: int
) -> list[Named]:
    """By elimination if it gets through. A ``multiplicity`` asks for vectors that are a basis throughout the case."""
    work = Elimination(rows, case=case)
    with suppress(Split):
        work.reduce()
        if _is_usable(work, case) and not _has_quotient_of_roots(work.rows):
            return write_null_space(sheet, matrix, rows, names, case)
    vectors = _steadiest(rows, case)
    rank = len(rows) - len(vectors)
    if len(vectors) < multiplicity:
        case.need_some_nonzero(minors(rows, rank))
    if multiplicity:
        case.need_some_nonzero(minors(vectors, len(vectors)))
    own, needed = (angles(*(entry for row in part for entry in row), fixed=True) for part in (rows, vectors))
    plain = chain(matrix, sheet.matrix(rows))
    if set(needed) - set(own):
        sheet.note("spectral.half-angle", plain.then("=", sheet.matrix(in_half_angles(rows, own[0]))))
    else:
        sheet.note(None, work.shown(sheet, matrix) if _is_usable(work, case) else plain)
    basis = [Named(next(names), vector) for vector in vectors]
    theorem = EvidentSolutions(matrix, tuple(vector.name for vector in basis), rank if multiplicity else None)
    sheet.note(theorem, *solving(sheet, matrix, basis))
    return basis


def _is_usable(work: Elimination, case: Case) -> bool:
    """Elimination leaves sin² + cos² − 1 standing, and dividing by 1 + √a brings in a pole at a = 1."""
    moves = (move for stage in work.stages for move in stage.moves if not isinstance(move, Swap))
    factors = [factor for _, parts in moves for factor, _ in parts]
    entries = [entry for stage in work.stages for row in stage.rows for entry in row if entry != 0]
    has_pole = not all(case.is_nonzero(denominator(value)) for value in (*factors, *entries))
    return not has_pole and all(entry and not angles(denominator(entry)) for entry in entries)


def _has_quotient_of_roots(rows: Matrix) -> bool:
    """The equations that such a reduced form gives are harder to read than their solution."""
    entries = [entry for row in rows for entry in row]
    return any(varying_roots(entry) and symbols(denominator(entry), dividing_roots(entry)) for entry in entries)


def _steadiest(rows: Matrix, case: WideCase) -> Rows:
    """A basis that stays independent throughout the case, if some choice of free unknowns gives one."""
    for vectors in general_bases(rows):
        with suppress(Split):
            case.need_some_nonzero(minors(vectors, len(vectors)))
            return vectors
    return next(general_bases(rows))
