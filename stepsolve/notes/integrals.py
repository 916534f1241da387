"""An indefinite integral is right if its derivative is the integrand."""

from contextlib import suppress

from stepsolve.kernel.compare import term_of
from stepsolve.kernel.evaluate import Evaluator
from stepsolve.messages.errors import Undecided, Undefined
from stepsolve.model.terms import Deriv, Foreign, walk
from stepsolve.notes.context import Context
from stepsolve.notes.judgement import Judgement, Site, evidence, judged
from stepsolve.notes.readings import Outcome, guess, shaped


def judge_antiderivative(site: Site, context: Context) -> Judgement | None:
    """None if the relation is not of the form ∫f dx = F, or cannot be decided."""
    if not isinstance(site.left, Foreign) or site.link.sign != "=":
        return None
    from stepsolve.exact.foreign import antiderivative_parts

    with suppress(Undecided, Undefined):
        blank = Context()
        parts = antiderivative_parts(site.left.latex, Evaluator(blank.scope).scalar)
        if not parts or any(isinstance(each, Foreign) for each in walk(site.right)):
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
