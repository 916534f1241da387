"""The steps of a proof. Each is judged from the facts of the problem alone, and never by trials."""

from collections.abc import Iterable

from stepsolve.kernel.core.citing import Place, checks, require
from stepsolve.kernel.decide.identities import Judge
from stepsolve.kernel.evaluation.scope import Relation
from stepsolve.meaning.premises import premises_of
from stepsolve.meaning.products import replaced
from stepsolve.model.facts import Fact
from stepsolve.model.terms import Mul, Term
from stepsolve.model.theorems.proofs import Cancelled, Rewritten
from stepsolve.questions.proofs import Assertion


def judge_of(goal: Assertion, *more: Fact) -> Judge:
    return Judge(premises_of(goal, *more))


@checks(Rewritten)
@checks(Cancelled)
def _(step: Rewritten | Cancelled, at: Place) -> list[Relation]:
    return [established(step, judge_of(at.asked(Assertion)), at.scope.assumptions)]


def established(step: Rewritten | Cancelled, judge: Judge, earlier: Iterable[Relation]) -> Relation:
    require([link.sign for link in step.line.links] == ["="], "an equation")
    premises, (left, right) = judge.premises, step.line.terms
    if isinstance(step, Cancelled):
        require(judge.is_invertible(premises.opened(step.factor)), "the invertible factor")
        pairs = ((step.factor, side) if step.on_left else (side, step.factor) for side in (left, right))
        first, second = (premises.tidy(Mul(pair)) for pair in pairs)
        require(are_joined(first, second, earlier), "the equation of the products")
        return left, "=", right
    parts = {part.terms[0]: part.terms[1] for part in step.parts}
    ways = ((left, right), (right, left))
    require(any(premises.tidy(replaced(old, parts)) == new for old, new in ways), "the line with its parts rewritten")
    require(all(map(judge.are_equal, parts, parts.values())), "the law")
    require(judge.is_defined(left) and judge.is_defined(right), "that each line has a value")
    for mark in step.marked:
        require(
            mark.links[0].sign == "=" and judge.are_equal(*mark.terms) or judge.are_equal(*mark.terms[::-1]),
            "the marked part",
        )
    require(set(step.lemmas) <= set(premises.facts), "the facts that are quoted")
    return left, "=", right


def are_joined(left: Term, right: Term, equations: Iterable[Relation]) -> bool:
    """Whether the equations lead from either term to the other, in their order."""
    from_left, from_right = {left}, {right}
    for first, sign, second in equations:
        for reached in (from_left, from_right):
            reached |= {second} if sign == "=" and first in reached else set()
    return right in from_left or left in from_right
