"""Indefinite integrals are equal if their derivatives are."""

from stepsolve.model.terms import Add, Apply, Deriv, Integral, Sym, Term, names_in, walk
from stepsolve.notes.attempts import attempt
from stepsolve.notes.explain.edits import near_miss
from stepsolve.notes.interpret.context import Context
from stepsolve.notes.judgement import Judgement, Site, counterexample, judged

_CONSTANTS = (Sym("C"), Sym("c"))


def judge_antiderivative(site: Site, context: Context) -> Judgement | None:
    """None if the relation has no indefinite integral in one variable, or cannot be decided."""
    if site.link.sign != "=" or not (variable := _variable(site, context)):
        return None
    left, right = (Deriv(_without_constant(side), (variable,), "d") for side in (site.left, site.right))
    outcome = attempt([(left, "=", right)], Context())
    if outcome.is_sound:
        return judged("tested", "antiderivative")
    is_done = isinstance(site.left, Integral) and not any(isinstance(part, Integral) for part in walk(site.right))
    if not outcome.failures or site.cues.denied or site.cues.supposes:
        return None
    if is_done and context.letters(site.left, right) == {variable.key} and _is_written_out(site.left, site.right):
        return judged("wrong", "not-an-antiderivative", counterexample(outcome))
    miss = near_miss(outcome.reading, left_too=False)
    return miss and judged("wrong", "not-an-antiderivative", miss.judgement.message)


def _is_written_out(*terms: Term) -> bool:
    """With no unknown function, and with a right side that is a function of the variable too."""
    return not any(isinstance(part, Apply) for term in terms for part in walk(term)) and all(map(names_in, terms))


def _variable(site: Site, context: Context) -> Sym | None:
    both = site.left, site.right
    integrals = [part for side in both for part in walk(side) if isinstance(part, Integral) and not part.lower]
    variables = {integral.variable for integral in integrals}
    if not integrals and site.in_chain and all(_without_constant(side) != side for side in both):
        variables = {name for name in context.names(*both).free if name.key in ("x", "t", "u")}
    return variables.pop() if len(variables) == 1 else None


def _without_constant(term: Term) -> Term:
    return Add(term.terms[:-1]) if isinstance(term, Add) and term.terms[-1] in _CONSTANTS else term
