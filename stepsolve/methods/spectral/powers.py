"""Aⁿ and Aⁿv, by eigenvectors, or by the Jordan form when there are too few."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from stepsolve.exact.numbers import ONE, ZERO, Scalar, coefficients, divide, symbols
from stepsolve.messages.errors import InputError, Undecided
from stepsolve.methods import arithmetic
from stepsolve.methods.arithmetic import Matrix, Rows
from stepsolve.methods.linear.calculator import Calculator
from stepsolve.methods.linear.cofactors import value_of
from stepsolve.methods.linear.inverse import write_inverse
from stepsolve.methods.roots import Listed
from stepsolve.methods.spectral.characteristic import Spectrum, shifted, write_eigenvalues
from stepsolve.methods.spectral.eigen import defect_of
from stepsolve.methods.spectral.eigenspaces import write_eigenspaces
from stepsolve.methods.spectral.jordan import Block, rank_of, similarity, write_blocks
from stepsolve.methods.spectral.modes import Exponent, Mode, summed, weight
from stepsolve.methods.spectral.short_powers import by_structure
from stepsolve.methods.worksheet import Worksheet
from stepsolve.model import build as b
from stepsolve.model.claims import Assume, Chain, System, chain, define, relation
from stepsolve.model.steps import Work, say
from stepsolve.model.terms import Mul, Num, Pow, Sym, Term
from stepsolve.questions.goal import Input
from stepsolve.questions.spectral import Power, Raised


def _by_form(sheet: Worksheet, target: Term, spectrum: Spectrum, n: Exponent, vector: Input | None) -> Term:
    with sheet.inside("spectral.vectors"):
        spaces = write_eigenspaces(sheet, spectrum)
    blocks = write_blocks(sheet, spectrum, spaces)
    defective = any(len(each.vectors) > 1 for each in blocks)
    p, form = Sym("P"), Sym("J" if defective else "Λ" if sheet.lang == "zh" else "D")
    columns = arithmetic.transposed([each.entries for block in blocks for each in block.vectors])
    similar = chain(spectrum.matrix, Mul((p, form, b.inverse(p))))
    factors, defect = similarity(sheet, blocks, p, form), defect_of(spectrum.matrix, spaces)
    sheet.step(
        replace(defect, wording="power.jordan") if defect else "power.diagonal", factors.P, factors.form, similar
    )
    right = columns
    if columns != arithmetic.identity(len(columns)):
        with sheet.inside(say("calc.inverse", operand=p), detail="normal"), sheet.continuing():
            right = write_inverse(sheet, p, columns) or []
    tail: list[Term] = [b.inverse(p)]
    if vector:
        right, tail = arithmetic.product(right, vector.rows), [*tail, vector.name]
        sheet.note("power.coordinates", chain(Mul(tuple(tail)), sheet.matrix(right)))
    inner = _block_powers(sheet, n, blocks)
    sheet.step("power.blocks" if defective else "power.entries", chain(Pow(form, n), inner))
    result = summed(sheet, n, _modes(blocks, columns, right))
    put_in = Mul((sheet.matrix(columns), inner, sheet.matrix(right)))
    sheet.step("power.multiply", chain(target, Mul((p, Pow(form, n), *tail)), put_in, result))
    return result


def _first_power(rows: Matrix) -> int:
    """The least n from which a formula can hold: that at which the rank of the powers stops falling."""
    count, now = 1, rows
    while rank_of(after := arithmetic.product(now, rows)) < rank_of(now):
        count, now = count + 1, after
    return count


def _early_powers(sheet: Worksheet, name: Sym, rows: Matrix, count: int) -> list[Chain]:
    now, lines = rows, []
    for k in range(2, count):
        lines.append(chain(b.power(name, k), sheet.matrix(now := arithmetic.product(now, rows))))
    return lines


def _write_early_powers(sheet: Worksheet, name: Sym, rows: Matrix, when: System, count: int) -> None:
    sheet.step(say("power.nilpotent", when=Assume(when)))
    if lines := _early_powers(sheet, name, rows, count):
        sheet.note("power.early", *lines)


def _block_powers(sheet: Worksheet, n: Exponent, blocks: Sequence[Block]) -> Term:
    places = [(number, k, block.value) for number, block in enumerate(blocks) for k in range(len(block.vectors))]
    return b.matrix(
        [weight(sheet, n, value, j - i) if own == other and j >= i else 0 for other, j, _ in places]
        for own, i, value in places
    )


def _modes(blocks: Sequence[Block], columns: Matrix, right: Matrix) -> list[Mode]:
    found: dict[tuple[Scalar, int], Rows] = {}
    start = 0
    for block in blocks:
        end = start + len(block.vectors)
        for order in range(end - start):
            part = arithmetic.product([row[start : end - order] for row in columns], right[start + order : end])
            before = found.get((block.value, order))
            found[block.value, order] = arithmetic.added(before, part) if before else part
        start = end
    return [Mode(value, order, rows) for (value, order), rows in found.items()]


def _projector(spectrum: Spectrum, root: Listed) -> Rows:
    """The polynomial in A that is I on this root's generalized eigenspace and 0 on the others."""
    rest = coefficients(spectrum.polynomial, spectrum.unknown)
    for _ in root.names:
        rest = divide(rest, [-root.value, ONE])[0]
    taylor, left = [], rest
    for _ in root.names:  # rest in powers of x − λ, and then its reciprocal as a series
        left, remainder = divide(left, [-root.value, ONE]) if left else ([], [])
        taylor.append(remainder[0] if remainder else ZERO)
    series: list[Scalar] = []
    for k in range(len(root.names)):
        series.append(((ONE if not k else ZERO) - arithmetic.dot(taylor[k:0:-1], series)) / taylor[0])
    nilpotent = arithmetic.scaled(-ONE, shifted(spectrum.rows, root.value))
    return arithmetic.product(_at_matrix(rest, spectrum.rows), _at_matrix(series, nilpotent))


