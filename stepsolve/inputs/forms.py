"""A quadratic form as its symmetric matrix."""

import re
from collections.abc import Callable, Sequence
from itertools import combinations, combinations_with_replacement
from typing import Any, NamedTuple

from stepsolve.exact.calculus import derivative
from stepsolve.exact.decide import is_real
from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import Scalar, symbols, total
from stepsolve.exact.scalars import scalar_of
from stepsolve.exact.written import written
from stepsolve.inputs.files import file_named
from stepsolve.inputs.formulas import declared_unknowns, read_expression, read_unknowns
from stepsolve.inputs.matrices import Given, read_square
from stepsolve.limits import within
from stepsolve.messages.errors import InputError, Undecided, Undefined
from stepsolve.model import build
from stepsolve.model.steps import say
from stepsolve.model.terms import Sym, Term, names_in


def form_matrix(form: Term, names: Sequence[Sym]) -> Given:
    within("variables", len(names))
    unknowns = list(map(symbol, names))
    try:
        value = scalar_of(form)
        rows = [[derivative(derivative(value, a), b) / 2 for b in unknowns] for a in unknowns]
    except (Undecided, Undefined) as error:
        raise InputError("calc.no-value", why=error.message) from None
    entries = [each for row in rows for each in row]
    products = (a.value() * b.value() for a in unknowns for b in unknowns)
    is_form = value == total(entry * each for entry, each in zip(entries, products, strict=True))
    if not (names and is_form and all(map(is_real, entries))) or symbols(*entries) & set(unknowns):
        raise InputError("quadratic.not-quadratic")
    note = say("input.form-matrix", form=form, names=list(names))
    return Given(build.matrix(map(written, row) for row in rows), rows, (note,))


def collected_form(rows: Sequence[Sequence[Scalar]], names: Sequence[Sym], write: Callable[[Scalar], Term]) -> Term:
    """The form of a symmetric matrix, with one term for each square and product."""
    return build.add(
        *(
            build.mul(write(rows[i][i]), build.power(names[i], 2))
            if i == j
            else build.mul(write(2 * rows[i][j]), names[i], names[j])
            for i, j in combinations_with_replacement(range(len(names)), 2)
        )
    )


def _may_be_matrix(source: Any) -> bool:
    if not isinstance(source, str):
        return not hasattr(source, "as_coeff_Add") or hasattr(source, "shape")  # a SymPy scalar is none
    return bool(file_named(source) or re.search(r"[;；\n&\[]|diag|^[^(]*[,，]", source))


def read_matrix_or_form(source: Any, named: Any) -> Given:
    """One expression in several letters is a form. Its variables are the letters with subscripts, if it has any."""
    if not isinstance(source, str) or _may_be_matrix(source):
        return read_square(source, "spectral")
    if not named and len(set(re.findall(r"[A-Za-z]_?\{?\d*", source))) < 2:
        return read_square(source, "spectral")
    form = read_expression(source)
    return form_matrix(form, read_unknowns(named or declared_unknowns(source), _indexed(form) or [form]))


def _indexed(form: Term) -> list[Sym]:
    return [each for each in names_in(form) if each.sub]


class Quadratic(NamedTuple):
    form: Term
    names: list[Sym]
    matrix: Given
    is_typed_as_matrix: bool = False


def read_quadratic(source: Any, named: Any) -> Quadratic:
    """A form, which may have square brackets in it; failing that, its matrix."""
    try:
        return _read_form(source, named)
    except InputError:
        if not _may_be_matrix(source):
            raise
    return _read_form_matrix(source, named)


def _read_form(source: Any, named: Any) -> Quadratic:
    """Unless it is a form in all its letters, those with no subscript are parameters."""
    form, named = read_expression(source), named or declared_unknowns(source)
    names = read_unknowns(named, [form])
    try:
        return Quadratic(form, names, form_matrix(form, names))
    except InputError:
        if named or not _indexed(form):
            raise
    return Quadratic(form, _indexed(form), form_matrix(form, _indexed(form)))


def _read_form_matrix(source: Any, named: Any) -> Quadratic:
    given = read_square(source, "spectral")
    size, letters = len(given.rows), names_in(given.term)
    if not all(map(is_real, given.entries)):
        raise InputError("quadratic.not-real")
    for i, j in combinations(range(size), 2):
        if given.rows[i][j] - given.rows[j][i]:
            raise InputError("quadratic.not-symmetric", row=i + 1, column=j + 1)
    letter = build.first_free("xuv", {name.name for name in letters}).name
    names = read_unknowns(named, ()) or [build.sym(letter, k + 1) for k in range(size)]
    if len(names) != size or set(names) & set(letters):
        raise InputError("quadratic.variables", count=size)
    return Quadratic(collected_form(given.rows, names, written), names, given, is_typed_as_matrix=True)
