"""One arrow between two systems: whether the second follows from the first."""

from dataclasses import replace
from typing import NamedTuple

from stepsolve.kernel.core.claims import relations
from stepsolve.kernel.evaluation.scope import Relation
from stepsolve.messages.errors import Undecided
from stepsolve.model import build
from stepsolve.model import terms as t
from stepsolve.model.claims import Arrow, Chain, Link, Sign, System
from stepsolve.model.steps import say
from stepsolve.model.terms import Sym, names_in, walk
from stepsolve.notes.attempts import Outcome, are_contradictory, attempt
from stepsolve.notes.explain import laws
from stepsolve.notes.interpret.context import Context, sides
from stepsolve.notes.interpret.readings import plain_reading
from stepsolve.notes.interpret.unknowns import is_computable, is_readable
from stepsolve.notes.judge import assumptions, roots, steps
from stepsolve.notes.judge.slips import as_written
from stepsolve.notes.judgement import (
    FOLLOWS,
    Judged,
    Judgement,
    Site,
    accepted,
    counterexample,
    judged,
    undecided,
)
from stepsolve.notes.read.prose import Cues

_NEGATED: dict[Sign, Sign] = {"=": "!=", "!=": "=", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}


class Stage(NamedTuple):
    """One system of an implication. ``alternatives``: its relations are joined by "or"."""

    chains: list[Chain]
    found: list[Judged]
    relations: list[Relation]
    alternatives: bool

    @property
    def is_readable(self) -> bool:
        return bool(self.found) and all(chain.links and all(map(is_readable, chain.terms)) for chain in self.chains)


def judge_arrow(before: Stage, arrow: Arrow, after: Stage, cues: Cues, context: Context) -> Judgement:
    if not before.is_readable or not after.is_readable:
        return judged("unchecked", "unreadable", why=say("check.not-relations"))
    known = [each for each in before.relations if all(is_computable(x, context.scope) for x in sides([each]))]
    premises, complete = known or before.relations, arrow.sign == "iff" or cues.is_claim
    found = _roots(premises, complete, after, context) or _implied(premises, before.alternatives, after, cues, context)
    if found.code == "lost-root" and cues.absurd:  # the words reject the others
        return judged("holds", "solution", lines=[context.line])
    if found.is_sound and arrow.sign == "iff" and found.code != "roots" and not after.alternatives:
        back = _implied(after.relations, False, before._replace(relations=premises), cues, context)
        found = replace(back, details=(say("check.backwards"), *back.details)) if not back.is_sound else found
    if found.verdict == "wrong" and context.slips and len(premises) == 1:
        site, writer = as_written(Site(premises[0][0], before.found[0].site.link, premises[0][2], cues), context)
        theirs = [(site.left, premises[0][1], site.right)]
        if (_roots(theirs, complete, after, writer) or _implied(theirs, False, after, cues, writer)).is_sound:
            return FOLLOWS
    return judged("given", "contradiction") if found.verdict in ("wrong", "suspect") and cues.denied else found


def _roots(premises: list[Relation], complete: bool, after: Stage, context: Context) -> Judgement | None:
    free = context.names(*sides(premises)).free
    if len(premises) != 1 or premises[0][1] != "=":
        return None
    if len(free) != 1:
        return roots.with_parameters(premises[0], free, after.chains, context)
    (unknown,) = free
    listed = roots.listed_roots(after.chains, unknown)
    if (
        not listed
        or unknown.name.isupper()
        or any(context.names(each.terms[-1]).free or context.matrix(each.terms[-1]) for each in listed)
    ):
        return None
    if any(context.matrix(each) for each in sides(premises)) or any(
        isinstance(x, t.Call) and x.name in ("transpose", "norm", "rank")
        for each in sides(premises)
        for x in walk(each)
    ):
        return None
    try:
        found = roots.judge_roots(premises[0], unknown, listed, complete, context)
    except Undecided:
        return roots.by_substitution(premises[0], unknown, listed, context)
    is_one = found.code == "not-a-root" and len(listed) == 1 and after.relations
    named = steps.misstep(premises, after.relations[0], context) if is_one else None
    return replace(named, details=found.details) if named else found


