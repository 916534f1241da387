"""The eigenvalues of a polynomial in A, of A⁻¹ or of A*, from those of A."""

from dataclasses import replace

from stepsolve.exact.numbers import Scalar
from stepsolve.exact.scalars import scalar_of
from stepsolve.messages.errors import InputError, Undecided, Undefined
from stepsolve.methods.linear.calculator import Calculator
from stepsolve.methods.spectral.characteristic import Spectrum, shifted, shifted_term
from stepsolve.methods.spectral.eigen import defect_of, eigenspace, write_spaces
from stepsolve.methods.spectral.eigenspaces import Named, numbered, value_term, write_null_space
from stepsolve.methods.worksheet import Worksheet, worked
from stepsolve.model import build as b
from stepsolve.model.claims import Define, chain, define
from stepsolve.model.steps import Work, say
from stepsolve.model.terms import (
    Add,
    Call,
    Const,
    Frac,
    Group,
    Mul,
    Neg,
    Num,
    Pow,
    Sym,
    Term,
    rebuild,
    substitute,
    walk,
)
from stepsolve.questions.goal import Input
from stepsolve.questions.spectral import Eigenspaces

A = Sym("A")


def _as_scalar(term: Term, own: Term, others: Term) -> Term:
    """The expression with an eigenvalue for A, 1 for the identity, and the product of the others for A*."""
    match term:
        case Sym() if term == A:
            return own
        case Const("identity"):
            return b.ONE
        case Call("adj", (operand,)) if operand == A:
            return others
        case Mul(factors) if b.IDENTITY in factors:
            return _as_scalar(b.mul(*(each for each in factors if each != b.IDENTITY)), own, others)
        case Num() | Const() | Add() | Neg() | Group() | Mul() | Frac() | Pow() | Call("sqrt", (Num(),)):
            return rebuild(term, lambda part: _as_scalar(part, own, others))
    raise InputError("eigen.of-form")


def _matrix(sheet: Worksheet, expression: Term, given: Input) -> list[list[Scalar]]:
    _as_scalar(expression, A, A)
    try:
        found = Calculator(sheet.scratch(), {A: given.rows})(expression)
    except (Undecided, Undefined) as error:
        raise InputError("calc.no-value", why=error.message) from None
    if not found.shape or found.term != expression:  # a bare number was added entry by entry
        raise InputError("eigen.of-form")
    return found.rows


def _write_values(sheet: Worksheet, spectrum: Spectrum, expression: Term) -> list[tuple[Sym, Scalar]]:
    """One new eigenvalue for each distinct eigenvalue of A."""
    found, lines = [], []
    values = {name: each.value for each in spectrum.roots for name in each.names}
    numbers: dict[Term, Term] = {name: value_term(sheet, each) for each in spectrum.roots for name in each.names}
    for root in spectrum.roots:
        name, others = b.sym("μ", *root.name.sub), [each for each in values if each != root.name]
        rest = Frac(b.det(A), root.name) if root.value else b.mul(*others)
        formula = _as_scalar(expression, root.name, rest)
        put_in = substitute(formula, numbers | {b.det(A): sheet.term(spectrum.determinant)})
        value = scalar_of(put_in, values.__getitem__)
        lines.append(Define(sheet.with_decimal(worked(name, formula, put_in, sheet.term(value)), value)))
        found.append((name, value))
    more = say("eigen.of-adjugate") if b.call("adj", A) in walk(expression) else ""
    sheet.step(say("eigen.of-values", matrix=expression, more=more), *lines)
    return found


def eigen_of(sheet: Worksheet, goal: Eigenspaces, expression: Term) -> Work:
    rows, name = _matrix(sheet, expression, goal.matrix), Sym("B")
    spectrum, spaces = write_spaces(sheet, A, goal.matrix.rows)
    groups: list[tuple[Sym, Scalar, int, list[Named]]] = []
    for space, (label, value) in zip(spaces, _write_values(sheet, spectrum, expression), strict=True):
        k = next((k for k, each in enumerate(groups) if not each[1] - value), len(groups))
        label, value, count, basis = groups.pop(k) if k < len(groups) else (label, value, 0, [])
        groups.insert(k, (label, value, count + len(space.root.names), [*basis, *space.basis]))
    sheet.note(say("calc.name-as", operand=expression, name=name), define(name, expression, sheet.matrix(rows)))
    more = numbered("η")
    for k, (label, value, count, basis) in enumerate(groups):
        if len(basis) < count and (defect := defect_of(A, spaces)):
            matrix, defective = shifted_term(name, label), replace(defect, wording="eigen.of-defective")
            with sheet.inside(say("eigen.of-more", defective=defective, value=label, matrix=matrix)):
                groups[k] = (label, value, count, write_null_space(sheet, matrix, shifted(rows, value), more))
    sheet.answer(tuple(eigenspace(label, count, basis) for label, _, count, basis in groups))
    sheet.check(
        None,
        *(chain(Mul((name, each.name)), Mul((label, each.name))) for label, _, _, basis in groups for each in basis),
    )
    return sheet.work("eigen.title")
