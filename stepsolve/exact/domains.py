"""Where a term is defined."""

from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction

from stepsolve.exact.calculus import substitute
from stepsolve.exact.generators import symbol
from stepsolve.exact.ideals import has_no_solution
from stepsolve.exact.numbers import Generator, Scalar, numerator, symbols
from stepsolve.exact.polynomials import Unknowns, gradient, has_degree
from stepsolve.exact.scalars import scalar_of
from stepsolve.model import build as b
from stepsolve.model import terms as t
from stepsolve.model.claims import Chain, relation
from stepsolve.model.terms import Add, Call, Frac, Neg, Pow, Sym, Term, children, names_in, walk

SMOOTH = ("exp", "ln", "log", "sqrt", "root", "sin", "cos", "sinh", "cosh", "tanh", "arctan")
KINKED = ("abs", "max", "min")


def as_power(term: Term) -> tuple[Term, Fraction] | None:
    """The base and the exponent of a root, or of a power with a rational exponent."""
    match term:
        case Call("sqrt", (base,)):
            return base, Fraction(1, 2)
        case Call("root", (base, degree)):
            return as_power(Pow(base, Frac(b.ONE, degree)))
        case Pow(base, exponent) if not names_in(exponent) and isinstance(value := scalar_of(exponent), Fraction):
            return base, value
    return None


def domain_of(*terms: Term) -> list[Chain]:
    """The conditions under which the terms have real values, inner ones first.

    A power with a fractional exponent is taken only of what is not negative.
    """
    return list(dict.fromkeys(each for term in terms for each in _conditions(term) if names_in(each.terms[0])))


def _conditions(term: Term) -> Iterator[Chain]:
    if isinstance(term, Add | Neg) or names_in(term):
        for part in children(term):
            yield from _conditions(part)
        if power := as_power(term):
            base, exponent = power
            if exponent.denominator > 1 or exponent < 0:
                yield relation(base, "!=" if exponent.denominator == 1 else ">" if exponent < 0 else ">=", 0)
        elif isinstance(term, Frac):
            yield relation(term.bottom, "!=", 0)
        elif isinstance(term, Pow):
            yield relation(term.base, ">", 0)
        elif isinstance(term, Call) and term.name in ("ln", "log"):
            yield relation(term.args[0], ">", 0)


def smooth_domain(*terms: Term) -> list[Chain]:
    """The conditions under which terms with no kink have derivatives of every order."""
    return [relation(each.terms[0], ">", 0) if each.links[0].sign == ">=" else each for each in domain_of(*terms)]


def rough_bases(*terms: Term) -> list[Term]:
    """What stands under a root, if the terms may have a value and no derivative at an inner point where it is not
    positive. That is so of √(x² + y²) and of ∛x, but not of √x, whose domain ends at 0."""
    conditions, bases = domain_of(*terms), []
    for part in (part for term in terms for part in walk(term)):
        base, exponent = as_power(part) or (part, Fraction(1))
        if exponent.denominator == 1 or not names_in(base) or relation(base, ">", 0) in _of_logarithms(terms):
            continue
        is_outside = exponent < 0 or relation(part, "!=", 0) in conditions
        if exponent.denominator % 2 or not (is_outside or _changes_sign_at_zeros(scalar_of(base))):
            bases.append(base)
    return list(dict.fromkeys(bases))


def _of_logarithms(terms: Iterable[Term]) -> list[Chain]:
    parts = (part for term in terms for part in walk(term))
    return [relation(part.args[0], ">", 0) for part in parts if isinstance(part, Call) and part.name in ("ln", "log")]


def _changes_sign_at_zeros(value: Scalar) -> bool:
    return has_no_solution([numerator(own) for own in (value, *gradient(value, tuple(symbols(value))))], [])


def has_kink(term: Term) -> bool:
    return any(isinstance(each, Call) and each.name in KINKED and names_in(each) for each in walk(term))


def substitute_positive(value: Scalar, values: Mapping[Generator, Scalar], conditions: Iterable[Chain]) -> Scalar:
    """Put in the values, and simplify roots and logarithms for each name that a condition says is positive."""
    names = [each.terms[0] for each in conditions if each == relation(each.terms[0], ">", 0)]
    pairs = [(symbol(each), symbol(each, positive=True)) for each in names if isinstance(each, Sym)]
    there: dict[Generator, Scalar] = {plain: positive.value() for plain, positive in pairs}
    found = substitute(value, there | {each: substitute(own, there) for each, own in values.items()})
    return substitute(found, {positive: plain.value() for plain, positive in pairs})


def is_monotone_along_lines(term: t.Term, unknowns: Unknowns) -> bool:
    """Whether the term is an affine function, under functions that are each monotone on an interval."""
    if has_degree(1, scalar_of(term), unknowns):
        return True
    varying = [part for part in t.children(term) if not symbols(scalar_of(part)).isdisjoint(unknowns)]
    match term, varying:
        case (t.Add() | t.Neg() | t.Group() | t.Mul() | t.Call("ln" | "exp" | "sqrt"), [inner]):
            return is_monotone_along_lines(inner, unknowns)
        case (t.Frac(inner, _) | t.Call("log", (inner, *_)) | t.Pow(t.Const("e") | t.Num(), inner), [only]):
            return inner == only and is_monotone_along_lines(inner, unknowns)
    return False
