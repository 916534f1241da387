"""A change of variables: a name that stands for a formula in some letters is written in others."""

from stepsolve.notes.attempts import attempt
from stepsolve.notes.interpret.context import Context
from stepsolve.notes.judge.steps import letters_in
from stepsolve.notes.judgement import FOLLOWS, Judgement, Site, counterexample, judged

_ADJACENT = 60  # letters of prose between the change and a formula that is plainly its result


def judge_substitution(site: Site, context: Context) -> Judgement | None:
    """The latest equations must tie the old letters to as many new ones."""
    old, new = context.letters(site.left), context.letters(site.right)
    if not (context.conditions and old and new) or old & new or site.cues.supposes:
        return None
    change = context.conditions[-1]
    tied = letters_in(change.relations, context)
    are_equations = all(sign == "=" for _, sign, _ in change.relations)
    if not are_equations or not old | new <= tied or len(tied) != 2 * len(change.relations):
        return None
    outcome = attempt([site.relation], context, change.relations, most=2)
    if outcome.is_sound:
        return FOLLOWS if change.slipped else judged(outcome.verdict.status, "step", lines=[change.line])
    is_next = context.formula - change.formula == 1 and context.clock - change.clock <= _ADJACENT
    if outcome.is_refuted and is_next and len(change.relations) > 1 and not (change.slipped or site.cues.denied):
        return judged("suspect", "substitution", counterexample(outcome), line=change.line)
    return None
