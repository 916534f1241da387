"""The probabilities of a categorical distribution."""

from stepsolve.kernel.core.citing import Place, checks, require
from stepsolve.kernel.theorems.categorical import weights_of
from stepsolve.model import build as b
from stepsolve.model.claims import Chain, iff, relation
from stepsolve.model.terms import Term, names_in, substitute
from stepsolve.questions.categorical import CategoricalEstimation, TableEstimation


@checks(CategoricalEstimation)
def _(goal: CategoricalEstimation, answer: tuple[Chain, ...], at: Place) -> None:
    """By Gibbs's inequality, each probability is its weight's share of the whole."""
    weights = weights_of(goal, at)
    whole = at.scalar(goal.total(weights))
    require([line.terms[0] for line in answer] == list(map(b.hat, goal.probabilities)), "the names of the estimates")
    for line, weight in zip(answer, weights, strict=True):
        require(line.is_worked_out and not at.scalar(line.exact_end) * whole - at.scalar(weight), "the estimate")


@checks(TableEstimation)
def _(goal: TableEstimation, answer: tuple[Chain, ...], at: Place) -> None:
    """No probabilities are likelier than the frequencies, and the table gives those just at the estimates."""
    names, counts = [own.name for own in goal.parameters], weights_of(goal, at)
    require([line.terms[0] for line in answer] == list(map(b.hat, names)), "the names of the estimates")
    require(all(line.is_worked_out for line in answer), "the values of the estimates")
    require(at.scalar(b.add(*goal.formulas)) == 1, "probabilities that add up to 1")
    point: dict[Term, Term] = {name: line.exact_end for name, line in zip(names, answer, strict=True)}
    require(set(names).isdisjoint(names_in(*point.values())), "estimates without the parameters")
    shares = [
        relation(own, "=", b.frac(count, b.add(*counts))) for own, count in zip(goal.formulas, counts, strict=True)
    ]
    at.require_claim(iff(shares, [relation(name, "=", value) for name, value in point.items()]), "the frequencies")
    for condition in goal.conditions if goal.sample else ():
        at.require_claim(
            Chain(tuple(substitute(side, point) for side in condition.terms), condition.links), "the range"
        )
