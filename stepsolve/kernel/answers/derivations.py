"""The standard derivations."""

from stepsolve.kernel.core.citing import Place, checks, require
from stepsolve.model.claims import Chain, Implication
from stepsolve.questions.derivations import Derivation


@checks(Derivation)
def _(goal: Derivation, answer: Chain | Implication, at: Place) -> None:
    """The answer is the result that was asked for, and each name in it means what the goal says that it does."""
    require(answer == goal.result, "the result")
    for meaning in goal.meanings:
        at.require_claim(meaning, "the meaning of a name")
