"""``name = …``: a definition, a new meaning for an old name, or a claim about what the name already stands for."""

from dataclasses import replace

from stepsolve.model import terms as t
from stepsolve.model.steps import say
from stepsolve.model.terms import Sym, Term, names_in, walk
from stepsolve.notes.explain.differences import differing_entries, explained
from stepsolve.notes.interpret.context import Context, Origin, definition_of
from stepsolve.notes.interpret.notation import implied_meanings
from stepsolve.notes.interpret.readings import attempt
from stepsolve.notes.interpret.unknowns import is_readable, unknown_in
from stepsolve.notes.judge import rounding, spectra, steps
from stepsolve.notes.judge.judgement import CONDITION, DEFINITION, FOLLOWS, Judgement, Site, accepted, judged
from stepsolve.notes.judge.links import judge_link
from stepsolve.notes.judge.slips import follows_from_slips


def is_name(term: Term) -> bool:
    """A name, a function of distinct names, or a vector of names."""
    if isinstance(term, t.Apply):
        return all(isinstance(each, Sym) for each in term.args) and len(set(term.args)) == len(term.args)
    return isinstance(term, Sym)


def judge_naming(site: Site, meant: Term, context: Context) -> Judgement:
    """``meant`` is the name as the notation reads it: the identity for E, f(x) for f."""
    head, cues = site.left, site.cues
    if site.link.sign in (":=", "gets") or not is_readable(site.right):
        return DEFINITION
    if cues.is_claim and not site.in_chain and context.names(head).free:
        return judge_link(replace(site, left=meant), context)
    name = head.head if isinstance(head, t.Apply) else head
    assert isinstance(name, Sym)
    if (
        isinstance(head, Sym)
        and name in names_in(site.right)
        and (name.key not in context.origins or _is_property(site))
    ):
        return judge_link(site, context)  # an equation in the name, such as A = Aᵀ
    if cues.mood == "solve" and cues.direct and isinstance(head, Sym) and context.names(site.right).free:
        return CONDITION  # a constraint or an equation, whose left side happens to be one name
    supposes = cues.mood in ("let", "if") and cues.direct
    if not supposes and _is_derived(head, context):
        return judge_link(replace(site, left=meant), context)
    known = (
        meant != head
        or definition_of(head, context.scope)[1]
        or any(implied_meanings(head, context))
        or name.accent == "bar"
    )
    if (
        known
        and not unknown_in(meant, context.scope)
        and (found := _restated(replace(site, left=meant), name, context))
    ):
        return found
    if not isinstance(head, Sym) or unknown_in(site.right, context.scope) or name in names_in(site.right):
        return DEFINITION
    fresh = context.copy() if name.key in context.origins else context
    fresh.forget(name)
    return spectra.eigenpair(site, fresh) or steps.solution(site, fresh) or DEFINITION


def _is_property(site: Site) -> bool:
    """A = Aᵀ says something of A, whereas w = w − 1 gives w a new value."""
    return (
        isinstance(site.right, t.Call | t.Pow | t.Neg)
        and names_in(site.right) == [site.left]
        and names_in(site.left)[0].name.isupper()
    )


def _is_derived(head: Term, context: Context) -> bool:
    """Whether the name has a meaning that nobody gave it: a cofactor A₁₂, a derivative f′(x), the mean of data."""
    if isinstance(head, t.Apply):
        return head.head.key in context.scope.functions and head.head.key not in context.origins
    if not isinstance(head, Sym) or head.key in context.origins:
        return False
    plain = replace(head, accent="")
    if head.accent == "prime":
        return plain.name in "yf" and (
            plain.key in context.scope.functions or bool(context.letters(plain) - {plain.key})
        )
    return any(sure for _, sure in implied_meanings(head, context))


def _restated(site: Site, name: Sym, context: Context) -> Judgement | None:
    """The name already has a meaning. None if it is given a new one."""
    if site.link.sign == "approx":
        found = rounding.judge_approximation(site, context)
        is_claim = (
            name.key in context.origins and not context.origins[name.key].loose and _is_claim(site, name, context)
        )
        return found if found.verdict not in ("wrong", "given") or found.verdict == "wrong" and is_claim else None
    outcome = attempt([site.relation], context)
    if outcome.is_sound:
        return accepted(outcome)
    if name.key not in context.origins:
        return None
    if follows_from_slips(site, context) and not (site.cues.mood == "let" and site.cues.direct):
        return FOLLOWS
    if outcome.is_refuted and outcome.is_closed and _is_claim(site, name, context):
        return rounding.written_as_equal(site, context) or explained(site, outcome, context)
    if isinstance(site.left, t.Apply) and (not names_in(site.right) or site.cues.mood == "solve" and site.cues.direct):
        return CONDITION  # f(x) = 5 is an equation in x
    origin, is_closed = context.origins[name.key], not context.names(site.left).free
    if (
        outcome.is_refuted
        and outcome.is_closed
        and site.cues.answers
        and not origin.loose
        and not site.cues.governed
        and not names_in(site.right)
    ):
        return judged("suspect", "value-changed", say("check.defined-on", name=name, line=origin.line))
    if miscopied := _miscopied(site, origin, context):
        return miscopied
    is_matrix = is_closed and context.matrix(site.left) and isinstance(site.right, t.Mul | t.Add)
    if is_matrix and context.names(site.right).free and not any(isinstance(x, t.Matrix) for x in walk(site.right)):
        return CONDITION  # A = LU asks for L and U
    is_value = not is_closed and isinstance(site.left, Sym) and not context.names(site.right).free
    return CONDITION if is_value and not context.matrix(site.right) and origin.is_function else None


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
    return judged("suspect", "miscopied", where, *differing) if len(differing) == 1 else None


def _is_claim(site: Site, name: Sym, context: Context) -> bool:
    cues, origin = site.cues, context.origins[name.key]
    if cues.denied or cues.mood in ("let", "if", "solve") and cues.direct or name in names_in(site.right):
        return False
    definition = definition_of(site.left, context.scope)[1]
    if definition and names_in(definition.term) and not names_in(site.right):  # a formula, now worked out
        return cues.mood == "so" or cues.mood != "let" and (cues.is_wordless or context.paragraph == origin.paragraph)
    if origin.sources or not context.matrix(site.left) or not isinstance(site.right, t.Mul | t.Add | t.Matrix):
        return False
    parts = [each for each in t.children(site.right) if context.matrix(each)]  # the factors or blocks of a given matrix
    later = all(
        context.origins[key].formula >= origin.formula
        for key in context.names(site.right).used
        if key in context.origins
    )
    return len(parts) > 1 and (cues.mood == "so" or later and not cues.general)
