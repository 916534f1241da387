"""A quadratic form as its symmetric matrix."""

import re
from collections.abc import Sequence
from typing import Any

from stepsolve.exact.calculus import derivative
from stepsolve.exact.decide import is_real
from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import symbols, total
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


def read_matrix_or_form(source: Any, named: Any) -> Given:
    """One expression in several letters is a form. Its variables are the letters with subscripts, if it has any."""
    if not isinstance(source, str) or file_named(source) or re.search(r"[;；\n&\[]|diag|^[^(]*[,，]", source):
        return read_square(source, "spectral")
    if not named and len(set(re.findall(r"[A-Za-z]_?\{?\d*", source))) < 2:
        return read_square(source, "spectral")
    form = read_expression(source)
    indexed = [each for each in names_in(form) if each.sub]
    return form_matrix(form, read_unknowns(named or declared_unknowns(source), indexed or [form]))
