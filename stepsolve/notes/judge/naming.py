"""``name = …``: a definition, a new meaning for an old name, or a claim about what the name already stands for."""

import re
from dataclasses import replace

from stepsolve.kernel.evaluation.scope import Definition
from stepsolve.model import terms as t
from stepsolve.model.steps import say
from stepsolve.model.terms import Sym, Term, names_in, walk
from stepsolve.notes.attempts import Outcome, attempt
from stepsolve.notes.explain.differences import differing_entries
from stepsolve.notes.explain.outlines import leaves, outline
from stepsolve.notes.interpret.context import Context, Origin, definition_of
from stepsolve.notes.interpret.entries import await_neighbours, implied_meanings
from stepsolve.notes.interpret.unknowns import is_moment, is_readable
from stepsolve.notes.judge import answers, evidence, rounding, steps
from stepsolve.notes.judge.links import confirmed, judge_link
from stepsolve.notes.judge.slips import follows_from_slips
from stepsolve.notes.judge.substitutions import judge_substitution
from stepsolve.notes.judgement import CONDITION, DEFINITION, FOLLOWS, Judgement, Site, judged

_RECENT = 3  # formulas
_FEW = 3  # names and numbers
_LABEL = 20  # letters of prose
_RESCALED = re.compile("规范形|normal form")  # a quadratic form's is often written in the letters of the last change
_NONE = Definition(t.Text(""))


def is_name(term: Term) -> bool:
    """A name, or a function of distinct names."""
    if isinstance(term, t.Apply):
        has_names = all(isinstance(argument, Sym) for argument in term.args) and len(set(term.args)) == len(term.args)
        return has_names and term.bar is None and not is_moment(term)
    return isinstance(term, Sym)


def judge_naming(site: Site, meant: Term, context: Context) -> Judgement:
    """``meant`` is the name as the notation reads it: the identity for E, f(x) for f."""
    head, cues = site.left, site.cues
    if site.link.sign in (":=", "gets") or not is_readable(site.right):
        return DEFINITION
    if cues.is_alone and not site.in_chain and context.names(head).free:
        return judge_link(replace(site, left=meant), context)
    name = head.head if isinstance(head, t.Apply) else head
    assert isinstance(name, Sym)
    is_circular = name in names_in(site.right)
    if isinstance(head, Sym) and is_circular and (name.key not in context.origins or _is_property(site)):
        return judge_link(site, context)  # an equation in the name, such as A = Aᵀ
    if name in context.names(site.right).free and not cues.supposes and not is_circular:
        return judge_link(site, context)  # what is on the right was defined by means of this name
    if cues.mood == "solve" and cues.direct and isinstance(head, Sym) and context.names(site.right).free:
        return CONDITION  # a constraint or an equation, whose left side happens to be one name
    has_implied_meaning = name.key not in context.origins and _notes_its_meanings(site, context)
    is_chosen = cues.supposes and cues.mood != "solve" and not (has_implied_meaning and cues.mood == "let")
    if not is_chosen and _is_derived(head, context):
        return judge_link(replace(site, left=meant), context)
    is_known = meant != head or definition_of(head, context.scope)[1] or has_implied_meaning or name.accent == "bar"
    if is_known and (found := _restated(replace(site, left=meant), name, context)):
        return found
    if not isinstance(head, Sym) or is_circular:
        return DEFINITION
    if found := answers.judge_answer(site, context):
        return found
    context.forget_solution(name)
    fresh = context.copy() if name.key in context.origins else context
    fresh.forget(name)
    return steps.solution(site, fresh) or DEFINITION


def _notes_its_meanings(site: Site, context: Context) -> bool:
    """Whether A₁₂ may be an entry or a cofactor. Its value bears out each meaning that it fits."""
    meanings = implied_meanings(site.left, context)
    value = context.value(site.right) if meanings else None
    fitting = [meaning for meaning in meanings if value is not None and context.value(meaning.term) == value]
    for meaning in fitting:
        context.ledger.bear_out(meaning.guess, context.clock)
        context.bear_out(
            name for name in context.origins if context.scope.names.get(name, _NONE).value == meaning.matrix
        )
    if meanings and not meanings[0].is_sure:
        await_neighbours(site.left, context)
    return bool(meanings)


def _is_property(site: Site) -> bool:
    """A = Aᵀ says something of A, whereas w = w − 1 gives w a new value."""
    is_of_itself = isinstance(site.right, t.Call | t.Pow | t.Neg) and names_in(site.right) == [site.left]
    return is_of_itself and names_in(site.left)[0].name.isupper()


def _is_derived(head: Term, context: Context) -> bool:
    """Whether the name has a meaning that nobody gave it: a cofactor A₁₂, a derivative f′(x)."""
    if isinstance(head, t.Apply):
        return head.head.key in context.scope.functions and head.head.key not in context.origins
    if not isinstance(head, Sym) or head.key in context.origins:
        return False
    plain = replace(head, accent="")
    if head.accent == "prime":
        is_function = plain.key in context.scope.functions or bool(context.letters(plain) - {plain.key})
        return plain.name in "yf" and is_function
    return any(meaning.is_sure for meaning in implied_meanings(head, context))


