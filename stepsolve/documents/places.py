"""Lines of a user's file, and errors that name them."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from stepsolve.messages.errors import InputError, NoAnswer, StepsolveError
from stepsolve.problems.commands import Command, read_command, split_words
from stepsolve.problems.declaration import Parameter

LINE_END = re.compile(r"\r\n|\r|\n")
_PROMPT = re.compile(r"^(?:\$\s+)?stepsolve\s+")
_LOOSE_SPACES = str.maketrans("\u00a0\u3000＂", '  "', "\u200b\ufeff")


@contextmanager
def located(place: str) -> Iterator[None]:
    """Put the place, such as "notes.md:12", before the message of any error. Its exit status stays."""
    try:
        yield
    except StepsolveError as error:
        if not place:
            raise
        kind = InputError if isinstance(error, InputError) else NoAnswer
        raise kind("document.at", place=place, why=error.message) from error


def written_command(text: str, extra: Sequence[Parameter] = ()) -> Command:
    """A command in a file. It may be pasted from a terminal or typed with a Chinese keyboard, and writes no file."""
    words = split_words(_PROMPT.sub("", text.translate(_LOOSE_SPACES).strip()))
    if output := next((each for each in words if re.match(r"-o$|--(output|format|fragment)(=|$)", each)), None):
        raise InputError("document.output-option", option=output.partition("=")[0])
    return read_command(words, extra)
