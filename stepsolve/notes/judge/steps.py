"""Steps from one equation to the next that no arrow marks, and values given as solutions."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from stepsolve.kernel.evaluation.scope import Relation
from stepsolve.model import build
from stepsolve.model.steps import say
from stepsolve.model.terms import Add, Apply, Matrix, Num, Sym, Term, names_in, walk
from stepsolve.notes.attempts import ALL, Outcome, are_contradictory, attempt, searching
from stepsolve.notes.explain.edits import near_miss, weight
from stepsolve.notes.interpret.context import Condition, Context, Origin, letters, sides
from stepsolve.notes.interpret.scopes import upper_bounds
from stepsolve.notes.interpret.unknowns import is_defined
from stepsolve.notes.judge.slips import is_read_off
from stepsolve.notes.judgement import FOLLOWS, Judgement, Site, counterexample, judged

_MOST_TRIED, _SEARCH, _THOROUGH_SEARCH = 3, 11_000, 300_000  # conditions, and units of work
_SHORT, _FEW = 60, 5  # names and numbers, and different letters, in equations that are worth solving together
_REMEMBERED = 900  # letters of prose, after which only an equation in few letters is still in use
_ADJACENT = 60  # letters of prose between an equation and a step that plainly goes on from it


def letters_in(relations: Sequence[Relation], context: Context) -> frozenset[str]:
    """The unknowns and data that the relations are about. A mean counts as its data, and their number not at all."""
    terms = sides(relations)
    parts = [part for term in terms for part in walk(term)]
    free = context.names(*terms).free - set(upper_bounds(parts))
    free |= {Sym(part.head.name) for part in parts if isinstance(part, Apply) and not is_defined(part, context.scope)}
    has_data = any(letter.endswith("_") for letter in (*letters(free), *context.unknowns))
    means = {name for name in free if name.accent == "bar" and not name.sub and has_data}
    return letters(free - means - {context.count} if means else free) | {f"{name.name}_" for name in means}


def _bearing(own: frozenset[str], context: Context) -> Iterator[tuple[Condition, frozenset[str]]]:
    """The conditions that share a letter with these, the latest first."""
    for condition in reversed(context.conditions):
        is_assumed = all(relation in context.scope.assumptions for relation in condition.relations)
        if not is_assumed and (theirs := letters_in(condition.relations, context)) & own:
            yield condition, theirs


def _by(outcome: Outcome, *conditions: Condition, code: str = "step") -> Judgement:
    if any(each.slipped for each in conditions):
        return FOLLOWS
    return judged(outcome.verdict.status, code, lines=sorted({each.line for each in conditions}))


def consequence(
    relations: Relation | list[Relation], context: Context, in_chain: bool = False, thorough: bool = False
) -> Judgement | None:
    """The relations follow from the latest conditions. A link ``in_chain`` may use only those in its own letters.

    The ``thorough`` search comes before a step is called wrong, which must not be for want of work.
    """
    claims = relations if isinstance(relations, list) else [relations]
    if not context.conditions or not (own := letters_in(claims, context)):
        return None
    found = [
        pair for pair in _bearing(own, context) if context.clock - pair[0].clock <= _REMEMBERED or len(pair[1]) < 3
    ]
    if all(sign == "=" for _, sign, _ in claims):  # bounds alone give no equation
        found = [pair for pair in found if any(sign == "=" for _, sign, _ in pair[0].relations)]
    inside = [
        condition
        for condition, theirs in found
        if theirs <= own and (thorough or len(own - theirs) < 2 or context.formula - condition.formula <= _MOST_TRIED)
    ][:_MOST_TRIED]
    around = [condition for condition, theirs in found[:2] if own < theirs and not in_chain and _is_system(condition)]
    choices = [[condition] for condition in (*inside, *around)] + [inside] * (len(inside) > 1)
    for count in sorted({2, min(len(found), _MOST_TRIED)}) if len(found) > 1 and not in_chain else ():
        latest = [condition for condition, _ in found[:count]]
        is_covered = own <= frozenset().union(*(theirs for _, theirs in found[:count]))
        is_short = sum(map(weight, (relation for condition in latest for relation in condition.relations))) <= _SHORT
        is_short = is_short and (thorough or len(frozenset().union(*(theirs for _, theirs in found[:count]))) <= _FEW)
        choices += [latest] if is_covered and is_short and latest not in choices else []
    readings = ALL if thorough else 1 + 2 * bool(context.names(*sides(claims)).used)
    units = _THOROUGH_SEARCH if thorough else _SEARCH
    return searching(partial(_first_that_gives, claims, choices, readings, context), units)


def _first_that_gives(
    claims: list[Relation], choices: list[list[Condition]], readings: int, context: Context
) -> Judgement | None:
    for chosen in choices:
        premises = [relation for condition in chosen for relation in condition.relations]
        outcome = attempt(claims, context, premises, most=readings)
        if outcome.is_sound and (outcome.verdict.status == "tested" or not are_contradictory(premises, context)):
            for condition in chosen:
                context.ledger.bear_out(("premise", condition.formula), context.clock)
            return _by(outcome, *chosen)
    return None


def _is_system(condition: Condition) -> bool:
    """Several equations, from which some letters may be eliminated."""
    parts = [part for side in sides(condition.relations) for part in walk(side)]
    has_matrices = any(isinstance(part, Matrix) or isinstance(part, Sym) and part.name.isupper() for part in parts)
    return len(condition.relations) > 1 or has_matrices


def is_premise(site: Site, context: Context) -> bool:
    """In a derivation whose every step is a claim, an equation may still be where it starts from.

    It is, if its sides have different letters, or if the next step follows from it.
    """
    left, right = (context.letters(side) for side in (site.left, site.right))
    if site.in_chain:
        return not (left and right) or isinstance(site.right, Sym)
    if _goes_on_from(site, context):
        return False
    return (
        left != right
        or site.link.sign != "="
        and not right
        or context.ledger.stands(("premise", context.formula), context.clock)
    )


def misstep(premises: Sequence[Relation], claim: Relation, context: Context) -> Judgement | None:
    """The one change that would make the claim follow."""
    left, sign, right = claim
    if sign != "=":
        is_reversed = sign != "!=" and attempt([(right, sign, left)], context, premises, most=1).is_sound
        return judged("wrong", "inequality-not-reversed") if is_reversed else None
    for a, _, c in premises if len(premises) == 1 else ():
        for k, term in enumerate(a.terms if isinstance(a, Add) else ()):
            moved = (Add((*_summands(a)[:k], build.neg(term), *_summands(a)[k + 1 :])), sign, c)
            has_left = term not in _summands(left) and not (
                names_in(term) and set(names_in(term)) <= set(names_in(left))
            )
            has_left = has_left and build.neg(term) not in _summands(left)
            if (
                has_left
                and attempt([claim], context, [moved], most=1).is_sound
                and not are_contradictory([moved], context)
            ):
                return judged("wrong", "moved-without-sign", term=term)
    outcome = attempt([claim], context, premises, most=1)
    miss = near_miss(outcome.reading) if outcome.failures else None
    is_any_number = len(letters_in([claim], context)) == 1 and not outcome.reading.scope.shapes
    return miss.judgement if miss and (miss.judgement.code == "sign" or not is_any_number) else None


def _summands(term: Term) -> tuple[Term, ...]:
    return term.terms if isinstance(term, Add) else (term,)


def _goes_on_from(site: Site, context: Context) -> Condition | None:
    """The equations just before this one, if they are in the same letters."""
    last = context.conditions[-1] if context.conditions else None
    if not last or site.link.sign != "=" or any(sign != "=" for _, sign, _ in last.relations):
        return None
    is_next = context.formula - last.formula == 1 or last.formula == context.formula and site.cues.stacked
    is_near = site.cues.is_claim or is_next and context.clock - last.clock <= _ADJACENT
    own = letters_in([site.relation], context)
    return last if is_near and own and own == letters_in(last.relations, context) else None


def false_step(site: Site, context: Context) -> Judgement | None:
    """An equation that plainly goes on from the one just before, and does not follow from it."""
    cues = site.cues
    if cues.denied or cues.absurd or cues.supposes or cues.is_alternative or not (last := _goes_on_from(site, context)):
        return None
    outcome = attempt([site.relation], context, last.relations, most=2)
    if not outcome.is_refuted or attempt(last.relations, context, [site.relation], most=1).is_sound:
        return None  # or else it is one way to meet the equations
    details = say("check.after-line", line=last.line), counterexample(outcome)
    in_one_unknown = len(letters_in([site.relation], context)) == 1 and not outcome.reading.scope.shapes
    is_solved, is_next_line = isinstance(site.left, Sym), cues.mood == "so" or cues.stacked and not cues.has_words
    is_rearranged = last.derived or cues.mood == "so" or is_solved and bool(outcome.reading.scope.counts)
    is_continued = cues.is_claim or is_next_line and (in_one_unknown or is_rearranged)
    if not is_continued or attempt([site.relation], context, last.relations).is_sound:
        return None
    if named := misstep(last.relations, site.relation, context):
        return replace(named, details=(*details, *named.details))
    is_only = len(list(_bearing(letters_in([site.relation], context), context))) == len(last.relations) == 1
    solves = in_one_unknown and (is_rearranged or is_solved) or is_solved and is_only and outcome.reading.scope.counts
    if cues.is_claim or solves and not last.slipped:
        return judged("wrong", "does-not-follow", *details)
    return None


def restated(relations: list[Relation], site: Site, context: Context) -> Judgement | None:
    """A system that writes out the system just before it, in the same unknowns, with one number or sign off."""
    last = context.conditions[-1] if context.conditions else None
    if not last or context.formula - last.formula > 3 or context.clock - last.clock > _ADJACENT:
        return None
    is_system = len(last.relations) > 1 or isinstance(last.relations[0][2], Matrix)
    own = letters_in(relations, context)
    if not is_system or not own or own != letters_in(last.relations, context):
        return None
    outcome = attempt([site.relation], context, last.relations, most=2)
    others = [relation for relation in relations if relation != site.relation]
    if not outcome.is_refuted or outcome.reading.scope.shapes or not others:
        return None
    if not site.cues.is_claim and (not attempt(others, context, last.relations, most=1).is_sound):
        return None
    if attempt([site.relation], context, last.relations).is_sound:
        return None
    return judged("wrong", "does-not-follow", say("check.after-line", line=last.line), counterexample(outcome))


def solution(site: Site, context: Context) -> Judgement | None:
    """``name = value``, judged by the conditions in which the name is an unknown."""
    name, value, cues = site.left, site.right, site.cues
    assert isinstance(name, Sym)
    if cues.supposes and cues.mood != "solve" or not context.conditions:
        return None
    plain = replace(name, sub=()) if name.sub and all(isinstance(each, Num) for each in name.sub) else name
    is_number = not context.names(value).free
    bearing = list(_bearing(frozenset({name.key, plain.key}), context))
    for condition, theirs in bearing:
        unknown = name if name.key in theirs else plain
        equations = [each for each in condition.relations if each[1] == "="]
        if not equations or unknown != name and (theirs != {plain.key} or not is_number):
            continue
        if unknown in context.names(value).free or condition.slipped and not is_number:
            continue
        solved = context.copy()
        solved.define(unknown, value)
        outcome = attempt(equations, solved, most=2)
        if outcome.is_sound and site.link.sign == "=":
            context.ledger.bear_out(("premise", condition.formula), context.clock)
            return _by(outcome, condition, code="solution")
        if is_number and unknown == name and (found := consequence(site.relation, context)):
            return found
        is_family = theirs == {name.key} and bool(context.matrix(value))  # a general solution, with free constants
        if (is_number or is_family) and site.link.sign == "=" and not condition.slipped:
            return _not_a_solution(site, outcome, condition._replace(relations=tuple(equations)), context, solved)
    if site.link.sign != "=" or is_number or not bearing:
        return None
    return consequence(site.relation, context) or false_step(site, context)


def _is_still_open(site: Site, equations: Sequence[Relation], solved: Context) -> bool:
    """Whether other unknowns are left, which could still make the equations true."""
    return bool(solved.letters(*sides(equations)) - solved.letters(site.right)) and not are_contradictory(
        equations, solved
    )


def _is_other_data(origin: Origin, condition: Condition) -> bool:
    """Something other than a value of an unknown was brought in after the equations, which may then be others."""
    return origin.formula > condition.formula and not (origin.loose or origin.solved or origin.is_number)


def _was_answered(site: Site, condition: Condition, context: Context) -> bool:
    """The unknown has had a value since the equations, so other words may now give it one for other reasons."""
    return context.valued.get(names_in(site.left)[0].name, 0) > condition.formula


def _not_a_solution(
    site: Site, outcome: Outcome, condition: Condition, context: Context, solved: Context
) -> Judgement | None:
    cues, equations = site.cues, condition.relations
    is_near = context.clock - condition.clock <= _ADJACENT and context.formula - condition.formula <= 12
    is_latest = not any(_is_other_data(origin, condition) for origin in context.origins.values())
    is_near = is_near and (cues.is_listed or not _was_answered(site, condition, context))
    if cues.denied or not (cues.is_claim or is_near and is_latest and not cues.governed):
        return None
    if not outcome.is_refuted or _is_still_open(site, equations, solved):
        return None
    if (otherwise := attempt(equations, solved)).is_sound:  # in a rarer reading, such as in degrees
        return _by(otherwise, condition, code="solution")
    if are_contradictory(equations, context):
        return FOLLOWS if context.slips and attempt(equations[-1:], solved).is_sound else None
    if is_read_off(site.right, context):
        return FOLLOWS
    if outcome.verdict.failure in ("undefined", "shape"):
        return None
    details = [] if solved.letters(*sides(equations)) - solved.letters(site.right) else [counterexample(outcome)]
    named = (
        misstep(equations, site.relation, context) if len(equations) == 1 and not context.matrix(site.right) else None
    )
    if named:
        return replace(named, details=(say("check.after-line", line=condition.line), *details))
    return judged(
        "suspect" if context.slips or context.spoiled else "wrong", "not-a-solution", *details, line=condition.line
    )
