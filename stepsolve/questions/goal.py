"""What every kind of question has."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, Protocol, TypeGuard, TypeVar

from stepsolve.model.build import is_negative
from stepsolve.model.claims import Chain, Claim, Define, define, relation
from stepsolve.model.records import UNPRINTED, terms_in
from stepsolve.model.steps import Answered, Lang, Message, Step, Work, say
from stepsolve.model.terms import Frac, Matrix, Pow, Sym, Table, Term, names_in, walk

Answer = TypeVar("Answer")
Keys = Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class Input:
    """A named matrix as it was typed, and simplified if that differs. Only the methods read ``rows``."""

    name: Sym
    term: Matrix
    rows: list[list[Any]] = field(metadata=UNPRINTED)
    simplified: Matrix | None = None
    notes: tuple[Message, ...] = field(default=(), metadata=UNPRINTED)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.rows[0])

    @property
    def entries(self) -> list[Any]:
        return [entry for row in self.rows for entry in row]

    @property
    def definition(self) -> Define:
        return define(self.name, self.term, self.simplified or self.term)


@dataclass(frozen=True, slots=True)
class AtPoint:
    """A key of an ``entrywise`` goal: the formula's value where its letters have numbers, shaped as ``like`` is."""

    formula: Term
    like: Term


class Pen(Protocol):
    """What the printing of an answer may ask of the kernel."""

    @property
    def lang(self) -> Lang: ...

    def fresh(self, *letters: str) -> Sym:
        """The first of the letters that has no meaning yet."""

    def written(self, term: Term) -> Term:
        """The term's value, with no name in it that the working defined."""

    def with_decimal(self, line: Chain) -> Chain:
        """The line, going on to a decimal if it ends in an irrational number."""

    def stated(self, name: Term) -> Chain:
        """name = its value; or name ≈ its decimals, if the value can be written only with named roots."""


class Goal(ABC, Generic[Answer]):
    lists_a_lone_case: ClassVar[bool] = True  # whether the keys have ``cases`` even if every case ends alike
    entrywise: ClassVar[bool] = False  # whether its terms are in the notation of ``meaning.broadcasting``

    @abstractmethod
    def statement(self) -> Iterable[Step]:
        """The Problem. It defines the names of the inputs, and makes the assumptions that the user made."""

    @abstractmethod
    def answer_steps(self, answer: Answer, pen: Pen) -> Iterable[Step]:
        """The Answer."""

    @abstractmethod
    def keys(self, answer: Answer) -> Keys:
        """The answer as JSON and Python give it: terms, vectors, plain values, and lists and dicts of them."""

    def summary(self, answer: Answer, pen: Pen) -> Message:
        """The answer as a clause, for a goal that may be answered by cases."""
        raise NotImplementedError

    def shared_keys(self) -> Keys:
        """Keys that belong to the question, and so are the same in every case."""
        return {}

    def domain(self) -> Iterable[Chain]:
        """What the input takes for granted by being written: that its divisors are not zero."""
        parts = (part for term in terms_in(self) if not isinstance(term, Table) for part in walk(term))
        divisors = (part.bottom if isinstance(part, Frac) else part.base for part in parts if _divides(part))
        return [relation(divisor, "!=", 0) for divisor in dict.fromkeys(divisors) if names_in(divisor)]

    def linear_unknowns(self) -> Iterable[Sym]:
        """The unknown matrices in which the question is linear."""
        return ()

    def provisos(self, answer: Answer) -> Iterable[Chain]:
        """What the answer says that it depends on. The working may assume this much, and no more."""
        return ()

    def is_decided(self, answer: Answer) -> bool:
        return True

    def weakened(self, answer: Answer) -> Answer | None:
        """An undecided answer that claims less, for when the kernel can neither show nor refute this one."""
        return None


@dataclass(frozen=True, slots=True)
class Posed:
    """A goal, and a method's work on it, not yet checked."""

    goal: Goal[Any]
    work: Work

    @property
    def answer(self) -> Any:
        """The value that the method handed in."""
        steps = (step for top in self.work.steps for step in top.walk())
        return next(step.text.value for step in steps if isinstance(step.text, Answered))


def _divides(term: Term) -> TypeGuard[Frac | Pow]:
    return isinstance(term, Frac) or isinstance(term, Pow) and is_negative(term.exponent)


def line(text: Message | str | None, *claims: Claim) -> Step:
    """A paragraph of a Problem or of an Answer. A bare key stands for a message with no arguments."""
    return Step(say(text) if isinstance(text, str) else text, claims)


def remarks(notes: Iterable[Message]) -> Iterator[Step]:
    """What there is to say of the notation and of how the input was read, each once."""
    return map(line, {repr(note): note for note in notes}.values())


def about(text: Message | str, *inputs: Input) -> Iterator[Step]:
    """The usual Problem: a sentence, and the inputs under it."""
    yield line(text, *(given.definition for given in inputs))
    yield from remarks(note for given in inputs for note in given.notes)
