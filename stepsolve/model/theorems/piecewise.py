"""A function of one free variable that is quadratic between its kinks."""

from dataclasses import dataclass

from stepsolve.model import build as b
from stepsolve.model.claims import Chain, System, Theorem, relation
from stepsolve.model.steps import Message, say
from stepsolve.model.terms import Deriv, Sym, Term


@dataclass(frozen=True)
class Eliminated(Theorem):
    """The one constraint holds just where the second variable has this value."""

    solved: Chain

    def words(self) -> Message:
        return say("piecewise.eliminate")


@dataclass(frozen=True)
class Monotone(Theorem):
    """Between ``low`` and ``high`` the objective is the ``formula``, and is strictly monotone. None is no bound."""

    eliminated: Eliminated | None
    name: Sym
    variable: Sym
    low: Term | None
    high: Term | None
    formula: Term
    slope: Term
    rises: bool

    def words(self) -> Message:
        return say("piecewise.rises" if self.rises else "piecewise.falls", name=self.name, **_told(self))


@dataclass(frozen=True)
class Branch(Theorem):
    """Between ``low`` and ``high`` the objective is the ``formula``, whose derivative is an increasing ``slope``."""

    name: Sym
    variable: Sym
    low: Term | None
    high: Term | None
    formula: Term
    slope: Term

    def words(self) -> Message:
        return say("piecewise.branch", **_told(self))


@dataclass(frozen=True)
class Bowl(Theorem):
    """A continuous function whose derivative increases on each branch, and does not jump down between them, is least
    just where the derivative passes through zero."""

    branches: tuple[Branch, ...]

    def words(self) -> Message:
        return say("piecewise.bowl", name=self.branches[0].name)


@dataclass(frozen=True)
class LeastWhen(Theorem):
    """Under the condition, the ``point`` is a zero of the derivative, or a kink at which that changes sign."""

    bowl: Bowl
    when: Chain
    point: Term
    value: Term
    is_kink: bool

    def words(self) -> Message:
        point = System((relation(self.bowl.branches[0].variable, "=", self.point),))
        return say("piecewise.at-kink" if self.is_kink else "piecewise.inside", when=System((self.when,)), point=point)


@dataclass(frozen=True)
class Separable(Theorem):
    """A sum with a term for each entry of the variable is least where each term is."""

    entry: Chain

    def words(self) -> Message:
        return say("piecewise.separable")


def _told(piece: Monotone | Branch) -> dict[str, System]:
    x = piece.variable
    if piece.low is not None and piece.high is not None:
        where = relation(piece.low, "<=", x).then("<=", piece.high)
    else:
        where = relation(x, "<=", piece.high or b.ZERO) if piece.low is None else relation(x, ">=", piece.low)
    formula, slope = relation(piece.name, "=", piece.formula), relation(Deriv(piece.name, (x,), "d"), "=", piece.slope)
    return {"where": System((where,)), "formula": System((formula,)), "slope": System((slope,))}