def _restated(site: Site, name: Sym, context: Context) -> Judgement | None:
    """The name already has a meaning. None if it is given a new one."""
    if site.link.sign == "approx":
        found = rounding.judge_approximation(site, context)
        is_wrong = found.verdict == "wrong" and name.key in context.origins and _is_worked_out(site, name, context)
        return found if is_wrong or found.is_sound or found.verdict == "follows" else None
    outcome = attempt([site.relation], context)
    if outcome.is_sound:
        return confirmed(site, outcome, context)
    if name.key not in context.origins:
        return None
    origin, cues = context.origins[name.key], site.cues
    if not cues.supposes and follows_from_slips(site, context):
        return FOLLOWS
    if substituted := judge_substitution(site, context):
        return substituted
    if _RESCALED.search(cues.before[-_LABEL:]):
        return DEFINITION
    if not cues.may_define and not cues.denied and (found_wrong := _miswritten(site, name, outcome, context)):
        return found_wrong
    if isinstance(site.left, t.Apply) and (not names_in(site.right) or cues.mood == "solve" and cues.direct):
        return CONDITION  # f(x) = 5 is an equation in x
    is_other_value = outcome.is_refuted and outcome.is_closed and not names_in(site.right)
    if is_other_value and cues.answers and not (origin.loose or cues.governed or cues.is_alternative):
        return judged("suspect", "value-changed", say("check.defined-on", name=name, line=origin.line))
    return _miscopied(site, origin, context) or (CONDITION if _is_equation(site, origin, context) else None)


def _miswritten(site: Site, name: Sym, outcome: Outcome, context: Context) -> Judgement | None:
    """The right side was meant to be the same thing worked out further, and is not."""
    if name in names_in(site.right) or not outcome.failures or context.origins[name.key].loose:
        return None
    if not outcome.is_closed:
        is_worked = names_in(site.right) and (site.cues.is_claim or not _may_be_another(site, context))
        return evidence.against_formulas(site, outcome, context) if is_worked else None
    if not _is_worked_out(site, name, context) and not _is_factored(site, name, context):
        return None
    return rounding.written_as_equal(site, context) or evidence.against_values(site, outcome, context)


def _may_be_another(site: Site, context: Context) -> bool:
    """The formula is very short, or is the old one with other signs or in another order, as its twin would be."""
    old = definition_of(site.left, context.scope)[1] or _NONE
    before, after = (sorted(outline(term).replace("-", "")) for term in (old.term, site.right))
    return leaves(site.right) <= _FEW or before == after


def _is_worked_out(site: Site, name: Sym, context: Context) -> bool:
    """The name has just been given a formula, and now a value."""
    definition, origin = definition_of(site.left, context.scope)[1], context.origins[name.key]
    is_recent = site.cues.is_claim or context.formula - origin.formula <= _RECENT
    return bool(definition and names_in(definition.term)) and not names_in(site.right) and is_recent


def _is_factored(site: Site, name: Sym, context: Context) -> bool:
    """A matrix that was given is written as a product, a sum or blocks of matrices that were found after it."""
    origin = context.origins[name.key]
    if origin.sources or not context.matrix(site.left) or not isinstance(site.right, t.Mul | t.Add | t.Matrix):
        return False
    used = (context.origins[key] for key in context.names(site.right).used if key in context.origins)
    are_later = all(other.formula >= origin.formula for other in used)
    return (
        are_later and not site.cues.general and sum(bool(context.matrix(part)) for part in t.children(site.right)) > 1
    )


def _is_equation(site: Site, origin: Origin, context: Context) -> bool:
    """A = LU asks for L and U, and f = 5 for the point at which the function f is 5."""
    has_unknowns = bool(context.names(site.right).free)
    if context.names(site.left).free:
        return isinstance(site.left, Sym) and origin.is_function and not has_unknowns and not context.matrix(site.right)
    is_formula = isinstance(site.right, t.Mul | t.Add) and not any(isinstance(x, t.Matrix) for x in walk(site.right))
    return has_unknowns and is_formula and bool(context.matrix(site.left))


def _miscopied(site: Site, origin: Origin, context: Context) -> Judgement | None:
    """The given matrix is written out again to be worked on, and one entry has changed."""
    cues = site.cues
    if origin.sources or not isinstance(site.right, t.Matrix) or cues.mood in ("let", "if") or cues.governed:
        return None
    old, new = context.matrix(site.left), context.matrix(site.right)
    if not old or not new or old.shape != new.shape or min(old.shape) == 1 or site.is_last:
        return None
    differing = differing_entries(old, new, context)
    where = say("check.defined-on", name=site.left, line=origin.line)
    is_copy = (
        len(differing) == 1 and old.is_rational == new.is_rational and context.stand(context.names(site.left).used)
    )
    return judged("suspect", "miscopied", where, *differing) if is_copy else None
