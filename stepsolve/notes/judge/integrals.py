"""An indefinite integral is right if its derivative is the integrand."""

from contextlib import suppress

from stepsolve.kernel.decide.compare import term_of
from stepsolve.kernel.evaluation.evaluator import Evaluator
from stepsolve.messages.errors import Undecided, Undefined
from stepsolve.model.terms import Add, Deriv, Integral, Sym, walk
from stepsolve.notes.interpret.context import Context
from stepsolve.notes.interpret.readings import Outcome, attempt, guess, shaped
from stepsolve.notes.judge.judgement import Judgement, Site, evidence, judged


def judge_antiderivative(site: Site, context: Context) -> Judgement | None:
    """None if the relation is not of the form ∫f dx = F, or cannot be decided."""
    if site.link.sign == "=" and site.in_chain and _differ_by_a_constant(site, context):
        return judged("tested", "antiderivative")
    if not isinstance(site.left, Integral) or site.left.lower or site.link.sign != "=":
        return None
    with suppress(Undecided, Undefined):
        blank = Context()
        parts = Evaluator(blank.scope).scalar(site.left.body), site.left.variable
        if any(isinstance(each, Integral) for each in walk(site.right)):
            return None
        claim = term_of(parts[0], blank.scope), site.link.sign, Deriv(site.right, (parts[1],), "d")
        reading = next(shaped((claim,), (), blank.scope, blank, scalars=True))
        verdict = guess(reading)
        if verdict.status in ("holds", "tested"):
            return judged(verdict.status, "antiderivative")
        same_letters = reading.letters(site.right) - {"C", "c"} <= reading.letters(claim[0]) | {parts[1].key}
        if verdict.status == "wrong" and same_letters and not site.cues.denied:
            return judged("wrong", "not-an-antiderivative", evidence(Outcome(verdict, reading)))
    return None


def _differ_by_a_constant(site: Site, context: Context) -> bool:
    """In F(x) + C = G(x) + C, the constant of integration takes up any other."""
    both, constant = (site.left, site.right), Sym("C")
    if not all(isinstance(each, Add) and each.terms[-1] == constant for each in both):
        return False
    free = context.names(*both).free
    variables = tuple(each for each in free if each.key in ("x", "t", "u"))
    if constant not in free or len(variables) != 1:
        return False
    return attempt([(Deriv(site.left, variables, "d"), "=", Deriv(site.right, variables, "d"))], context).is_sound
