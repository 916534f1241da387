"""The sheet format: headings, words, comments and a command on each other line. docs/documents.md defines it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path
from typing import Any

from stepsolve.documents.document import Document, Printed, Prose, Task, Title, build_document, title_in
from stepsolve.documents.places import LINE_END, located, written_command
from stepsolve.documents.wording import read_wording
from stepsolve.inputs.files import decode, files_from, read_bytes
from stepsolve.messages import words
from stepsolve.messages.errors import InputError
from stepsolve.model.steps import say
from stepsolve.practice.exercises import Exercise, exercises
from stepsolve.problems.commands import Command, read_command, split_words
from stepsolve.problems.declaration import Parameter

_CONTINUED = re.compile(r"\s\\$")


_PRACTICE = re.compile(r"(?:(?:\$\s+)?stepsolve\s+)?practice\b")
_PRACTICE_OPTIONS = {
    "--count": Parameter("count", "integer"),
    "--size": Parameter("size", "integer"),
    "--kind": Parameter("kind", "text"),
    "--seed": Parameter("seed", "integer"),
}


def sheet(path: Path, part: Printed = "key", seed: int | None = None, **options: Any) -> Document:
    """Solve the sheet in a file. The files that its commands name are relative to it."""
    items = read_sheet(decode(read_bytes(path, "notes-bytes"), path).text, str(path), seed or 0)
    with files_from(path.absolute().parent):
        return as_paper(build_document(items, **options), part, seed)


def as_paper(document: Document, part: Printed, seed: int | None) -> Document:
    """With a seed, it says which version it is."""
    parts = list(document.parts)
    if seed is not None:
        version = Prose(words(say("paper.version", seed=seed), document.style.lang), is_everywhere=True)
        parts.insert(int(isinstance(parts[0], Title)), version)
    return replace(document, parts=tuple(parts), printed=part)


def read_sheet(text: str, name: str, seed: int = 0) -> list[Title | Prose | Task]:
    items, drawn, asked, asked_at = list[Title | Prose | Task](), list[Exercise](), list[str](), ""
    lines = enumerate((each.strip() for each in LINE_END.split(text)), 1)
    for number, line in lines:
        place = f"{name}:{number}"
        if title := title_in(line):
            items += [title] if title.text else []
        elif line.startswith(">"):
            items += [Prose(line[1:].strip())] if line[1:] else []
        elif line.startswith(("?", "？")):
            asked, asked_at = [*asked, line[1:].strip()], asked_at if asked else place
        elif line and not line.startswith(("%", "//")):
            with located(asked_at):
                wording, asked = read_wording(" ".join(asked)), []
            with located(place):
                items += [Task(command, place, wording) for command in _commands(_whole(line, lines), seed, drawn)]
    if asked:
        with located(asked_at):
            raise InputError("paper.no-problem")
    if not any(isinstance(each, Task) for each in items):
        raise InputError("sheet.empty", path=name)
    return items


def _commands(line: str, seed: int, drawn: list[Exercise]) -> list[Command]:
    """A line's problem, or the exercises that it draws, which are added to those ``drawn`` so far."""
    if not (start := _PRACTICE.match(line)):
        return [written_command(line)]
    problem, *rest = [part for word in split_words(line[start.end() :]) for part in word.split("=", 1)] or [""]
    pairs = list(zip_longest(rest[::2], rest[1::2]))
    if stranger := next((flag for flag, value in pairs if flag not in _PRACTICE_OPTIONS or value is None), None):
        raise InputError("paper.practice-option", option=stranger[:30])
    chosen = {flag[2:]: _PRACTICE_OPTIONS[flag].accept(value) for flag, value in pairs}
    return draw(problem, seed, drawn, **chosen)


def draw(problem: str, version: int, drawn: list[Exercise], **chosen: Any) -> list[Command]:
    """Exercises for this version of a paper, which are added to those ``drawn`` so far."""
    drawn += (fresh := exercises(problem, **{"seed": f"{version}/{len(drawn)}", **chosen}, besides=drawn))
    return [read_command(exercise.command) for exercise in fresh]


def _whole(command: str, lines: Iterator[tuple[int, str]]) -> str:
    """As in a shell, a command goes on after a backslash or inside double quotes; but never past an empty line."""
    parts, quotes, line = list[str](), 0, command
    while line:
        quotes += len(re.findall('["“”＂]', line))
        continued = _CONTINUED.search(line)
        parts.append(line[:-1] if continued else line + "\n")
        line = next(lines, (0, ""))[1] if continued or quotes % 2 else ""
    return "".join(parts)
