"""The entries of a matrix of any order, at places that are linear forms; and whether a formula is always defined."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import combinations

import sympy as sp

from stepsolve.exact.bridge import from_sympy
from stepsolve.exact.indexed import Expr, expression, opened
from stepsolve.kernel.algebra.indexed import factors, is_zero
from stepsolve.kernel.decide.naturals import UNKNOWNS, Form, for_all, holds
from stepsolve.messages.errors import Undecided
from stepsolve.model.patterns import COLUMN, NOT_NEGATIVE, ROW, ZERO, Pattern, contains, divisors
from stepsolve.model.terms import Big, Sym, Term


def is_between(low: Form, place: Form, high: Form) -> bool:
    return holds(place - low, NOT_NEGATIVE) and holds(high - place, NOT_NEGATIVE)


def is_same(first: Form, second: Form) -> bool:
    return holds(first - second, ZERO)


@lru_cache(maxsize=8192)
def _value(formula: Term, letter: Sym, count: Form, row: Form, column: Form) -> Expr:
    return expression(formula, {letter: count.expr, ROW: row.expr, COLUMN: column.expr})


@dataclass(frozen=True)
class Lines:
    """A matrix by its rows or, ``turned``, by its columns: an entry is at a place along a line."""

    pattern: Pattern
    turned: bool = False

    def size(self, count: Form) -> Form:
        return count * self.pattern.order.times + self.pattern.order.plus

    def formula(self, count: Form, line: Form, place: Form) -> Term:
        return self.pattern.formula(*self._cell(line, place), self.size(count), holds)

    def entry(self, count: Form, line: Form, place: Form) -> Expr:
        return _value(self.formula(count, line, place), self.pattern.order.count, count, *self._cell(line, place))

    def along(self, formula: Term, count: Form, line: Expr, place: Expr) -> Expr:
        row, column = (place, line) if self.turned else (line, place)
        return expression(formula, {self.pattern.order.count: count.expr, ROW: row, COLUMN: column})

    def _cell(self, line: Form, place: Form) -> tuple[Form, Form]:
        return (place, line) if self.turned else (line, place)

    def everywhere(self, test: Callable[..., bool], count: Form, *others: Form) -> bool:
        """Whether ``test(count, line, place, *others)`` is true at each entry."""

        def inside(count: Form, line: Form, place: Form, *others: Form) -> bool:
            is_entry = all(is_between(Form(1), own, self.size(count)) for own in (line, place))
            return not is_entry or test(count, line, place, *others)

        return for_all(inside, count, Form.from_on(1, 1), Form.from_on(1, 2), *others)

    def parts(self, count: Form, line: Form) -> tuple[Term, list[Form]]:
        """The formula that the line has at all but a few places, and those places."""
        size, special = self.size(count), list[Form]()
        for region, formula in self.pattern.pieces:
            slopes = [bound.row if self.turned else bound.column for bound in region]
            if not any(slopes):
                if contains(region, line, line, size, holds):
                    return formula, special
                continue
            pins = [
                (bound, slope) for bound, slope in zip(region, slopes, strict=True) if bound.signs == ZERO and slope
            ]
            if not pins:
                break
            place = pins[0][0].at(*self._cell(line, Form(0)), size) * -pins[0][1]
            if is_between(Form(1), place, size) and not any(is_same(place, other) for other in special):
                special.append(place)
        raise Undecided("pattern.undecided")


def determinant_at(pattern: Pattern, count: int) -> Expr:
    lines, places = Lines(pattern), [Form(k + 1) for k in range(pattern.order.at(count))]
    rows = [[opened(lines.entry(Form(count), row, column)) for column in places] for row in places]
    return sp.Matrix(rows).det(method="berkowitz")


def is_defined(term: Term, counts: dict[Term, Form]) -> bool:
    """Whether each divisor, at every value of the counts and of the indices, is other than 0 for some letters."""
    fresh = [Form.from_on(0, k) for k in range(len(UNKNOWNS)) if not any(own.multiples[k] for own in counts.values())]
    return all(
        len(within) <= len(fresh)
        and for_all(partial(_is_nonzero_within, divisor, within, list(counts)), *counts.values(), *fresh[: len(within)])
        for divisor, within in divisors(term)
    )


def _is_nonzero_within(divisor: Term, within: tuple[Big, ...], counts: list[Term], *forms: Form) -> bool:
    values = {count: form.expr for count, form in zip(counts, forms, strict=False)}
    for big, step in zip(within, forms[len(counts) :], strict=True):
        low, high = (Form.of(expression(end, values)) if end else None for end in (big.lower, big.upper))
        if low is None or high is None:
            return False
        if not is_between(low, low + step, high):
            return True
        values[big.index] = (low + step).expr
    return all(_is_nonzero(base) for base, _ in factors(expression(divisor, values)))


def _is_nonzero(base: Expr) -> bool:
    """A polynomial in different letters is, if one of its coefficients is."""
    names = sorted(base.atoms(sp.core.function.AppliedUndef), key=sp.default_sort_key)
    for first, second in combinations(names, 2):
        for own, other in zip(first.args, second.args, strict=False) if first.func == second.func else ():
            if (gap := Form.of(own - other)) is None:
                return False
            holds(gap, ZERO)  # it divides the cases until like names are identical
    base = base.xreplace({name: sp.Symbol(f"name{k}") for k, name in enumerate(names)})
    if base.is_positive or base.is_negative:
        return True
    if not base.has(*UNKNOWNS):
        return not is_zero(base) and bool(from_sympy(base))
    letters = sorted(base.free_symbols - set(UNKNOWNS), key=str)
    if not base.is_polynomial(*letters, *UNKNOWNS):
        return False
    coefficients = sp.Poly(base, *letters).coeffs() if letters else [base]
    if any(coefficient.is_positive or coefficient.is_negative for coefficient in coefficients):
        return True
    return any(not holds(form, ZERO) for form in map(Form.of, coefficients) if form)