def _at_matrix(polynomial: Sequence[Scalar], rows: Matrix) -> Rows:
    result = arithmetic.scaled(ZERO, rows)
    for coefficient in reversed(polynomial):
        result = arithmetic.added(arithmetic.product(result, rows), arithmetic.identity(len(rows)), coefficient)
    return result


def _by_projectors(sheet: Worksheet, target: Term, spectrum: Spectrum, n: Sym, vector: Input | None) -> Term:
    """With named roots P⁻¹ would mix them all, but each projector is a polynomial in its own root."""
    names, terms = [b.sym("G", *each.name.sub) for each in spectrum.roots], list[Term]()
    with sheet.inside("power.projectors"):
        for name, root in zip(names, spectrum.roots, strict=True):
            rows, nilpotent = _projector(spectrum, root), b.sub(spectrum.matrix, b.mul(root.name, b.IDENTITY))
            part, step, height = rows, arithmetic.scaled(-ONE, shifted(spectrum.rows, root.value)), 0
            while any(each for row in part for each in row):
                factors = [b.power(nilpotent, height)] * bool(height)
                terms.append(
                    b.mul(weight(sheet, n, root.value, height), *factors, name, *([vector.name] if vector else []))
                )
                part, height = arithmetic.product(step, part), height + 1
            sheet.note(
                None, define(name, sheet.matrix(rows)), chain(Mul((b.power(nilpotent, height), name)), b.ZERO_MATRIX)
            )
        sheet.note("power.projectors-sum", chain(b.add(*names), b.IDENTITY))
    return b.add(*terms)


def power(sheet: Worksheet, goal: Power) -> Work:
    given, n, vector = goal.matrix, goal.exponent, goal.vector
    size = len(given.rows)
    if vector and vector.shape[0] != size:
        raise InputError("power.lengths", order=size, length=vector.shape[0])
    if isinstance(n, Num) and n.value < 0 and not value_of(given.rows):
        raise InputError("power.singular")
    name, target = given.name, goal.target
    first = _first_power(given.rows) if isinstance(n, Sym) else 1
    when = System((relation(n, ">=", first),))
    is_high = isinstance(n, Sym) or n.value > 2 and all(isinstance(entry, Fraction) for entry in given.entries)
    if is_high and (short := by_structure(sheet, goal)):
        result = short
    elif first > 1 and not any(map(any, _at_matrix([*[ZERO] * first, ONE], given.rows))):
        sheet.step(
            "power.in-turn", *_early_powers(sheet, name, given.rows, first), chain(b.power(name, first), b.ZERO_MATRIX)
        )
        sheet.note(say("power.vanishes", when=Assume(when)))
        result = sheet.matrix(arithmetic.scaled(ZERO, vector.rows if vector else given.rows))
    elif isinstance(n, Num) and (abs(n.value) < 3 or symbols(*given.entries) or not _has_rational_roots(sheet, given)):
        sheet.step("power.directly")
        with sheet.continuing():
            calculator = Calculator(sheet, {name: given.rows, **({vector.name: vector.rows} if vector else {})})
            result = calculator.shown(calculator(target))
    else:
        spectrum = write_eigenvalues(sheet, name, given.rows)
        if first > 1:
            _write_early_powers(sheet, name, given.rows, when, first)
        if isinstance(n, Sym) and spectrum.head:
            result = _by_projectors(sheet, target, spectrum, n, vector)
        else:
            result = _by_form(sheet, target, spectrum, n, vector)
    sheet.answer(Raised(result, first))
    return sheet.work("power.title")


def _has_rational_roots(sheet: Worksheet, given: Input) -> bool:
    try:
        return all(
            isinstance(each.value, Fraction) for each in write_eigenvalues(sheet.scratch(), Sym("A"), given.rows).roots
        )
    except Undecided:
        return False
