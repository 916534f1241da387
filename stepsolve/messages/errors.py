"""The errors that a user can meet. Each carries a message, and speaks the language that was asked for."""

from typing import Any

from stepsolve.messages import default_lang, words
from stepsolve.model.steps import Lang, Message


class StepsolveError(Exception):
    """The base of our errors. Its arguments are text, numbers or messages, never terms."""

    exit_status = 3

    def __init__(self, key: str, /, **args: Any) -> None:
        super().__init__(key)
        self.message = Message(key, args)
        self.lang: Lang | None = None

    def __str__(self) -> str:
        return words(self.message, self.lang or default_lang())


class InputError(StepsolveError, ValueError):
    """The input is unreadable, ambiguous or unfit for the problem."""

    exit_status = 2


class LimitError(InputError):
    """The input is past a stated limit."""


class NoAnswer(StepsolveError):
    """The time limit ran out, the problem is beyond the method, or a step failed our own check."""


class Undecided(StepsolveError):
    """A value or a relation could not be decided. Never a sign that it is false."""


class Undefined(StepsolveError, ArithmeticError):
    """An expression has no value: a division by zero, or shapes that do not fit."""
