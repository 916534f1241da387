"""The steps of a proof that two expressions are equal."""

from dataclasses import dataclass

from stepsolve.model.claims import Chain, System, Theorem
from stepsolve.model.facts import Fact, in_words
from stepsolve.model.steps import Message, say
from stepsolve.model.terms import Term


@dataclass(frozen=True, slots=True)
class Rewritten(Theorem):
    """Equals may be put for equals: if each of the ``parts`` is an identity under the facts, then so is the ``line``
    that putting them in gives. The line may be read in either direction.

    ``wording`` names the law, ``lemmas`` are the facts that it quotes, and ``marked`` is what changes in the line.
    """

    line: Chain
    parts: tuple[Chain, ...]
    wording: str
    lemmas: tuple[Fact, ...] = ()
    marked: tuple[Chain, ...] = ()

    def words(self) -> Message:
        law = say(f"named-law.{self.wording}")
        if self.lemmas:
            law = say("prove.quoting", law=law, facts=list(map(in_words, self.lemmas)))
        if not self.marked:
            return say("prove.by", law=law)
        return say("prove.by-parts", law=law, parts=[System((part,)) for part in self.marked])


@dataclass(frozen=True, slots=True)
class Cancelled(Theorem):
    """If M is invertible and ML = MR, or LM = RM, then L = R."""

    line: Chain
    factor: Term
    on_left: bool

    def words(self) -> Message:
        return say("prove.cancelled-left" if self.on_left else "prove.cancelled-right", factor=self.factor)
