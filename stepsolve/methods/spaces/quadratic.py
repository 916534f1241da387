"""The standard form of a quadratic form, its inertia and its normal form."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from stepsolve.exact.numbers import ONE, Scalar, symbols
from stepsolve.methods.arithmetic import Matrix
from stepsolve.methods.parameters.case import Case, Split
from stepsolve.methods.parameters.splitting import by_cases
from stepsolve.methods.roots import either_root
from stepsolve.methods.spaces.squares import has_no_square, quadratic_form, write_after_substituting, write_squares
from stepsolve.methods.spectral.characteristic import write_eigenvalues
from stepsolve.methods.spectral.diagonalize import (
    diagonal_matrix,
    stated,
    values_of,
    write_case_units,
    write_orthogonal_basis,
)
from stepsolve.methods.spectral.eigenspaces import write_eigenspaces
from stepsolve.methods.spectral.orthonormal import assembled
from stepsolve.methods.spectral.parametric import wide_domain, write_general_spectrum
from stepsolve.methods.worksheet import Worksheet
from stepsolve.model import build as b
from stepsolve.model.claims import Chain, Define, Sign, chain, define, relation
from stepsolve.model.steps import Work, say
from stepsolve.model.terms import Mul, Sym, Term
from stepsolve.model.theorems.spaces import CoefficientSigns, FormMatrix
from stepsolve.questions.spaces import QuadraticForm, Scaling, StandardForm, numbered_names, sum_of_squares

_SIGNS: dict[int, Sign] = {-1: "<", 0: "=", 1: ">"}
Change = tuple[Define, list[Scalar]]  # C, and the coefficients of the squares


@dataclass(frozen=True, slots=True)
class Letters:
    """Of the three matrices, and of the variables of the standard form and of the normal form."""

    A: Sym
    C: Sym
    D: Sym
    new: str
    last: str
    middle: str  # of the variables that first give a form some squares, if it has none


def quadratic(sheet: Worksheet, goal: QuadraticForm, rows: Matrix) -> Work:
    """``rows`` are those of the form's matrix. A change of variables that serves every case is worked only once."""
    a = goal.matrix.name if goal.matrix else sheet.claim("A")
    middle = sheet.claim(*"yut").name if has_no_square(rows) and not goal.orthogonal else ""
    new, last = (sheet.claim(*own).name for own in (("zvs", "wrq") if middle else ("yut", "zwv")))
    letters = Letters(a, sheet.claim("C"), sheet.claim("D"), new, last, middle)
    whole = wide_domain(sheet, rows)
    if not goal.matrix:
        as_product = Mul((b.matrix([goal.unknowns]), a, b.column(goal.unknowns)))
        sheet.step(FormMatrix(a), define(a, sheet.matrix(rows)), chain(goal.name, as_product))
    write_change = _method(sheet, goal, rows, letters)
    shared = write_change(sheet, whole) if not whole.parametric or _gets_through(write_change, sheet, whole) else None
    is_stated = shared is not None and not _gets_through(lambda _, case: _signs(shared[1], case), sheet, whole)
    if shared and is_stated:
        _write_standard(sheet, goal, letters, shared, sheet.matrix(rows))

    def solve(sheet: Worksheet, case: Case) -> StandardForm:
        change, general = shared or write_change(sheet, case)
        (weights,), signs = case.put([general]), _signs(general, case)
        _write_signs(sheet, weights, signs)
        terms, diagonal = tuple(map(sheet.factored, weights)), _diagonal(sheet, letters.D, weights)
        answer = StandardForm(a, change, diagonal, terms, letters.new, letters.last, signs.count(1), signs.count(-1))
        if is_stated:
            answer = replace(answer, C=letters.C, D=letters.D)
        sheet.answer(replace(answer, scaling=_scaling(sheet, weights, signs)))
        if is_stated:
            return answer
        sheet.check(None, _congruence(letters, found := change.chain.exact_end, sheet.matrix(case.put(rows))))
        return replace(answer, C=found, D=diagonal.chain.exact_end)

    by_cases(sheet, whole, solve)
    return sheet.work("quadratic.title", goal.method)


