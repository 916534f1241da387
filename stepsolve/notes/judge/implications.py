"""S₀ ⇒ S₁ ⇔ S₂, and systems in braces."""

from dataclasses import replace
from functools import partial

from stepsolve.model.claims import Chain, Implication, System
from stepsolve.model.terms import Sym, names_in
from stepsolve.notes.guard import guarded
from stepsolve.notes.interpret.context import Context
from stepsolve.notes.interpret.unknowns import is_readable
from stepsolve.notes.judge import steps
from stepsolve.notes.judge.arrows import Stage, judge_arrow
from stepsolve.notes.judge.chains import Chains
from stepsolve.notes.judge.learning import conditions_in, learn, state, usable
from stepsolve.notes.judgement import (
    CONDITION,
    DEFINITION,
    FOLLOWS,
    Judged,
    Judgement,
)
from stepsolve.notes.read.prose import Cues

Marks = list[tuple[int, Judgement]]  # by the offset of each sign


def marks(found: list[Judged]) -> Marks:
    return [(site.link.at, judgement) for site, judgement in found]


def judge_system(system: System, cues: Cues, chains: Chains) -> Marks:
    """A braced system is stated as a whole, unless it is a list of values."""
    context = chains.context
    if all(_gives_value(each, context) for each in system.chains):
        return [mark for each in system.chains for mark in marks(chains.take(each, cues))]
    _free_unknowns(system, context)
    stage = _stage(system, chains, False)
    found, relations = stage.found, stage.relations
    if relations and stage.is_readable and cues.mood not in ("let", "if"):
        whole = guarded(partial(steps.consequence, relations, context))
        for k, (site, _) in enumerate(found):
            if site.relation in relations:
                own = whole or guarded(partial(steps.restated, relations, replace(site, cues=cues), context))
                found[k] = Judged(site, own) if own and own.verdict != "unchecked" else found[k]
    state(relations, replace(cues, mood=""), found, context)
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
        slipped = slipped or any(each.judgement.is_spoiled for each in before.found)
        judgement = guarded(partial(judge_arrow, before, arrow, after, cues, context))
        found += [(arrow.at, FOLLOWS if slipped and judgement.is_sound else judgement), *marks(after.found)]
        slipped = slipped or judgement.verdict == "wrong"
    _learn(stages, judgement, slipped, context)
    return found


def _learn(stages: list[Stage], last: Judgement, slipped: bool, context: Context) -> None:
    """One value for each unknown binds it; a list of roots has bound its own names. The rest are conditions."""
    final = stages[-1]
    heads = [each.terms[0] for each in final.chains]
    if len(set(heads)) == len(heads) and not final.alternatives:
        for chain in final.chains:
            own = [each for each in final.found if each.site.link.at in {link.at for link in chain.links}]
            if own and _gives_value(chain, context) and (last.code != "roots" or context.is_new(chain.terms[0])):
                learn(chain, [Judged(own[0].site, DEFINITION), *own[1:]], Cues("so"), context)
    for stage in (final,) if slipped else (stages[0], final):
        if not stage.alternatives:
            context.state(usable(stage.relations, context), derived=stage is final, slipped=slipped)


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
    found = [mark for each in claim.systems[0].chains for mark in marks(chains.take(each, cues))]
    for arrow, system in zip(claim.arrows, claim.systems[1:], strict=True):
        so = replace(cues, mood="so", direct=True, governed=False)
        own = [mark for each in system.chains for mark in marks(chains.take(each, so))]
        is_sound = bool(own) and all(judgement.is_sound for _, judgement in own)
        found += [
            (arrow.at, max((each for _, each in own), key=lambda each: each.verdict) if is_sound else CONDITION),
            *own,
        ]
    return found
