"""A likelihood in the counts of a table's values, or of a density's pieces."""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction

from stepsolve.exact.calculus import derivative
from stepsolve.exact.decide import ascending, sign
from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import Scalar, symbols, total
from stepsolve.exact.scalars import scalar_of
from stepsolve.kernel.algebra.signs import ALLOWED, POSITIVE, Fact, Known, sample_points, sign_at
from stepsolve.kernel.certificates.conditions import fact_of, holds_at
from stepsolve.kernel.core.citing import Place, checks, require
from stepsolve.model import build as b
from stepsolve.model.claims import Chain, relation
from stepsolve.model.theorems import pieces as said
from stepsolve.questions.pieces import PiecewiseEstimation


@dataclass(frozen=True, slots=True)
class End:
    value: Scalar
    attained: bool


class Model:
    """The problem's distribution, in plain symbols that no assumption of the working has touched."""

    def __init__(self, at: Place) -> None:
        self.at, self.goal = at, at.asked(PiecewiseEstimation)
        self.x, self.theta = symbol(self.goal.variable), symbol(self.goal.parameter)
        values = (scalar_of(piece.term) for piece in self.goal.pieces)
        self.densities = [derivative(value, self.x) if self.goal.is_cdf else value for value in values]

    def counts(self) -> list[Scalar]:
        goal = self.goal
        if goal.sample is None:
            return list(map(scalar_of, goal.counts))
        counts = Counter[int]()
        for value, times in Counter(self.at.matrix(goal.sample)).items():
            homes = [k for k, piece in enumerate(goal.pieces) if holds_at(piece.conditions, {goal.variable: value})]
            require(len(homes) == 1, "one piece for each observation")
            counts[homes[0]] += times
        return [Fraction(counts[k]) for k in range(len(goal.pieces))]

    def score(self) -> Scalar:
        rates = [derivative(density, self.theta) / density for density in self.densities]
        require(symbols(*rates) <= {self.theta}, "pieces that are a function of θ times one of x")
        return total(count * rate for count, rate in zip(self.counts(), rates, strict=True))

    def weights(self) -> list[Scalar]:
        """Each density without its factors in x, which must not be negative in the piece."""
        from stepsolve.exact.factoring import factorise

        weights = []
        for piece, weight in zip(self.goal.pieces, self.densities, strict=True):
            known = Known(tuple(map(fact_of, piece.conditions)))
            for factor, count in (pair for pair in factorise(weight)[1] if self.x in symbols(pair[0])):
                signs = known.signs(factor**count) - {0}
                require(len(signs) == 1 and symbols(factor) == {self.x}, "a factor in x of one sign")
                weight = weight / factor**count * min(signs)
            weights.append(weight)
        return weights

    def range(self) -> tuple[End | None, End | None]:
        """Where the conditions hold and no weight is negative, which must be an interval."""
        facts: list[Fact] = [*map(fact_of, self.goal.conditions), *((own, ALLOWED[">="]) for own in self.weights())]
        points = sorted(sample_points([value for value, _ in facts], self.theta), key=ascending)
        inside = [
            k for k, at in enumerate(points) if all(sign_at(own, self.theta, at) in signs for own, signs in facts)
        ]
        require(inside and inside == list(range(inside[0], inside[-1] + 1)), "an interval")

        def end(last: int, outward: int) -> End | None:
            if last + outward not in range(len(points)):
                return None
            is_mark = any(sign_at(value, self.theta, points[last]) == 0 for value, _ in facts)
            return End(points[last], True) if is_mark else End(points[last + outward], False)

        return end(inside[0], -1), end(inside[-1], 1)

    def inside(self) -> Known:
        sides = zip(self.range(), (1, -1), strict=True)
        return Known(tuple((side * (self.theta.value() - end.value), POSITIVE) for end, side in sides if end))


@checks(said.SumsToOne)
def _(theorem: said.SumsToOne, at: Place) -> None:
    goal = at.asked(PiecewiseEstimation)
    require(goal.is_table and theorem.line.terms[0] == b.plus(*(piece.term for piece in goal.pieces)), "the sum")
    require(theorem.line in at.shown and theorem.line.exact_end == b.ONE, "its value")


@checks(said.ParameterRange)
def _(theorem: said.ParameterRange, at: Place) -> None:
    model = Model(at)
    require(_ends_of(theorem.limits, model) == model.range(), "the range")
    require_inside((theorem.inside,), model)


def require_inside(inside: tuple[Chain, ...], model: Model) -> None:
    opened = tuple(end and End(end.value, False) for end in model.range())
    require([_ends_of(line, model) for line in inside] == [opened], "the inside of the range")


def _ends_of(limits: Chain, model: Model) -> tuple[End | None, End | None]:
    ends: dict[bool, End] = {}
    for left, link, right in limits.relations():
        is_first = left == model.goal.parameter
        require(link.sign[0] in "<>" and model.goal.parameter in (left, right), "bounds on the parameter")
        ends[is_first == (link.sign[0] == "<")] = End(scalar_of(right if is_first else left), "=" in link.sign)
    require(len(ends) == len(limits.links), "one bound on each side")
    return ends.get(False), ends.get(True)


@checks(said.Counted)
def _(theorem: said.Counted, at: Place) -> None:
    goal = at.asked(PiecewiseEstimation)
    places = tuple(piece.value or piece.where for piece in goal.pieces)
    require((theorem.names, theorem.places, theorem.total) == (goal.counts, places, goal.count), "the names")
    require(not goal.sample or list(map(at.scalar, goal.counts)) == Model(at).counts(), "the counts")
    require(at.scalar(goal.count) == at.scalar(b.add(*goal.counts)), "the size of the sample")


@checks(said.ProductOfPieces)
def _(theorem: said.ProductOfPieces, at: Place) -> None:
    model, weights = Model(at), list(map(scalar_of, theorem.weights))
    ratios = [stated / weight for stated, weight in zip(weights, model.weights(), strict=True)]
    require(all(not symbols(ratio) and sign(ratio) > 0 for ratio in ratios), "the weights")
    require(theorem.is_whole == (weights == model.densities), "what was left out")
    powers = (b.power(*pair) for pair in zip(theorem.weights, model.goal.counts, strict=True))
    at.require_claim(relation(theorem.likelihood, "=", b.mul(*powers)), "the product")


@checks(said.CountedPeak)
def require_peak(theorem: said.CountedPeak, at: Place) -> None:
    model, value = Model(at), scalar_of(theorem.value)
    known = model.inside().given(*map(fact_of, model.goal.each_seen))
    require(not model.goal.sample and model.theta not in symbols(value), "a formula in the counts")
    require(known.signs(model.score() / (value - model.theta.value())) == {1}, "the sign of the derivative")


@checks(said.CountedTrend)
def require_trend(theorem: said.CountedTrend, at: Place) -> None:
    model = Model(at)
    require(theorem.parameter == model.goal.parameter and model.goal.sample, "the parameter")
    score, theta, best = model.score(), model.theta, at.scalar(theorem.best) if theorem.best else None
    bounds = [gap for gap, _ in model.inside().facts]
    points = [
        own for own in sample_points([score, *bounds], theta) if all(sign_at(gap, theta, own) == 1 for gap in bounds)
    ]
    signs = [sign_at(score, theta, own) for own in points]
    if theorem.course == "turning":
        require(best is not None and signs == [sign(best - own) for own in points] and 0 in signs, "the signs")
        return
    is_rising = theorem.course == "rising"
    end = model.range()[is_rising]
    require(set(signs) == {1 if is_rising else -1}, "the sign of the derivative")
    require(best == (end.value if end and end.attained else None), "the end of the range")
