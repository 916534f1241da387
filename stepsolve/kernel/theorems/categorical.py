"""Where the likelihood of a categorical distribution, perhaps times a Dirichlet prior, is greatest."""

from collections import Counter

from stepsolve.kernel.core.citing import Place, checks, require
from stepsolve.model import build as b
from stepsolve.model.claims import relation
from stepsolve.model.terms import Big, Term
from stepsolve.model.theorems import categorical as said
from stepsolve.questions.categorical import INDEX, LOG, SIZE, CategoricalEstimation


def _counts(goal: CategoricalEstimation) -> list[Term]:
    if not goal.sample:
        return list(goal.counts)
    seen = Counter(goal.sample)
    require(seen.keys() <= set(goal.categories), "a category for each observation")
    return [b.term(seen[category]) for category in goal.categories]


def weights_of(goal: CategoricalEstimation, at: Place) -> list[Term]:
    """The exponent of each probability. None is negative, and some observation or the prior makes one positive."""
    extras = [b.sub(own, 1) for own in goal.concentrations] or [b.ZERO] * len(goal.indices)
    weights = [b.add(count, extra) for count, extra in zip(_counts(goal), extras, strict=True)]
    require(
        all(at.known.signs(at.scalar(own)) <= {0, 1} for own in (weights if goal.sample else extras)), "the weights"
    )
    require(not goal.sample or at.known.signs(at.scalar(b.add(*weights))) == {1}, "a positive weight")
    return weights


@checks(said.Tally)
def _(theorem: said.Tally, at: Place) -> None:
    goal = at.asked(CategoricalEstimation)
    require([list(theorem.names), list(theorem.counts)] == [goal.counts, _counts(goal)], "the counts")


@checks(said.ByCounts)
def _(theorem: said.ByCounts, at: Place) -> None:
    goal, stated = at.asked(CategoricalEstimation), at.scope.names.get(theorem.likelihood.key)
    powers = [b.power(p, count) for p, count in zip(goal.probabilities, goal.counts, strict=True)]
    product = b.mul(*powers) if goal.categories else Big("prod", INDEX, b.ONE, SIZE, powers[0])
    require(stated and stated.term == product, "the likelihood")


@checks(said.OnSimplex)
def _(theorem: said.OnSimplex, at: Place) -> None:
    goal = at.asked(CategoricalEstimation)
    penalty = b.mul(theorem.multiplier, b.sub(1, goal.total(goal.probabilities)))
    at.require_claim(relation(theorem.lagrangian, "=", b.add(LOG, penalty)), "the Lagrangian")


@checks(said.Gibbs)
def _(theorem: said.Gibbs, at: Place) -> None:
    goal = at.asked(CategoricalEstimation)
    terms = [b.mul(own, b.call("ln", p)) for own, p in zip(weights_of(goal, at), goal.probabilities, strict=True)]
    require((theorem.function, theorem.probability) == (LOG, b.sym(goal.letter, INDEX)), "the names")
    at.require_claim(relation(theorem.function, "=", goal.total(terms)), "the logarithm")
