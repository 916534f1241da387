"""A determinant written with ellipses."""

from stepsolve.kernel.core.citing import Place, checks, require
from stepsolve.kernel.decide.naturals import Form
from stepsolve.kernel.theorems.working import Working
from stepsolve.meaning.patterns.entries import at_count
from stepsolve.model import build as b
from stepsolve.model.terms import Pow, Term, names_in, walk
from stepsolve.questions.patterns import FromCount, PatternDeterminant


@checks(PatternDeterminant)
def _(goal: PatternDeterminant, answer: FromCount, at: Place) -> None:
    """The formula was proved from some count on. Below that, it is tried at each order until it fails."""
    working, formula = Working(at), answer.formula
    require(working.is_closed(formula), "a formula")
    if goal.member:
        require(goal.member.matrix == at_count(goal.matrix, working.letter, b.term(goal.member.count)), "the matrix")
        require((goal.asked, formula) in working.proved and answer.least == goal.member.count, "the value")
        return
    require(formula == working.last, "the formula that was proved")
    least = working.start
    while least > working.pattern.least_count and _holds_at(working, formula, least - 1):
        least -= 1
    require(answer.least == least and not _has_negative_power(working, formula, least), "the least order")


def _holds_at(working: Working, formula: Term, count: int) -> bool:
    return not _has_negative_power(working, formula, count) and working.gives_determinant(formula, count)


def _has_negative_power(working: Working, formula: Term, count: int) -> bool:
    """xⁿ⁻² divides by x at n = 1."""
    powers = (part for part in walk(formula) if isinstance(part, Pow) and names_in(part.base))
    exponents = (power.exponent for power in powers if working.letter in names_in(power.exponent))
    return any(working.value(exponent, Form(count)).is_negative for exponent in exponents)