def _implied(premises: list[Relation], either: bool, after: Stage, cues: Cues, context: Context) -> Judgement:
    claims = after.relations
    heads = [each[0] for each in claims if each[1] == "=" and isinstance(each[0], Sym)]
    if not claims:
        sound = all(each.judgement.is_sound for each in after.found)
        return judged("holds", "exact") if sound else undecided(say("check.not-relations"))
    if either or len(set(heads)) < len(heads) and len(set(heads)) > 1:
        return undecided(say("check.alternatives"))
    if after.alternatives or len(set(heads)) < len(heads):
        premises, claims = [*premises, *((a, _NEGATED[sign], b) for a, sign, b in claims[:-1])], claims[-1:]
    outcome = attempt(claims, context, premises)
    if outcome.is_sound:
        return undecided(say("check.no-shapes")) if _shrinks_a_matrix(outcome, premises, context) else accepted(outcome)
    for divisor, _, _ in relations(System(outcome.verdict.provisos)) if outcome.verdict.status == "unchecked" else ():
        if not cues.governed and attempt([(divisor, "!=", build.ZERO)], context, premises).is_refuted:
            return judged("suspect", "divided-by-zero", term=divisor)
    match claims:
        case [(t.Pow(matrix, build.MINUS_ONE), "=", inverse)] if not outcome.is_refuted:  # M⁻¹ = N says MN = I
            if (product := attempt([(t.Mul((matrix, inverse)), "=", build.IDENTITY)], context, premises)).is_sound:
                return accepted(product)
    stated = [each for condition in context.conditions[-3:] for each in condition.relations if each not in claims]
    for more in (
        (stated, *(condition.relations for condition in context.conditions[::-1][:3]))
        if stated and not cues.is_alone
        else ()
    ):
        helped = attempt(claims, context, [*premises, *more], most=1)
        if helped.is_sound and not set(claims) & set(more) and not are_contradictory([*premises, *more], context):
            return accepted(helped)
    if not outcome.is_refuted:
        return undecided(outcome.reading.unknown if outcome.failures else outcome.verdict.reason)
    return _refuted(premises, claims, outcome, cues, context)


def _shrinks_a_matrix(outcome: Outcome, premises: list[Relation], context: Context) -> bool:
    """Whether the conclusion inverts what the premises make of a matrix, and fits only if that matrix is a vector."""
    parts = (each for side in sides(outcome.reading.claims) for each in walk(side))
    inverted = [each.base for each in parts if isinstance(each, t.Pow) and each.exponent == build.MINUS_ONE]
    if not premises or not inverted:
        return False
    before, after = plain_reading((), context, premises).scope.shapes, outcome.reading.scope.shapes
    keys = (each.key for each in names_in(*inverted) if each.key in before)
    return any(build.ONE not in before[key] and build.ONE in after.get(key, (build.ONE,)) for key in keys)


def _refuted(
    premises: list[Relation], claims: list[Relation], outcome: Outcome, cues: Cues, context: Context
) -> Judgement:
    """It is wrong if it is a near miss or a false law, or if nothing that the premises allow could make it true."""
    if not steps.letters_in(claims, context) <= steps.letters_in(premises, context) and not cues.is_alone:
        return undecided(say("check.other-facts"))
    if _cancels_a_matrix(premises, claims) and "invertible" not in context.topics and not cues.governed:
        return judged("wrong", "cancelled-a-matrix", counterexample(outcome))
    if _divides_on_the_wrong_side(premises, claims, context) and "commuting" not in context.topics:
        return judged("wrong", "matrices-do-not-commute", counterexample(outcome))
    for topic in () if cues.is_alone else ("invertible", "positive", "symmetric", "orthonormal"):
        if found := assumptions.holding_if([topic], outcome):
            verdict = found[0].verdict.status if topic in context.topics else "unchecked"
            return judged(verdict, "needs-assumption" if verdict == "unchecked" else "assumed", assumption=found[1])
    unwritten = judged("unchecked", "needs-assumption", assumption=say("check.is-unwritten"))
    if outcome.reading.letters(*sides(claims)) & context.restricted or cues.governed and not cues.is_claim:
        return unwritten
    if not cues.is_claim and not context.stand(context.names(*sides((*premises, *claims))).used):
        return unwritten
    if len(premises) == len(claims) == 1 and premises[0][1:] == claims[0][1:]:
        rewriting = Site(premises[0][0], Link("="), claims[0][0], cues, in_chain=True)
        if law := laws.broken(rewriting, outcome, context):
            return replace(law, fix=None)
    if len(claims) == 1 and (named := steps.misstep(premises, claims[0], context)):
        return replace(named, details=(counterexample(outcome), *named.details))
    if cues.is_claim or not cues.absurd and _excludes(premises, claims, context):
        return judged("wrong", "does-not-follow", counterexample(outcome))
    return judged("unchecked", "one-of-many") if attempt(premises, context, claims, most=1).is_sound else unwritten


def _excludes(premises: list[Relation], claims: list[Relation], context: Context) -> bool:
    """Each could hold, but not both: so no fact from elsewhere would help."""
    could_hold = not are_contradictory(premises, context) and not are_contradictory(claims, context)
    return could_hold and are_contradictory([*premises, *claims], context)


def _divides_on_the_wrong_side(premises: list[Relation], claims: list[Relation], context: Context) -> bool:
    """AX = B, so X = BA⁻¹."""
    match claims:
        case [(unknown, "=", t.Mul((first, second)))] if any(isinstance(x, t.Pow) for x in (first, second)):
            return attempt([(unknown, "=", t.Mul((second, first)))], context, premises, most=1).is_sound
    return False


def _cancels_a_matrix(premises: list[Relation], claims: list[Relation]) -> bool:
    """AB = AC, so B = C; AB = O, so A = O."""
    product = premises[0][0]
    capitals = all(each.name.isupper() for each in names_in(*sides(premises)))
    return (
        capitals
        and not any(isinstance(each, t.Num | t.Frac) and each != build.ZERO for each in sides([*premises, *claims]))
        and isinstance(product, t.Mul | t.Pow)
        and all(isinstance(each, Sym | t.Const | t.Num) for each in sides(claims))
    )
