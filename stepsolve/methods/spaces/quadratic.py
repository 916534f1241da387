"""The standard form of a quadratic form, and its inertia."""

from collections.abc import Sequence

from stepsolve.exact.decide import sign
from stepsolve.inputs.forms import form_matrix
from stepsolve.inputs.matrices import without_symbols
from stepsolve.methods.spaces.squares import write_squares
from stepsolve.methods.spectral.characteristic import write_eigenvalues
from stepsolve.methods.spectral.diagonalize import diagonal_matrix, stated, values_of, write_orthogonal_basis
from stepsolve.methods.spectral.eigenspaces import write_eigenspaces
from stepsolve.methods.spectral.orthonormal import assembled
from stepsolve.methods.worksheet import Worksheet
from stepsolve.model import build as b
from stepsolve.model.claims import chain, define
from stepsolve.model.steps import Work, say
from stepsolve.model.terms import Mul, Sym, Term


def quadratic(sheet: Worksheet, form: Term, names: Sequence[Sym], method: str) -> Work:
    rows = without_symbols(form_matrix(form, names), "quadratic").rows
    sheet.reserve(form, *names)
    f, a, c, d = map(sheet.claim, "fACD")
    new = [b.sym(sheet.fresh("y", "u", "t").name, k + 1) for k in range(len(names))]
    sheet.problem(f"quadratic.problem-{method}", define(f, form))
    sheet.step(
        "quadratic.matrix", define(a, sheet.matrix(rows)), chain(f, Mul((b.matrix([names]), a, b.column(names))))
    )
    if method == "squares":
        change, weights = write_squares(sheet, f, rows, names, new)
        definition = define(c, b.inverse(sheet.fresh("B", "T")), sheet.matrix(change))
    else:
        spectrum = write_eigenvalues(sheet, a, rows)
        with sheet.inside("spectral.vectors"):
            spaces = write_eigenspaces(sheet, spectrum)
        weights, definition = (
            values_of(spaces),
            assembled(sheet, c, write_orthogonal_basis(sheet, spaces, sheet.fresh("q").name)),
        )
    standard = b.add(*(b.mul(sheet.term(weight), b.power(name, 2)) for weight, name in zip(weights, new, strict=True)))
    signs = list(map(sign, weights))
    counts = {"rank": len(signs) - signs.count(0), "positive": signs.count(1), "negative": signs.count(-1)}
    words = say(
        f"quadratic.answer-{method}", old=b.transpose(b.side_by_side(*names)) if names[1:] else names[0], matrix=c
    )
    sheet.answer(words, definition, stated(sheet, d, diagonal_matrix(weights)))
    sheet.answer(
        "quadratic.standard", chain(*[f] * (method == "squares"), Mul((b.matrix([new]), d, b.column(new))), standard)
    )
    sheet.answer(say("quadratic.inertia", **counts))
    sheet.check(None, chain(Mul((b.transpose(c), a, c)), d))
    variables = [name.spelling for name in names]
    given = {"form": form, "unknowns": b.column(names), "orthogonal": method == "orthogonal"}
    return sheet.work(
        "spaces.quadratic", "quadratic.title", given, {"A": a, "C": c, "D": d, **counts, "variables": variables}, method
    )
