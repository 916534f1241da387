"""That a set given by polynomials is bounded, one variable after another."""

from collections.abc import Sequence
from fractions import Fraction

from stepsolve.exact.decide import sign
from stepsolve.exact.numbers import ZERO, Scalar
from stepsolve.exact.polynomials import Monomials, Unknowns, affine_row, has_degree, monomial, monomials
from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.kernel.algebra.signs import ALLOWED, Known
from stepsolve.kernel.certificates.conditions import is_so
from stepsolve.kernel.certificates.minimum import dot
from stepsolve.kernel.certificates.shapes import is_definite
from stepsolve.kernel.core.citing import require
from stepsolve.model.certificates import Bound, Factor, Growth, Quotient

Sides = set[tuple[int, int]]  # (j, 1): variable j is bounded above; (j, −1): below


def check_bounded(
    rows: list[Scalar], equal: list[bool], unknowns: Unknowns, bounds: Sequence[Bound], known: Known
) -> None:
    """The points are bounded at which each row is zero, if ``equal`` says so, or else is not positive."""
    sides: Sides = set()
    for bound in bounds:
        if isinstance(bound, Growth):
            require(all(e or is_so(w, ">=") for w, e in zip(bound.weights, equal, strict=True)), "the weights' signs")
            sides |= _outgrown(_table(dot(bound.weights, rows), unknowns), dict(bound.leads), sides, unknowns, known)
        elif isinstance(bound, Factor):  # c − a·y ≤ 0, with c positive and a not negative, makes y positive
            row, y = bound.sign * rows[bound.constraint], unknowns[bound.variable]
            require((bound.sign == 1 or equal[bound.constraint]) and has_degree(1, row, (y,)), "a linear constraint")
            slope, rest = affine_row(row, (y,))
            require(known.shows(rest, ALLOWED[">"]) and known.shows(bound.side * slope, ALLOWED["<="]), "the signs")
            known = known.given((bound.side * y.value(), ALLOWED[">"]))
            sides.add((bound.variable, -bound.side))
        else:
            _check_quotient(bound, rows, equal, unknowns, known)
            sides |= {(bound.variable, 1), (bound.variable, -1)}
    require(len(sides) == 2 * len(unknowns), "a bound on every variable")


def _table(value: Scalar, unknowns: Unknowns) -> Monomials:
    found = monomials(value, unknowns)
    require(found is not None, "a polynomial")
    return found or {}


def _outgrown(table: Monomials, leads: dict[int, int], sides: Sides, unknowns: Unknowns, known: Known) -> Sides:
    """A polynomial that stays at most zero bounds its leading powers, if every other term is bounded below or is of
    lower order in them. Squares may also lead together, as a positive definite form."""
    size = len(unknowns)

    def key(*powers: tuple[int, int]) -> tuple[int, ...]:
        return tuple(sum(e for own, e in powers if own == j) for j in range(size))

    def rises(j: int, exponent: int) -> bool:
        side = sign(table.get(key((j, exponent)), ZERO))
        return side > 0 if exponent % 2 == 0 else (j, -side) in sides

    leading = {key(each) for each in leads.items()}
    require(leading <= set(table) and all(e > 0 for e in leads.values()), "the leading powers")
    if set(leads.values()) == {2}:
        form = Mat.of((table.get(key((i, 1), (j, 1)), ZERO) / (1 if i == j else 2) for j in leads) for i in leads)
        if is_definite(form, known):
            leading = {key((i, 1), (j, 1)) for i in leads for j in leads}
    for exponents in set(table) - leading:
        used = [(j, e) for j, e in enumerate(exponents) if e]
        lower = sum(Fraction(e, leads[j]) for j, e in used if j in leads) < 1
        lower = lower and all(j in leads or {(j, 1), (j, -1)} <= sides for j, _ in used)
        below = len(used) == 1 and rises(*used[0])
        require(
            lower or below or known.shows(table[exponents] * monomial(exponents, unknowns), ALLOWED[">="]), "a term"
        )
    if all(rises(*each) for each in leads.items()):
        return {(j, side) for j in leads for side in (1, -1)}
    (j, exponent), *others = leads.items()
    require(not others and exponent % 2, "the signs of the leading powers")
    return {(j, sign(table[key((j, exponent))]))}


def _check_quotient(bound: Quotient, rows: list[Scalar], equal: list[bool], unknowns: Unknowns, known: Known) -> None:
    """With no variable negative, a row of positive terms bounds each above, and c − am ≤ 0 keeps m away from zero."""
    require(all(known.shows(each.value(), ALLOWED[">="]) for each in unknowns), "no negative variable")
    for index, side, exponents, power in bound.factors:
        table = dict(_table(side * rows[index], unknowns))
        constant = table.pop((0,) * len(unknowns), ZERO)
        require(exponents in table and (side == 1 or equal[index]), "a monomial of a constraint")
        above = all(sign(each) > 0 for each in table.values())
        require(above if power > 0 else len(table) == 1 and sign(constant) > 0 and not above, "a bounded monomial")
    made = [sum(power * exponents[j] for _, _, exponents, power in bound.factors) for j in range(len(unknowns))]
    require(made == [j == bound.variable for j in range(len(unknowns))], "the product")
