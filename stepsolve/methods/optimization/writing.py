"""Terms that the optimization methods all write: points, and functions with numbers put in."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from stepsolve.exact.generators import Symbol
from stepsolve.exact.numbers import ZERO, Scalar, denominator, generators, parts, symbols
from stepsolve.exact.written import written
from stepsolve.messages.errors import Undecided
from stepsolve.methods.optimization.tools.points import has_root, value_at
from stepsolve.methods.worksheet import Worksheet
from stepsolve.model import build as b
from stepsolve.model.claims import Chain, Sign, chain
from stepsolve.model.terms import Add, Frac, Group, Mul, Num, Sym, Term, children, rebuild
from stepsolve.model.theorems.programs import Point
from stepsolve.syntax.latex import latex

COMPARED: dict[int, Sign] = {-1: "<", 0: "=", 1: ">"}


def shown_point(sheet: Worksheet, values: Sequence[Scalar]) -> Point:
    """Exactly, or in decimals where that would take named roots."""
    rounded = has_root(values)
    return Point(tuple(values), tuple(map(sheet.decimal if rounded else sheet.term, values)), rounded)


def put(term: Term, values: Mapping[Sym, Term]) -> Term:
    """The term with values in place of names, and a multiplication sign wherever one is then needed."""
    if isinstance(term, Sym):
        return values.get(term, term)
    found = rebuild(term, lambda part: put(part, values))
    if isinstance(found, Mul) and found != term:
        bare = any(map(_is_bare, found.factors[1:])) or found.factors[0] in (b.ZERO, b.ONE, b.MINUS_ONE)
        return Mul(found.factors, "times") if bare else found
    if isinstance(found, Add):
        rest = zip(found.terms[1:], children(term)[1:], strict=True)
        return Add(
            (found.terms[0], *(Group(new) if b.is_negative(new) > b.is_negative(old) else new for new, old in rest))
        )
    return found


def _is_bare(term: Term) -> bool:
    return isinstance(term, Num | Frac | Mul) or b.is_negative(term)


def evaluation(sheet: Worksheet, term: Term, point: Mapping[Sym, Scalar], *heads: Term) -> Chain:
    """heads = the term with the numbers put in = its value. Named roots make the middle too long to show."""
    shown = [] if has_root(point.values()) else [put(term, {name: sheet.term(each) for name, each in point.items()})]
    value = value_at(term, point)
    with suppress(Undecided):
        value = value or ZERO  # higher roots can cancel without their terms doing so
    kept: dict[str, Term] = {}
    for each in (*heads, *shown, sheet.term(value)):
        kept.setdefault(latex(each), each)
    kept.pop("-0", None)
    return chain(*kept.values())


def weighted(name: Term, term: Term) -> Term:
    """A multiplier times a term, with any number in front."""
    if b.is_negative(term):
        return b.neg(weighted(name, b.neg(term)))
    if isinstance(term, Mul) and isinstance(term.factors[0], Num):
        return b.mul(term.factors[0], name, *term.factors[1:])
    return b.mul(term, name) if isinstance(term, Num) else b.mul(name, term)


def gathered(value: Scalar) -> Term:
    """A value as a product, with the powers of each base gathered."""
    import sympy as sp

    from stepsolve.exact.bridge import to_sympy
    from stepsolve.exact.expressions import term_of

    return term_of(sp.powsimp(sp.factor(to_sympy(value)), combine="exp"))


def _one_fraction(expr: Any) -> Any:
    top, bottom = expr.together().as_numer_denom()
    return -top / (-bottom).expand() if top.is_negative else top / bottom


def opened(value: Scalar) -> Term:
    """A value with symbols as a sum of simple terms, with the powers of each base gathered."""
    if all(isinstance(each, Symbol) or not each.symbols for each in generators(value)) and not symbols(
        denominator(value)
    ):
        return written(value)
    import sympy as sp

    from stepsolve.exact.bridge import to_sympy
    from stepsolve.exact.expressions import term_of

    expr = to_sympy(value).replace(sp.log, lambda inside: sp.log(_one_fraction(inside)))
    if len(parts(value)[1]) == 1:
        return term_of(
            sp.Add(*(sp.powsimp(each, combine="exp") for each in sp.Add.make_args(sp.expand_mul(expr, deep=False))))
        )
    if len(symbols(denominator(value))) == 1 and expr.is_rational_function():
        return term_of(sp.apart(expr, to_sympy(next(iter(symbols(denominator(value)))).value())))
    return term_of(sp.factor(expr))
