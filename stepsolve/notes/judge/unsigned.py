"""Steps that have no sign: a matrix under the one that it was reduced from, and an answer that the words announce."""

import re
from functools import partial
from typing import NamedTuple

from stepsolve.model.claims import Chain, Link
from stepsolve.model.terms import Matrix, Sym, Term, names_in
from stepsolve.notes.guard import guarded
from stepsolve.notes.interpret.context import Context, Seen
from stepsolve.notes.judge import answers, reductions
from stepsolve.notes.judge.chains import Chains
from stepsolve.notes.judgement import FOLLOWS, Judgement, Site
from stepsolve.notes.read.prose import Cues, announces
from stepsolve.notes.read.told_operations import operations_told

_NO_WORDS = re.compile(r"(?:[\s$&,.;，。]|\\[\\\[\],;]|\\q?quad|\\(?:begin|end)\{\w+\*?\})*")


class Above(NamedTuple):
    """The last matrix that was written."""

    matrix: Matrix
    end: int
    context: Context


class Unsigned:
    def __init__(self, text: str) -> None:
        self.text = text
        self.above: Above | None = None

    def judge(self, chain: Chain, stretch: tuple[int, int], cues: Cues, chains: Chains) -> Judgement | None:
        """The verdict on how the chain's first term came about, if anything says. ``stretch`` is the chain's."""
        context, first, last = chains.context, chain.terms[0], chain.terms[-1]
        shown = chain.terms[1] if isinstance(first, Sym) and len(chain.links) == 1 else first
        above, found = self.above, None
        if above and above.context is context and _is_grid(shown):
            words = self.text[above.end : stretch[0]]
            found = guarded(partial(_reduced, above.matrix, words, shown is first, shown, cues, chains))
        if not found and not chain.links and not names_in(first) and (announces(cues.before) or _is_grid(first)):
            site = Site(
                Sym("λ" if not isinstance(first, Matrix) else "answer"), Link("="), chains.notation(first), cues
            )
            found = guarded(partial(answers.judge_answer, site, context))
        if isinstance(last, Matrix) and _is_grid(last):
            self.above = Above(last, stretch[1], context)
        if not chain.links and _is_grid(first) and not names_in(first) and (matrix := context.matrix(first)):
            context.see(Seen(matrix, context.clock), is_subject=not found)
        return found if found and found.verdict != "given" else None


def _is_grid(term: Term) -> bool:
    return isinstance(term, Matrix) and len(term.rows) > 1 and len(term.rows[0]) > 1


def _reduced(above: Matrix, words: str, is_bare: bool, matrix: Term, cues: Cues, chains: Chains) -> Judgement | None:
    """A matrix that is given a name goes on from the one above only if the words tell the operation."""
    context, is_wordless = chains.context, bool(_NO_WORDS.fullmatch(words))
    operations = () if is_wordless else operations_told(words)
    if operations is None or not operations and not is_bare:
        return None
    site = Site(chains.notation(above), Link("to", operations), chains.notation(matrix), cues)
    found = (reductions.judge_stacked if is_wordless else reductions.judge_reduction)(site, context)
    was_spoiled = context.matrix(site.left) in context.spoiled
    if found and (found.verdict == "wrong" or was_spoiled) and (reached := context.matrix(site.right)):
        context.spoiled = [reached, *context.spoiled[:3]]
    return FOLLOWS if found and found.is_sound and was_spoiled else found
