"""From a distribution function to its density. One that jumps, or does not run from 0 to 1, has none."""

from collections.abc import Sequence
from dataclasses import replace

import sympy as sp

from stepsolve.exact.expressions import expr_of, term_of
from stepsolve.inputs.posed.likelihood import TypedDensity
from stepsolve.messages.errors import InputError, Undecided, Undefined
from stepsolve.methods.fitting.likelihood import ranges
from stepsolve.methods.fitting.likelihood.densities import Density, Expr, density_of, gap
from stepsolve.model import build as b
from stepsolve.model.claims import Chain
from stepsolve.model.terms import Frac, Sym, Term


def derivative_of(cdf: Term, variable: Sym) -> Term:
    """As a product, with the powers of each base gathered."""
    try:
        slope = expr_of(cdf).diff(expr_of(variable))
    except (Undecided, Undefined) as error:
        raise InputError("mle.bad-density", why=error.message) from None
    if slope == 0 or slope.has(sp.sign, sp.Heaviside, sp.Derivative):
        raise InputError("mle.cdf-not-smooth")
    gathered = sp.powsimp(sp.factor(slope) if slope.is_Add else slope, combine="exp")
    constant, varying = gathered.as_independent(expr_of(variable), as_Add=False)
    is_plain_product = sp.denom(constant) == 1 and not isinstance(term_of(varying), Frac)
    return b.mul(term_of(constant), term_of(varying)) if is_plain_product else term_of(gathered)


def density_from(typed: TypedDensity) -> Density:
    """``typed`` holds the distribution function."""
    density = density_of(replace(typed, term=derivative_of(typed.term, typed.variable)), None)
    letters = {letter: value for letter, value in ranges.typical(density).items() if letter != density.x}
    cdf = expr_of(typed.term).xreplace(letters)
    for end, side, level in zip(span(density.conditions, density.x, letters), "+-", (0, 1), strict=True):
        if (reached := limit_at(cdf, density.x, end, side)).is_number and (reached - level).is_zero is False:
            raise InputError("mle.cdf-start" if level == 0 else "mle.cdf-end")
    return replace(density, cdf=typed.term)


def span(conditions: Sequence[Chain], x: Expr, letters: dict[Expr, Expr]) -> tuple[Expr, Expr]:
    """The ends of the interval that conditions, linear in x, leave when the other letters have these values."""
    lows, highs = [-sp.oo], [sp.oo]
    for bound in (gap(condition).xreplace(letters) for condition in conditions):
        if not (slope := bound.diff(x)).is_number:
            raise InputError("mle.bad-support")
        if slope != 0:
            (lows if slope > 0 else highs).append(-bound.subs(x, 0) / slope)
    return max(lows), min(highs)


def limit_at(expr: Expr, x: Expr, end: Expr, side: str) -> Expr:
    value = expr.subs(x, end)
    return value if value.is_finite and not value.has(sp.AccumBounds) else sp.limit(expr, x, end, side)
