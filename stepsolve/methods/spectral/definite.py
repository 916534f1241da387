"""Definiteness, by principal minors or by eigenvalues, of the symmetric part."""

import itertools
from collections.abc import Iterable, Sequence

from stepsolve.exact.decide import sign
from stepsolve.exact.numbers import ONE, Scalar, symbols
from stepsolve.limits import within
from stepsolve.messages.errors import InputError
from stepsolve.methods import arithmetic
from stepsolve.methods.arithmetic import Matrix, Rows
from stepsolve.methods.linear.cofactors import value_of
from stepsolve.methods.linear.determinant import determinant
from stepsolve.methods.parameters.case import Case
from stepsolve.methods.parameters.splitting import by_cases, domain
from stepsolve.methods.spectral.characteristic import write_eigenvalues
from stepsolve.methods.spectral.orthonormal import flipped
from stepsolve.methods.worksheet import Worksheet
from stepsolve.model import build as b
from stepsolve.model.claims import Define, Sign, chain, define, relation
from stepsolve.model.steps import Work
from stepsolve.model.terms import Sym, Term
from stepsolve.model.theorems.linear import Singular
from stepsolve.model.theorems.spectral import Definite, Definiteness, LeadingMinor, SymmetricPart
from stepsolve.questions.spectral import KindOfForm

_MOST_FOR_ALL_MINORS = 4
_SIGNS: dict[int, Sign] = {-1: "<", 0: "=", 1: ">"}
Minor = tuple[int, int]  # its order and its sign


def _principal(rows: Matrix, which: Iterable[int]) -> Rows:
    kept = list(which)
    return [[rows[i][j] for j in kept] for i in kept]


def kind_from_signs(signs: Iterable[int]) -> Definiteness:
    kinds: dict[tuple[int, ...], Definiteness] = {
        (1,): "positive",
        (-1,): "negative",
        (0, 1): "positive-semi",
        (-1, 0): "negative-semi",
        (0,): "zero",
    }
    return kinds.get(tuple(sorted(set(signs))), "indefinite")


def _possible_sides(minors: Sequence[Minor]) -> list[int]:
    """1 if the minors so far allow positive semidefiniteness, −1 if negative."""
    return [side for side in (1, -1) if all(side**order * own >= 0 for order, own in minors)]


def _by_eigenvalues(sheet: Worksheet, name: Term, rows: Matrix) -> Definiteness:
    roots = write_eigenvalues(sheet, name, rows).roots
    kind = kind_from_signs(sign(each.value) for each in roots)
    lines = (relation(each.name, _SIGNS[sign(each.value)], 0) for each in roots)
    sheet.step(Definite(name, kind, "eigenvalues"), *lines)
    return kind


def _write_leading(sheet: Worksheet, matrix: Term, rows: Matrix) -> list[tuple[Sym, Scalar]]:
    letter = sheet.fresh("Δ" if sheet.lang == "zh" else "D").name
    names, values = [b.sym(letter, k + 1) for k in range(len(rows))], []
    with sheet.inside("definite.leading"):
        for order, name in enumerate(names, 1):
            whole = [b.det(matrix)] if order == len(rows) else []
            work = determinant(sheet, _principal(rows, range(order)), name, *whole, short=True)
            line = Define(work.chain) if order > 1 else define(name, sheet.entry(work.value))
            with sheet.inside(None, line, LeadingMinor(matrix, order, name), role="note"):
                work.write_minors(sheet)
            values.append(work.value)
    return list(zip(names, values, strict=True))


def _by_minors(
    sheet: Worksheet, name: Term, rows: Matrix, leading: list[tuple[Sym, Scalar]], case: Case
) -> Definiteness:
    size, signs = len(rows), dict[int, int]()
    values = case.put([[value for _, value in leading]])[0]
    for k in sorted(range(size), key=lambda k: -k if symbols(values[k]) else k - 2 * size):  # numbers first: no split
        signs[k + 1] = case.sign_of(values[k])
        if not _possible_sides(list(signs.items())):
            break
    seen: list[Minor] = sorted(signs.items())
    lines = [relation(leading[order - 1][0], _SIGNS[own], 0) for order, own in seen]
    if not _possible_sides(seen):
        sheet.step(Definite(name, "indefinite", "minors"), *lines)
        return "indefinite"
    if seen[-1][1]:
        kind: Definiteness = (
            "indefinite" if not all(own for _, own in seen) else "positive" if seen[0][1] > 0 else "negative"
        )
        sheet.step(Definite(name, kind, "regular" if kind == "indefinite" else "minors"), *lines)
        return kind
    sheet.step(Singular(name, "definite.singular"), *lines)
    if size > _MOST_FOR_ALL_MINORS:
        return _by_eigenvalues(sheet, name, rows)
    lines = []
    for which in (each for k in range(1, size) for each in itertools.combinations(range(size), k)):
        if which[-1] >= len(which) and _possible_sides(seen):
            part = _principal(rows, which)
            seen.append((len(which), case.sign_of(value := value_of(part))))
            is_entry = len(which) == 1
            line = chain(*([] if is_entry else [b.det(sheet.matrix(part))]), sheet.factored(value))
            if value:
                lines.append(line.then(_SIGNS[seen[-1][1]], 0))
            elif not is_entry:
                lines.append(line)
    sides = _possible_sides(seen)
    kind = kind_from_signs([0, *sides]) if len(sides) == 1 else "zero" if sides else "indefinite"
    sheet.note(Definite(name, kind, "all"), *lines)
    return kind


def definite(sheet: Worksheet, goal: KindOfForm, method: str | None) -> Work:
    name, given = goal.matrix.name, goal.matrix
    rows, part, method = given.rows, name, method or "minors"
    if symbols(*given.entries):
        within("parametric-definite", len(rows))
        if method == "eigenvalues":
            raise InputError("definite.parameters")
    whole = domain(sheet, rows)
    if any(a - c for pair in zip(rows, arithmetic.adjoint(rows), strict=True) for a, c in zip(*pair, strict=True)):
        part, rows = sheet.fresh("S"), arithmetic.scaled(ONE / 2, arithmetic.added(rows, arithmetic.adjoint(rows)))
        formula = b.mul(ONE / 2, b.add(name, flipped(name, given.rows)))
        sheet.step(SymmetricPart(name, part), define(part, formula, sheet.matrix(rows)))
    leading = _write_leading(sheet, part, rows) if method == "minors" else []

    def solve(sheet: Worksheet, case: Case) -> Definiteness:
        own = case.put(rows)
        kind = _by_minors(sheet, part, own, leading, case) if leading else _by_eigenvalues(sheet, part, own)
        sheet.answer(kind)
        return kind

    by_cases(sheet, whole, solve)
    return sheet.work("definite.title", method)
