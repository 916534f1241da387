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
        x = self.variable
        if self.low is not None and self.high is not None:
            where = relation(self.low, "<=", x).then("<=", self.high)
        else:
            where = relation(x, "<=", self.high or b.ZERO) if self.low is None else relation(x, ">=", self.low)
        return say(
            "piecewise.rises" if self.rises else "piecewise.falls",
            where=System((where,)),
            formula=System((relation(self.name, "=", self.formula),)),
            slope=System((relation(Deriv(self.name, (x,), "d"), "=", self.slope),)),
            name=self.name,
        )
