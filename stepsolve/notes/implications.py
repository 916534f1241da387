"""S₀ ⇒ S₁ ⇔ S₂, and systems in braces."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

from stepsolve.kernel.scope import Relation
from stepsolve.messages.errors import Undecided
from stepsolve.model import terms as t
from stepsolve.model.claims import Arrow, Chain, Implication, Link, Sign, System
from stepsolve.model.steps import say
from stepsolve.model.terms import Sym, names_in, walk
from stepsolve.notes import excuses, laws, roots, steps
from stepsolve.notes.chains import Chains, Judged, conditions_in
from stepsolve.notes.context import Context, sides
from stepsolve.notes.guard import guarded
from stepsolve.notes.judgement import (
    CONDITION,
    DEFINITION,
    FOLLOWS,
    Judgement,
    Site,
    accepted,
    evidence,
    judged,
    undecided,
)
from stepsolve.notes.prose import Cues
from stepsolve.notes.readings import Outcome, are_consistent, attempt, is_readable, unknown_in
from stepsolve.notes.slips import as_written

Marks = list[tuple[int, Judgement]]  # by the offset of each sign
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


def marks(found: list[Judged]) -> Marks:
    return [(site.link.at, judgement) for site, judgement in found]


def judge_system(system: System, cues: Cues, chains: Chains) -> Marks:
    """A braced system is stated as a whole, unless it is a list of values."""
    context = chains.context
    if all(_gives_value(each, context) for each in system.chains):
        return [mark for each in system.chains for mark in _in_turn(each, cues, chains)]
    _free_unknowns(system, context)
    stage = _stage(system, chains, False)
    found, relations = stage.found, stage.relations
    if relations and stage.is_readable and cues.mood not in ("let", "if"):
        whole = guarded(partial(steps.consequence, relations, context))
        for k, (site, _) in enumerate(found):
            if site.relation in relations:
                own = whole or guarded(partial(steps.restated, relations, replace(site, cues=cues), context))
                found[k] = Judged(site, own) if own and own.verdict != "unchecked" else found[k]
    chains.state(relations, replace(cues, mood=""), found)
    return marks(found)


def _in_turn(chain: Chain, cues: Cues, chains: Chains) -> Marks:
    found = chains.judge(chain, cues)
    chains.learn(chain, found, cues)
    return marks(found)


def _gives_value(chain: Chain, context: Context) -> bool:
    is_equation = bool(chain.links) and all(link.sign in ("=", "approx") for link in chain.links)
    return (
        is_equation
        and isinstance(chain.terms[0], Sym)
        and is_readable(chain.terms[-1])
        and not context.names(chain.terms[-1]).free
    )


def _free_unknowns(system: System, context: Context) -> None:
    """Names that an earlier equation was solved for are unknowns again."""
    for name in names_in(*(term for chain in system.chains for term in chain.terms)):
        origin = context.origins.get(name.key)
        if origin and origin.loose and not origin.supposed:
            context.forget(name)


def _stage(system: System, chains: Chains, alternatives: bool) -> Stage:
    """Each relation is only stated, but a longer chain claims the links that rewrite it."""
    found: list[Judged] = []
    written = [chains.notation.chain(each) for each in system.chains]
    for chain in system.chains:
        own = chains.judge(chain, Cues("solve", direct=True, governed=True, absurd=True))
        for site, judgement in own:
            site = replace(site, left=chains.notation(site.left))
            is_stated = (
                not site.in_chain and judgement.verdict in ("wrong", "suspect") or judgement.code == "contradiction"
            )
            found.append(Judged(site, CONDITION if is_stated or judgement.code in ("step", "solution") else judgement))
    return Stage(written, found, conditions_in(found, namings=True), alternatives)


def judge_implication(claim: Implication, cues: Cues, chains: Chains, ors: list[int]) -> Marks:
    context = chains.context
    if all(each.sign == "implies" for each in claim.arrows) and _is_a_fact(claim.systems[0], chains):
        return _as_conclusions(claim, cues, chains)
    for system in claim.systems[1:]:
        for chain in system.chains:
            head = chain.terms[0]
            for name in (head, replace(head, sub=())) if isinstance(head, Sym) else ():
                origin = context.origins.get(name.key)
                if origin and (origin.loose or origin.solved) and not (origin.supposed and context.in_case):
                    context.forget(name)
    _free_unknowns(claim.systems[0], context)
    edges = [-1, *(each.at for each in claim.arrows), float("inf")]
    stages = [
        _stage(system, chains, any(low < at < high for at in ors))
        for system, low, high in zip(claim.systems, edges, edges[1:], strict=False)
    ]
    found: Marks = marks(stages[0].found)
    slipped = False
    for before, arrow, after in zip(stages, claim.arrows, stages[1:], strict=False):
        slipped = slipped or any(each.judgement.verdict in ("wrong", "follows") for each in before.found)
        judgement = guarded(partial(_arrow, before, arrow, after, cues, context))
        found += [(arrow.at, FOLLOWS if slipped and judgement.is_sound else judgement), *marks(after.found)]
        slipped = slipped or judgement.verdict == "wrong"
    _learn(claim, stages, found[-1 - len(stages[-1].found)][1], slipped, chains)
    return found


def _learn(claim: Implication, stages: list[Stage], last: Judgement, slipped: bool, chains: Chains) -> None:
    context, final = chains.context, stages[-1]
    heads = [each.terms[0] for each in final.chains]
    if last.code != "roots" or len(heads) == 1 and heads[0].key not in context.origins:  # type: ignore[union-attr]
        is_solved = len(set(heads)) == len(heads) and not final.alternatives
        for chain, resolved in zip(claim.systems[-1].chains, final.chains, strict=True):
            own = [
                each
                for each in final.found
                if each.site.link in resolved.links and each.site.link.at in [x.at for x in resolved.links]
            ]
            if is_solved and own and isinstance(heads[0], Sym) and _gives_value(resolved, context):
                chains.learn(chain, [Judged(own[0].site, DEFINITION), *own[1:]], Cues("so"))
    for stage in (stages[0], final) if not slipped else (final,):
        usable = [
            each
            for each in stage.relations
            if all(map(is_readable, sides([each]))) and context.names(*sides([each])).free
        ]
        if not stage.alternatives and not any(unknown_in(each, context.scope) for each in sides(usable)):
            context.state(usable, derived=stage is final, slipped=slipped)


def _is_a_fact(system: System, chains: Chains) -> bool:
    """Whether the system only gives values, or is true as it stands, so that the arrow just says "so"."""
    context = chains.context
    for chain in map(chains.notation.chain, system.chains):
        names = context.names(*chain.terms)
        loose = any(context.origins[key].loose for key in names.used if key in context.origins)
        if not _gives_value(chain, context) and (names.free or loose or not all(map(is_readable, chain.terms))):
            return False
    return bool(system.chains) and all(each.links for each in system.chains)


def _as_conclusions(claim: Implication, cues: Cues, chains: Chains) -> Marks:
    found = [mark for each in claim.systems[0].chains for mark in _in_turn(each, cues, chains)]
    for arrow, system in zip(claim.arrows, claim.systems[1:], strict=True):
        so = replace(cues, mood="so", direct=True, governed=False)
        own = [mark for each in system.chains for mark in _in_turn(each, so, chains)]
        is_sound = bool(own) and all(judgement.is_sound for _, judgement in own)
        found += [
            (arrow.at, max((each for _, each in own), key=lambda each: each.verdict) if is_sound else CONDITION),
            *own,
        ]
    return found


def _arrow(before: Stage, arrow: Arrow, after: Stage, cues: Cues, context: Context) -> Judgement:
    if not before.is_readable or not after.is_readable:
        return judged("unchecked", "unreadable", why=say("check.not-relations"))
    known = [each for each in before.relations if not any(unknown_in(x, context.scope) for x in sides([each]))]
    premises, complete = known or before.relations, arrow.sign == "iff" or cues.is_claim
    found = _roots(premises, complete, after, context) or _implied(premises, before.alternatives, after, cues, context)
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
    if len(premises) != 1 or premises[0][1] != "=" or len(free) != 1:
        return None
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
        return accepted(outcome)
    stated = [each for condition in context.conditions[-3:] for each in condition.relations if each not in claims]
    for more in (
        (stated, *(condition.relations for condition in context.conditions[::-1][:3]))
        if stated and not cues.is_claim
        else ()
    ):
        helped = attempt(claims, context, [*premises, *more], most=1)
        if helped.is_sound and not set(claims) & set(more) and are_consistent([*premises, *more], context):
            return accepted(helped)
    if not outcome.is_refuted:
        return undecided(outcome.verdict.reason)
    return _refuted(premises, claims, outcome, cues, context)


def _refuted(
    premises: list[Relation], claims: list[Relation], outcome: Outcome, cues: Cues, context: Context
) -> Judgement:
    if not steps.letters_in(claims, context) <= steps.letters_in(premises, context) and not cues.is_claim:
        return undecided(say("check.other-facts"))
    if _cancels_a_matrix(premises, claims) and "invertible" not in context.topics and not cues.governed:
        return judged("wrong", "cancelled-a-matrix", evidence(outcome))
    for topic in ("invertible", "positive", "symmetric", "orthonormal"):
        is_usual = topic == "invertible" or topic == "positive" or topic in context.topics
        if is_usual and (found := excuses.holding_if(topic, outcome)):
            if topic in context.topics and not cues.is_claim:
                return judged(found[0].verdict.status, "assumed", assumption=found[1])
            if not cues.is_claim:
                return judged("suspect", "needs-assumption", evidence(outcome), assumption=found[1])
    if cues.governed or outcome.reading.letters(*sides(claims)) & context.restricted:
        return judged("suspect", "does-not-follow", evidence(outcome))
    named = steps.misstep(premises, claims[0], context) if len(claims) == 1 else None
    if named:
        return replace(named, details=(evidence(outcome), *named.details))
    if len(premises) == len(claims) == 1 and premises[0][1:] == claims[0][1:]:
        rewriting = Site(premises[0][0], Link("="), claims[0][0], cues, in_chain=True)
        if law := laws.broken(rewriting, outcome, context):
            return replace(law, fix=None)
    is_choice = all(isinstance(left, Sym) and not names_in(right) for left, _, right in claims) and _may_both_hold(
        premises, claims, context
    )
    if is_choice and not cues.is_claim:
        return judged("suspect", "one-of-many", evidence(outcome))
    return judged("wrong", "does-not-follow", evidence(outcome))


def _may_both_hold(premises: list[Relation], claims: list[Relation], context: Context) -> bool:
    has_point = attempt(premises, context, claims).is_sound
    fewer = steps.letters_in(claims, context) < steps.letters_in(premises, context)
    return has_point or fewer and claims[0][1] == "=" and are_consistent([*premises, *claims], context)


def _cancels_a_matrix(premises: list[Relation], claims: list[Relation]) -> bool:
    """AB = AC, so B = C; AB = O, so A = O."""
    product = premises[0][0]
    capitals = all(each.name.isupper() for each in names_in(*sides(premises)))
    return (
        capitals
        and isinstance(product, t.Mul | t.Pow)
        and all(isinstance(each, Sym | t.Const | t.Num) for each in sides(claims))
    )
