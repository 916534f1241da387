"""A claim to prove or refute from facts."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from stepsolve.model.claims import Chain, System, relation
from stepsolve.model.facts import Fact, Relation, in_words
from stepsolve.model.records import UNPRINTED, terms_in
from stepsolve.model.steps import Formula, Label, Message, Step, say
from stepsolve.model.terms import Big, Sym, Term, walk
from stepsolve.model.theorems.proofs import Cancelled, Rewritten
from stepsolve.questions.goal import Goal, Keys, Pen, line, remarks

Proof = tuple[Rewritten | Cancelled, ...]


@dataclass(frozen=True, slots=True)
class Counterexample:
    """Values that meet the facts, at which the sides of the sign in this ``place``, from 0, are not so related."""

    place: int
    values: tuple[tuple[Sym, Term], ...]
    left: Term
    right: Term


@dataclass(frozen=True, slots=True)
class Repair:
    """One more fact, and the proof of the whole claim with it."""

    fact: Relation
    proof: Proof


@dataclass(frozen=True, slots=True)
class Conclusion:
    """``unproved`` are the places of the signs that were neither proved nor refuted."""

    status: Literal["proved", "false", "undecided"]
    counterexample: Counterexample | None = None
    repair: Repair | None = None
    unproved: tuple[int, ...] = ()


@dataclass(frozen=True)
class Assertion(Goal[Conclusion]):
    """``implied`` is what the claim takes for granted by being written. ``means`` has the sum that each mean is a
    share of, and ``counts`` are the letters that are whole numbers from 1."""

    claim: Chain
    facts: tuple[Fact, ...]
    implied: tuple[Fact, ...]
    sizes: Mapping[Sym, tuple[Term, Term]]
    means: Mapping[Sym, Term]
    counts: tuple[Sym, ...]
    shapes_said: tuple[Fact, ...] = ()
    notes: tuple[Message, ...] = field(default=(), metadata=UNPRINTED)

    @property
    def ranges(self) -> dict[Sym, Term]:
        """Where each index of a sum ends. A fact with a free index holds for each value of it."""
        parts = (part for term in terms_in((self.claim, self.facts)) for part in walk(term))
        return {part.index: part.upper for part in parts if isinstance(part, Big) and part.upper}

    def statement(self) -> Iterator[Step]:
        if said := [*self.shapes_said, *self.facts]:
            yield line(say("facts.given", facts=list(map(in_words, said))))
        if self.means:
            yield line(say("prove.means", means=list(self.means)))
        if powers := [count for count in self.counts if all(count not in shape for shape in self.sizes.values())]:
            yield line(say("prove.counts", counts=powers))
        yield line("prove.problem", System((self.claim,)))
        if self.implied:
            yield line(say("prove.implied", facts=list(map(in_words, self.implied))))
        yield from remarks(self.notes)

    def domain(self) -> Iterable[Chain]:
        return ()

    def is_decided(self, answer: Conclusion) -> bool:
        return answer.status != "undecided"

    def weakened(self, answer: Conclusion) -> Conclusion | None:
        return replace(answer, repair=None) if answer.repair else None

    def answer_steps(self, answer: Conclusion, pen: Pen) -> Iterator[Step]:
        if answer.status == "proved":
            yield line("prove.proved", System((self.claim,)))
        elif example := answer.counterexample:
            which = say("prove.false-sign", number=Label(example.place + 1))
            yield line(which if self.claim.links[1:] else "prove.false")
            if example.values:
                yield line("prove.take", *(System((relation(name, "=", value),)) for name, value in example.values))
            sides = zip(self.claim.terms[example.place :], (example.left, example.right), strict=False)
            yield line(
                "prove.sides", *(System((relation(side, "=", value),)) for side, value in sides if side != value)
            )
            if answer.repair:
                yield line(say("prove.repair", fact=in_words(answer.repair.fact)))
        elif self.claim.links[1:]:
            yield line(say("prove.undecided-signs", numbers=[Label(place + 1) for place in answer.unproved]))
        else:
            yield line("prove.undecided")

    def keys(self, answer: Conclusion) -> Keys:
        keys: dict[str, object] = {"status": answer.status}
        if example := answer.counterexample:
            keys["sign"] = example.place + 1
            keys["counterexample"] = {name.spelling: value for name, value in example.values}
            keys |= {"left": example.left, "right": example.right}
        if answer.repair:
            keys["missing"] = Formula(answer.repair.fact.chain)
        return keys