def _method(
    sheet: Worksheet, goal: QuadraticForm, rows: Matrix, letters: Letters
) -> Callable[[Worksheet, Case], Change]:
    """What writes the change of variables in a case. The work before any case is written here."""

    def by_squares(sheet: Worksheet, case: Case) -> Change:
        own, new = case.put(rows), numbered_names(letters.new, len(rows))
        if case.values:
            sheet.note("spectral.put-in", chain(goal.name, quadratic_form(sheet, own, goal.unknowns)))
        if letters.middle:
            middle = numbered_names(letters.middle, len(rows))
            change, weights = write_after_substituting(sheet, goal.name, own, goal.unknowns, middle, new)
        else:
            change, weights = write_squares(sheet, goal.name, own, goal.unknowns, new, case)
        return define(letters.C, sheet.matrix(change)), weights

    def by_numbers(sheet: Worksheet, case: Case) -> Change:
        spectrum = write_eigenvalues(sheet, letters.A, rows)
        with sheet.inside("spectral.vectors"):
            spaces = write_eigenspaces(sheet, spectrum)
        units = write_orthogonal_basis(sheet, letters.A, spaces, sheet.fresh("q").name)
        return assembled(sheet, letters.C, units), values_of(spaces)

    def by_family(sheet: Worksheet, case: Case) -> Change:
        units, weights = write_case_units(sheet, general, case)
        return assembled(sheet, letters.C, units), weights

    if not goal.orthogonal:
        return by_squares
    if not symbols(*(entry for row in rows for entry in row)):
        return by_numbers
    general = write_general_spectrum(sheet, letters.A, rows)
    return by_family


def _gets_through(write: Callable[[Worksheet, Case], object], sheet: Worksheet, case: Case) -> bool:
    try:
        write(sheet.scratch(), case)
    except Split:
        return False
    return True


def _signs(weights: Sequence[Scalar], case: Case) -> list[int]:
    return list(map(case.sign_of, case.put([weights])[0]))


def _diagonal(sheet: Worksheet, name: Sym, weights: Sequence[Scalar]) -> Define:
    """With parameters the entries are factored, since their signs are what the cases turn on."""
    rows = diagonal_matrix(weights)
    if not symbols(*weights):
        return stated(sheet, name, rows)
    return define(name, b.matrix(map(sheet.factored, row) for row in rows))


def _congruence(letters: Letters, change: Term, form: Term) -> Chain:
    pairs = (letters.C, letters.A), (change, form)
    return chain(*(Mul((b.transpose(c), a, c)) for c, a in pairs), letters.D)


def _write_standard(sheet: Worksheet, goal: QuadraticForm, letters: Letters, change: Change, form: Term) -> None:
    definition, weights = change
    new = numbered_names(letters.new, len(weights))
    words = say("quadratic.change", old=goal.column, matrix=letters.C)
    sheet.step(
        words, definition, _diagonal(sheet, letters.D, weights), _congruence(letters, definition.chain.exact_end, form)
    )
    sheet.note("quadratic.shared", goal.in_new(letters.D, new, sum_of_squares(map(sheet.factored, weights), new)))


def _write_signs(sheet: Worksheet, weights: Sequence[Scalar], signs: Sequence[int]) -> None:
    varying = {weight: side for weight, side in zip(weights, signs, strict=True) if symbols(weight)}
    if varying:
        lines = (relation(sheet.factored(weight), _SIGNS[side], 0) for weight, side in varying.items())
        sheet.note(CoefficientSigns(tuple(lines)))


def _scaling(sheet: Worksheet, weights: Sequence[Scalar], signs: Sequence[int]) -> Scaling:
    places = [place for side in (1, -1, 0) for place, own in enumerate(signs) if own == side]
    scales = (either_root(weights[place] * signs[place]) if signs[place] else ONE for place in places)
    return tuple(zip(map(sheet.factored, scales), places, strict=True))
