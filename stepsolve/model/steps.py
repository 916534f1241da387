"""Steps, and the work that a method hands to the kernel."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from stepsolve.model.figures import Figure
from stepsolve.model.terms import Sym, Term

if TYPE_CHECKING:
    from stepsolve.model.claims import Claim, System, Theorem

Lang = Literal["zh", "en"]
Detail = Literal["brief", "normal", "full"]
Role = Literal["problem", "step", "note", "case", "answer", "check"]
Status = Literal["holds", "tested", "wrong", "follows", "suspect", "given", "unchecked"]
DETAILS: tuple[Detail, ...] = ("brief", "normal", "full")


@dataclass(frozen=True, slots=True)
class Message:
    """A key of the catalog. An argument is text, a number, a term, a claim, a message, or a list of them."""

    key: str
    args: Mapping[str, Any] = field(default_factory=dict)


class Label(int):
    """A number in words that only tells things apart, as that of a case does."""


@dataclass(frozen=True, slots=True)
class Answered:
    """The value that a method found. The kernel judges it, and prints the goal's Answer in its place."""

    value: Any


def say(key: str, /, **args: Any) -> Message:
    return Message(key, args)


def strung(items: list[Any], key: str = "find.and") -> Any:
    """The items as one phrase, joined by a message that takes ``first`` and ``rest``."""
    return say(key, first=items[0], rest=strung(items[1:], key)) if items[1:] else items[0]


@dataclass(frozen=True, slots=True)
class Step:
    """Words, the claims displayed under them, and sub-steps.

    A ``step`` at the top level is numbered, and a ``note`` goes on from the step before it. What a ``case``
    defines or assumes ends with it. ``detail`` is the least detail at which the step is shown.
    """

    text: Message | Theorem | Answered | None  # once it is checked, only a message
    claims: tuple[Claim, ...] = ()
    steps: tuple[Step, ...] = ()
    role: Role = "note"
    detail: Detail = "brief"
    verdict: Status | None = None

    @property
    def words(self) -> Message | None:
        return self.text if isinstance(self.text, Message) else None

    def walk(self) -> Iterator[Step]:
        yield self
        for step in self.steps:
            yield from step.walk()


@dataclass(frozen=True, slots=True)
class Vector:
    """Marks a value of an answer as a vector, which JSON gives as a flat list."""

    term: Term


@dataclass(frozen=True, slots=True)
class Projection:
    """A long value of an answer, (each row of ``data`` less ``centre``) times ``onto``, left in that form."""

    data: Term
    centre: Term
    onto: Term
    shown: Term


@dataclass(frozen=True, slots=True)
class Formula:
    """A value of an answer that is only shown, such as a general result. It must be among the checked claims."""

    shown: Term | Claim


@dataclass(frozen=True, slots=True)
class MatrixFormula(Formula):
    """A formula in matrices that have no entries, with its own rows and columns, and those of each of them."""

    shape: tuple[Term, Term]
    sizes: Mapping[Sym, tuple[Term, Term]]


@dataclass(frozen=True, slots=True)
class When:
    """A value of an answer that is a condition: that any one of the systems holds."""

    alternatives: tuple[System, ...]


@dataclass(frozen=True, slots=True)
class Outcome:
    """The answer where any one of the systems of conditions holds."""

    when: tuple[System, ...]
    answer: Any


@dataclass(frozen=True, slots=True)
class ByCases:
    outcomes: tuple[Outcome, ...]


@dataclass(frozen=True, slots=True)
class Work:
    """A method's steps, not yet checked. Just one of them, outside any case, is ``Answered``."""

    method: str | None
    title: Message
    steps: tuple[Step, ...]
    figures: tuple[Figure, ...] = ()
