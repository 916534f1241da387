"""Whether two terms are the same text, but for what a writer changes without thinking."""

from collections.abc import Iterator

from stepsolve.model import build
from stepsolve.model import terms as t
from stepsolve.model.terms import Sym, Term, children


def outline(term: Term) -> str:
    """The term but for brackets, the order of its summands and factors, and where a product's sign stands."""
    factors = list(_factors(term))
    rest = sorted(_bare(factor) for factor in factors if factor != build.MINUS_ONE)
    return "-" * (factors.count(build.MINUS_ONE) % 2) + "·".join(rest)


def _factors(term: Term) -> Iterator[Term]:
    if isinstance(term, t.Mul | t.Group):
        yield from (factor for part in children(term) for factor in _factors(part))
    elif build.is_negative(term):
        yield from (build.MINUS_ONE, *_factors(build.neg(term)))
    elif term != build.ONE:
        yield term


def _bare(term: Term) -> str:
    match term:
        case t.Num(value):
            return str(value)
        case Sym():
            return term.key
        case t.Add(terms):
            return f"({'+'.join(sorted(map(outline, terms)))})"
        case t.Call(label) | t.Const(label) | t.Apply(Sym(label)):
            return f"{label}({','.join(map(outline, children(term)))})"
    return f"{type(term).__name__}({','.join(map(outline, children(term)))})"


def leaves(term: Term) -> int:
    """How many names, numbers and functions the term has."""
    if isinstance(term, Sym | t.Num | t.Const):
        return 1
    is_function = (
        isinstance(term, t.Apply | t.Big | t.Integral) or isinstance(term, t.Call) and term.name != "transpose"
    )
    return is_function + sum(map(leaves, children(term)))
