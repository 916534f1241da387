"""Steps from one equation to the next that no arrow marks, and values given as solutions."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from stepsolve.kernel.evaluation.scope import Relation
from stepsolve.model import build
from stepsolve.model.steps import say
from stepsolve.model.terms import Add, Matrix, Num, Sym, Term, names_in
from stepsolve.notes.explain.differences import edits
from stepsolve.notes.interpret.context import Condition, Context, is_indexed, letters, sides
from stepsolve.notes.interpret.readings import Outcome, are_consistent, attempt, plain_reading
from stepsolve.notes.interpret.unknowns import unknown_in
from stepsolve.notes.judge.judgement import FOLLOWS, Judgement, Site, evidence, judged
from stepsolve.notes.judge.slips import is_read_off

_MOST_TRIED = 4


def letters_in(relations: Sequence[Relation], context: Context) -> frozenset[str]:
    """The unknowns and data that the relations are about."""
    free = context.names(*sides(relations)).free
    if not any(each.accent == "bar" or is_indexed(each) for each in free):
        return letters(free)
    reading = plain_reading(tuple(relations), (), context)
    return reading.letters(*sides(reading.claims))


def _bearing(own: frozenset[str], context: Context) -> Iterator[tuple[Condition, frozenset[str]]]:
    """The conditions that share a letter with these, the latest first."""
    names = {each[0].lower() for each in own}
    for condition in reversed(context.conditions):
        if all(each in context.scope.assumptions for each in condition.relations):
            continue  # it has been taken into account
        may_share = names & {each[0].lower() for each in context.letters(*sides(condition.relations))}
        if may_share and (theirs := letters_in(condition.relations, context)) & own:
            yield condition, theirs


def _by(outcome: Outcome, *conditions: Condition, code: str = "step") -> Judgement:
    if any(each.slipped for each in conditions):
        return FOLLOWS
    return judged(outcome.verdict.status, code, lines=sorted({each.line for each in conditions}))


def consequence(relations: Relation | list[Relation], context: Context, in_chain: bool = False) -> Judgement | None:
    """The relations follow from the latest conditions. A link ``in_chain`` may use only those in its own letters."""
    claims = relations if isinstance(relations, list) else [relations]
    if not context.conditions or not (own := letters_in(claims, context)):
        return None
    found = list(islice(_bearing(own, context), _MOST_TRIED))
    choices = [[each] for each, theirs in found if theirs <= own or own <= theirs and not in_chain]
    for count in sorted({2, len(found)}) if len(found) > 1 and not in_chain else ():
        covered = own <= frozenset().union(*(theirs for _, theirs in found[:count]))
        choices += [[each for each, _ in found[:count]]] if covered else []
    if len(inside := [each for each, theirs in found if theirs <= own]) > 1 and inside not in choices:
        choices.append(inside)
    for chosen in choices:
        premises = [each for condition in chosen for each in condition.relations]
        if (outcome := attempt(claims, context, premises, most=2)).is_sound and are_consistent(premises, context):
            return _by(outcome, *chosen)
    return None


def may_follow(relation: Relation, context: Context) -> bool:
    """Whether conditions on just these letters were stated, under which the relation could not be refuted."""
    own = letters_in([relation], context) if context.conditions else frozenset()
    premises = [each for condition, theirs in _bearing(own, context) if theirs <= own for each in condition.relations]
    properties = [each for each in premises if len(letters_in([each], context)) == 1 or len(premises) == 1]
    if not properties or not plain_reading((relation,), (), context).scope.shapes:
        return False
    return not attempt([relation], context, properties, most=2).is_refuted and are_consistent(properties, context)


def misstep(premises: Sequence[Relation], claim: Relation, context: Context) -> Judgement | None:
    """The one change of sign that would make the claim follow."""
    left, sign, right = claim
    if sign in ("<", "<=", ">", ">=") and attempt([(right, sign, left)], context, premises, most=1).is_sound:
        return judged("wrong", "inequality-not-reversed")
    for a, _, c in premises if len(premises) == 1 else ():
        for k, each in enumerate(a.terms if isinstance(a, Add) else ()):
            moved = (Add((*_summands(a)[:k], build.neg(each), *_summands(a)[k + 1 :])), sign, c)
            if (
                each not in _summands(left)
                and not (names_in(each) and set(names_in(each)) <= set(names_in(left)))
                and attempt([claim], context, [moved], most=1).is_sound
                and are_consistent([moved], context)
            ):
                return judged("wrong", "moved-without-sign", term=each)
    for found, new in edits(right) if right != build.ZERO else ():
        if attempt([(left, sign, new)], context, premises, most=1).is_sound:
            return replace(found, fix=new)
    for found, new in edits(left):
        if attempt([(new, sign, right)], context, premises, most=1).is_sound:
            return replace(found, details=(say("check.on-the-left", term=new),))
    return None


def _summands(term: Term) -> tuple[Term, ...]:
    return term.terms if isinstance(term, Add) else (term,)


def false_step(site: Site, context: Context) -> Judgement | None:
    """An equation that plainly means to go on from the one just before, and does not follow from it."""
    if not context.conditions or site.link.sign != "=" or site.cues.denied or site.cues.absurd:
        return None
    last = context.conditions[-1]
    next_line = last.formula == context.formula and last.line <= context.line and site.cues.stacked
    goes_on = last.formula == context.formula - 1 and (
        site.cues.mood == "so" and site.cues.direct or site.cues.is_wordless and site.cues.stacked
    )
    if not (next_line or goes_on) or any(sign != "=" for _, sign, _ in last.relations):
        return None
    own, theirs = letters_in([site.relation], context), letters_in(last.relations, context)
    if not own or own != theirs or any(unknown_in(each, context.scope) for each in (site.left, site.right)):
        return None
    outcome = attempt([site.relation], context, last.relations, most=2)
    if not outcome.is_refuted:
        return None
    is_told = site.cues.mood == "so" and goes_on
    in_one_unknown = len(own) == 1 and not outcome.reading.scope.shapes
    is_solved = isinstance(site.left, Sym)
    with_data = bool(outcome.reading.scope.counts)
    if not (is_told or last.derived or in_one_unknown or with_data and is_solved):
        return None
    details = say("check.after-line", line=last.line), evidence(outcome)
    if named := misstep(last.relations, site.relation, context):
        return replace(named, details=(*details, *named.details))
    if in_one_unknown and (is_told or last.derived or is_solved):
        return judged("wrong", "does-not-follow", *details)
    is_alone = is_told and is_solved and len(list(_bearing(own, context))) == len(last.relations) == 1
    if is_alone and with_data and not last.slipped:
        return judged("wrong", "does-not-follow", *details)
    return judged("suspect", "does-not-follow", *details) if last.derived and next_line else None


def restated(relations: list[Relation], site: Site, context: Context) -> Judgement | None:
    """A system that writes out the system just before it, in the same unknowns."""
    if not context.conditions or site.cues.mood != "so" and not site.cues.rewrites:
        return None
    last = context.conditions[-1]
    is_system = len(last.relations) > 1 or isinstance(last.relations[0][2], Matrix)
    own = letters_in(relations, context)
    if not is_system or context.formula - last.formula > 3 or not own or own != letters_in(last.relations, context):
        return None
    if not are_consistent(last.relations, context):
        return None
    outcome = attempt([site.relation], context, last.relations)
    if not outcome.is_refuted or outcome.reading.scope.shapes:
        return None
    return judged("wrong", "does-not-follow", say("check.after-line", line=last.line), evidence(outcome))


def solution(site: Site, context: Context) -> Judgement | None:
    """``name = value``, judged by the conditions in which the name is an unknown."""
    name, value, cues = site.left, site.right, site.cues
    assert isinstance(name, Sym)
    if cues.mood in ("let", "if") and cues.direct or not context.conditions:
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
    return bool(solved.letters(*sides(equations)) - solved.letters(site.right)) and are_consistent(equations, solved)


def _not_a_solution(
    site: Site, outcome: Outcome, condition: Condition, context: Context, solved: Context
) -> Judgement | None:
    cues, equations = site.cues, condition.relations
    is_next_line = cues.stacked and context.formula - condition.formula <= 1 and cues.is_wordless
    if (
        not (cues.mood == "so" or cues.solves or is_next_line)
        or cues.denied
        or context.formula - condition.formula > 12
    ):
        return None
    if not outcome.is_refuted or _is_still_open(site, equations, solved):
        return None
    if not are_consistent(equations, context):
        return FOLLOWS if context.slips and attempt(equations[-1:], solved).is_sound else None
    if is_read_off(site.right, context):
        return FOLLOWS
    if outcome.verdict.failure in ("undefined", "shape"):
        return None
    details = [] if solved.letters(*sides(equations)) - solved.letters(site.right) else [evidence(outcome)]
    named = (
        misstep(equations, site.relation, context) if len(equations) == 1 and not context.matrix(site.right) else None
    )
    if named:
        return replace(named, details=(say("check.after-line", line=condition.line), *details))
    return judged(
        "suspect" if context.slips or context.spoiled else "wrong", "not-a-solution", *details, line=condition.line
    )
