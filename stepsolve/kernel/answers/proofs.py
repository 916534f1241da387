"""A claim is proved if checked steps join the sides of each sign; false if it fails where every fact holds."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import product

from stepsolve.exact.decide import is_real
from stepsolve.exact.numbers import Scalar
from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.kernel.algebra.values import Multiple, Value, as_matrix, entries, operate
from stepsolve.kernel.core.citing import Place, Refuted, checks, require, required
from stepsolve.kernel.decide.compare import compare
from stepsolve.kernel.evaluation.evaluator import Evaluator
from stepsolve.kernel.evaluation.scope import Relation, Scope
from stepsolve.kernel.theorems.proofs import are_joined, established, judge_of
from stepsolve.meaning.letters import put
from stepsolve.messages.errors import Undecided
from stepsolve.model import build as b
from stepsolve.model import facts as f
from stepsolve.model.claims import Sign
from stepsolve.model.terms import Big, Sym, Term, mentions, names_in
from stepsolve.questions.proofs import Assertion, Conclusion, Counterexample, Repair


@checks(Assertion)
def _(goal: Assertion, answer: Conclusion, at: Place) -> None:
    require((answer.status == "false") == bool(answer.counterexample), "the status")
    unproved = _unproved(goal, at.scope.assumptions)
    if answer.counterexample:
        _require_refuting(goal, answer.counterexample)
    else:
        require(unproved <= set(answer.unproved) and (answer.status == "proved") != bool(answer.unproved), "the proof")
    if answer.repair:
        try:
            _require_repaired(goal, answer.repair)
        except Refuted:  # the counterexample stands without it
            raise Undecided("kernel.sign") from None


def _require_repaired(goal: Assertion, repair: Repair) -> None:
    judge, shown = judge_of(goal, repair.fact), list[Relation]()
    for step in repair.proof:
        shown.append(established(step, judge, shown))
    require(not _unproved(goal, shown), "the proof with one more assumption")


def _unproved(goal: Assertion, shown: Iterable[Relation]) -> set[int]:
    signs = enumerate(goal.claim.relations())
    return {place for place, (left, link, right) in signs if link.sign != "=" or not are_joined(left, right, shown)}


def _require_refuting(goal: Assertion, example: Counterexample) -> None:
    require(0 <= example.place < len(goal.claim.links), "the sign")
    values = {name.key: Evaluator(Scope())(value) for name, value in example.values}
    at = Evaluator(Scope()).binding(values)
    require(all(is_real(entry) for value in values.values() for entry in entries(value)), "real values")
    require(all((at.whole(count) or 0) >= 1 for count in goal.counts), "whole sizes")
    for name, value in example.values:
        shape = tuple(map(at.whole, _shape_of(name, goal)))
        require(as_matrix(values[name.key]).shape == shape and not names_in(value), "the shape of a value")
    premises = judge_of(goal).premises
    means = {name: b.frac(total, required(total, Big, "a sum").upper or 1) for name, total in goal.means.items()}

    def opened(term: Term) -> Term:
        return put(premises.opened(term), means)

    for fact in premises.facts:
        terms = list(map(opened, f.terms_of(fact)))
        require(
            isinstance(fact, f.Value) or all(_holds(fact, terms, own) for own in _each_index(terms, goal, at)), "a fact"
        )
    left, right = (at(opened(side)) for side in goal.claim.terms[example.place : example.place + 2])
    require(_is_related(left, "=", at(example.left)) and _is_related(right, "=", at(example.right)), "the two values")
    require(not _is_related(left, goal.claim.links[example.place].sign, right), "that the sign fails")
    require(not at.free, "a value for each letter")


def _shape_of(name: Sym, goal: Assertion) -> tuple[Term, Term]:
    families = (shape for own, shape in goal.sizes.items() if own.stem == name.stem and name.sub and names_in(*own.sub))
    return goal.sizes.get(name) or next(families, (b.ONE, b.ONE))


def _each_index(terms: list[Term], goal: Assertion, at: Evaluator) -> Iterator[Evaluator]:
    ranges = {
        index.key: at.whole(end) or 0
        for index, end in goal.ranges.items()
        if any(mentions(own, index) for own in terms)
    }
    for places in product(*(range(1, end + 1) for end in ranges.values())):
        yield at.binding(dict(zip(ranges, map(Fraction, places), strict=True)))


def _is_related(left: Value, sign: Sign, right: Value) -> bool:
    """A 1×1 matrix is its entry."""
    first, second = (entries(own)[0] if isinstance(own, Mat) and own.shape == (1, 1) else own for own in (left, right))
    if isinstance(first, Scalar) != isinstance(second, Scalar):  # a number is written for that multiple of the identity
        first, second = (Multiple(own) if isinstance(own, Scalar) else own for own in (first, second))
    return compare(first, sign, second, Scope())


def _holds(fact: f.Fact, terms: list[Term], at: Evaluator) -> bool:
    if isinstance(fact, f.Relation):
        return _is_related(at(terms[0]), fact.chain.links[0].sign, at(terms[1]))
    quality, subject = required(fact, f.Property, "a usable fact").quality, terms[0]
    matrix = as_matrix(at(subject))
    if quality == "orthogonal":
        has_it = _is_related(at(b.mul(b.transpose(subject), subject)), "=", at(b.IDENTITY))
    elif quality in ("symmetric", "positive-definite"):
        corners = (Mat.of(row[:order] for row in matrix.rows[:order]) for order in range(1, len(matrix.rows) + 1))
        is_definite = all(_is_related(operate("det", [corner]), ">", Fraction(0)) for corner in corners)
        has_it = matrix.equals(matrix.T) and (quality == "symmetric" or is_definite)
    else:
        has_it = at.rank(matrix) == matrix.shape[quality == "full-column-rank"]
    return isinstance(fact, f.Property) and has_it == fact.holds
