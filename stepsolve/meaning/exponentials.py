"""The usual functions that are written with exponentials: the sigmoid, softplus and log-sum-exp."""

from stepsolve.meaning.broadcasting import is_ones
from stepsolve.meaning.letters import EULER
from stepsolve.model import build as b
from stepsolve.model.terms import Add, Call, Frac, Mul, Pow, Term, rebuild


def exponent_of(term: Term) -> Term | None:
    """The u of exp(u) and of e^u."""
    match term:
        case Call("exp", (exponent,)):
            return exponent
        case Pow(base, exponent) if base == EULER:
            return exponent
    return None


def _after_one(term: Term) -> Term | None:
    """The u of 1 + e^u."""
    match term:
        case Add((b.ONE, other)) | Add((other, b.ONE)):
            return exponent_of(other)
    return None


def softplus_operand(term: Term) -> Term | None:
    return _after_one(term.args[0]) if isinstance(term, Call) and term.name == "ln" else None


def log_sum_exp_operand(term: Term) -> Term | None:
    match term:
        case Call("ln", (Mul((Call("transpose", (row,)), column)),)) if is_ones(row):
            return exponent_of(column)
    return None


def with_usual_names(term: Term) -> Term:
    """1/(1 + e^(−u)) and e^u/(1 + e^u) as σ(u), and e^z/(1ᵀe^z) as softmax(z)."""
    match term := rebuild(term, with_usual_names):
        case Frac(top, bottom) if (exponent := _after_one(bottom)) and (top == b.ONE or exponent_of(top) == exponent):
            return b.call("sigmoid", b.neg(exponent) if top == b.ONE else exponent)
        case Frac(top, bottom) if (scores := exponent_of(top)) and scores == log_sum_exp_operand(b.call("ln", bottom)):
            return b.call("softmax", scores)
    return term
