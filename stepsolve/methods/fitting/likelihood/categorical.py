"""A categorical distribution: Lagrange's multiplier finds the estimate, and Gibbs's inequality shows it best."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction

from stepsolve.exact.decide import sign
from stepsolve.exact.scalars import scalar_of
from stepsolve.exact.written import written
from stepsolve.inputs.posed.likelihood import Labels
from stepsolve.messages.errors import InputError, NoAnswer
from stepsolve.methods.fitting.notation import partial
from stepsolve.methods.worksheet import Worksheet, worked
from stepsolve.model import build as b
from stepsolve.model.claims import Chain, chain, define
from stepsolve.model.steps import say
from stepsolve.model.terms import Big, Sym, Term, Text, names_in
from stepsolve.model.theorems.categorical import ByCounts, Gibbs, OnSimplex, Tally
from stepsolve.questions.categorical import INDEX, LOG, SIZE, CategoricalEstimation
from stepsolve.questions.goal import Posed

_MOST_CATEGORIES = 40


def estimation(sheet: Worksheet, read: Labels) -> Posed:
    goal = _goal(read)
    sheet.reserve(*goal.concentrations)
    shares = zip(goal.probabilities, best_shares(sheet, goal), strict=True)
    sheet.answer(tuple(_line(b.hat(p), share, bool(goal.sample)) for p, share in shares))
    return Posed(goal, sheet.work("joint.map-title" if goal.concentrations else "mle.title"))


def best_shares(sheet: Worksheet, goal: CategoricalEstimation) -> list[Term]:
    """Write why these probabilities are the best."""
    seen = Counter(goal.sample)
    counts: Sequence[Term] = [b.term(seen[own]) for own in goal.categories] if goal.sample else goal.counts
    extras = [written(scalar_of(own) - 1) for own in goal.concentrations] or [b.ZERO] * len(counts)
    weights = [b.add(count, extra) for count, extra in zip(counts, extras, strict=True)]
    if goal.sample:
        weights = [written(scalar_of(own)) for own in weights]
        sheet.step(Tally(tuple(goal.counts), tuple(counts)))
    if any(not names_in(own) and sign(scalar_of(own)) < 0 for own in (weights if goal.sample else extras)):
        raise NoAnswer("categorical.unbounded")
    _write_function(sheet, goal, weights)
    whole = written(scalar_of(b.add(*weights))) if goal.sample else goal.total(weights)
    _solve(sheet, goal, weights, whole)
    sheet.step(Gibbs(LOG, b.sym(goal.letter, INDEX)))
    return [b.frac(own, whole) for own in weights]


def _line(name: Sym, share: Term, reduced: bool) -> Chain:
    return worked(name, share, *[written(scalar_of(share))] if reduced else [])


def _goal(read: Labels) -> CategoricalEstimation:
    """One parameter of the prior serves for every category."""
    prior, size = read.concentrations, len(read.concentrations)
    if any(name.name in "pkKNℓ" for name in names_in(*prior)):
        raise InputError("categorical.letters")
    sample = tuple(Text(own) if isinstance(own, str) else b.term(own) for own in read.sample or ())
    if read.sample:
        categories = _categories(read.sample, size)
    else:
        categories = tuple(b.term(k + 1) for k in range(size if size > 1 else 0))
    if len(categories) > _MOST_CATEGORIES:
        raise InputError("categorical.too-many", count=len(categories), most=_MOST_CATEGORIES)
    each = prior * max(len(categories), 1) if size == 1 else prior
    return CategoricalEstimation(categories, sample, each, read.notes, "p")


def _categories(sample: Sequence[Fraction] | Sequence[str], size: int) -> tuple[Term, ...]:
    """The values that occur, in order. If the prior has more, they are numbered from 1, or from 0 if that occurs."""
    numbers = sorted({own for own in sample if not isinstance(own, str)})
    seen = tuple(map(b.term, numbers)) or tuple(map(Text, sorted(set(map(str, sample)))))
    if size in (0, 1, len(seen)):
        return seen
    first = 0 if 0 in numbers else 1
    if not numbers or not set(numbers) <= set(range(first, first + size)):
        raise InputError("categorical.sizes", size=size, count=len(seen))
    return tuple(map(b.term, range(first, first + size)))


def _write_function(sheet: Worksheet, goal: CategoricalEstimation, weights: list[Term]) -> None:
    powers = [b.power(p, count) for p, count in zip(goal.probabilities, goal.counts, strict=True)]
    product = b.mul(*powers) if goal.categories else Big("prod", INDEX, b.ONE, SIZE, powers[0])
    logs = [b.mul(weight, b.call("ln", p)) for weight, p in zip(weights, goal.probabilities, strict=True)]
    sheet.step(ByCounts(name := sheet.fresh("L")), define(name, product))
    sheet.step("categorical.posterior" if goal.concentrations else "mle.logarithm", define(LOG, goal.total(logs)))


def _solve(sheet: Worksheet, goal: CategoricalEstimation, weights: list[Term], whole: Term) -> None:
    pairs = [(weight, p) for weight, p in zip(weights, goal.probabilities, strict=True) if weight != b.ZERO]
    name, multiplier = sheet.fresh("F", "G"), sheet.fresh("λ", "ν", "η")
    lagrangian = b.add(LOG, b.mul(multiplier, b.sub(1, goal.total(goal.probabilities))))
    sheet.step(OnSimplex(name, multiplier), define(name, lagrangian))
    if goal.categories:
        slopes = (chain(partial(name, p), b.sub(b.frac(weight, p), multiplier)) for weight, p in pairs)
        sheet.note("categorical.differentiate", *slopes)
    else:
        ((weight, p),) = pairs
        own = b.sub(b.mul(weight, b.call("ln", p)), b.mul(multiplier, p))
        sheet.note("categorical.one-term", chain(partial(own, p), b.sub(b.frac(weight, p), multiplier)))
    shares = goal.total([b.frac(weight, multiplier) for weight, _ in pairs])
    line = chain(shares, b.frac(whole, multiplier))
    if line.links:
        sheet.note(say("categorical.multiplier", name=multiplier), line)
