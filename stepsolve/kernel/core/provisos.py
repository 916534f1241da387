"""The conditions under which terms have values: no divisor is zero, and so on."""

from stepsolve.kernel.evaluation.scope import Relation
from stepsolve.model import build as b
from stepsolve.model.terms import Call, Frac, Pow, Term, names_in, walk


def provisos_of(terms: list[Term]) -> list[Relation]:
    """Those with a name in them. A name that was defined has a value: its own provisos went with its definition."""
    provisos = filter(None, (_proviso(part) for term in terms for part in walk(term)))
    return [proviso for proviso in dict.fromkeys(provisos) if names_in(proviso[0])]


def _proviso(term: Term) -> Relation | None:
    match term:
        case Frac(_, bottom):
            return bottom, "!=", b.ZERO
        case Pow(base, exponent) if b.is_negative(exponent):
            return b.det(base), "!=", b.ZERO  # the determinant of a scalar is the scalar
        case Call("ln" | "lg" | "log", (body, *_)):
            return body, ">", b.ZERO
        case Call("tan", (angle,)):
            return b.call("cos", angle), "!=", b.ZERO
    return None
