"""One document from headings, words and commands."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from stepsolve.documents.places import located
from stepsolve.messages import default_lang, words
from stepsolve.messages.errors import InputError
from stepsolve.model.steps import say
from stepsolve.printable import Printable
from stepsolve.problems.commands import Command
from stepsolve.render.outline import Block, Heading, Paragraph
from stepsolve.solution import Solution
from stepsolve.syntax.latex import Style

_HEADING = re.compile(r"([#＃]+)\s*(.*)")
_DEEPEST = 3


@dataclass(frozen=True, slots=True)
class Title:
    text: str
    level: int = 1


@dataclass(frozen=True, slots=True)
class Prose:
    text: str


@dataclass(frozen=True, slots=True)
class Task:
    """``place`` goes before the message of an error, as in "week3.sheet:12"."""

    command: Command
    place: str = ""


@dataclass(frozen=True, repr=False)
class Document(Printable):
    parts: tuple[Title | Prose | Solution, ...]
    style: Style
    time_limit: float

    @staticmethod
    def of(parts: Sequence[Title | Prose | Solution], style: Style) -> "Document":
        """It may take as long to render as its problems together."""
        seconds = sum(part.time_limit for part in parts if isinstance(part, Solution))
        return Document(tuple(parts), style, seconds or math.inf)

    @property
    def decided(self) -> bool:
        return all(each.decided for each in self.parts if isinstance(each, Solution))

    def outline(self, level: int = 1) -> list[Block]:
        """The problems are numbered throughout, each one level below the heading before it."""
        blocks, depth, number = list[Block](), 1, 0
        for part in self.parts:
            if isinstance(part, Title):
                blocks.append(Heading((part.text,), level - 1 + (depth := part.level)))
            elif isinstance(part, Prose):
                blocks.append(Paragraph("note", "", (part.text,)))
            else:
                heading, *rest = part.outline(level + depth)
                assert isinstance(heading, Heading)
                label = self._number(number := number + 1)
                blocks += [replace(heading, text=(label, *heading.text)), *rest]
        return blocks

    def asides(self) -> list[Paragraph]:
        solutions = enumerate((part for part in self.parts if isinstance(part, Solution)), 1)
        return [replace(own, text=(self._number(k), *own.text)) for k, part in solutions for own in part.asides()]

    def _number(self, number: int) -> str:
        return words(say("sheet.number", number=number), self.style.lang)

    def json_data(self) -> dict[str, object]:
        return {"format_version": 1, "items": list(map(_item, self.parts))}


def join(*parts: Solution | Document | str) -> Document:
    """One document of solutions, which are numbered. Text is a paragraph, or a heading if it starts with "#"."""
    printed = [part for part in parts if not isinstance(part, str)]
    if strangers := [part for part in printed if not isinstance(part, Solution | Document)]:
        raise TypeError(f"join() takes solutions, documents and text, not {type(strangers[0]).__name__}")
    if len({(part.style.lang, part.style.identity) for part in printed}) != 1:
        raise InputError("join.one-notation" if printed else "join.empty")
    return Document.of([own for part in parts for own in _parts_of(part)], printed[0].style)


def _parts_of(part: Solution | Document | str) -> Sequence[Title | Prose | Solution]:
    if isinstance(part, str):
        return [title_in(part.strip()) or Prose(part)]
    return part.parts if isinstance(part, Document) else [part]


def title_in(line: str) -> Title | None:
    heading = _HEADING.fullmatch(line)
    return Title(heading[2], min(len(heading[1]), _DEEPEST)) if heading else None


def _item(part: Title | Prose | Solution) -> dict[str, Any]:
    if isinstance(part, Solution):
        return {"solution": part.json_data()}
    return {"heading": part.text, "level": part.level} if isinstance(part, Title) else {"text": part.text}


def build_document(items: Sequence[Title | Prose | Task], **options: Any) -> Document:
    """Solve every task. ``options`` are the common ones; None stands for not given, and a command's own win."""
    tasks = [each for each in items if isinstance(each, Task)]
    options |= {name: _shared(name, options.get(name), tasks) for name in ("lang", "identity")}
    options["lang"] = options["lang"] or default_lang()
    parts = tuple(_solved(each, options) if isinstance(each, Task) else each for each in items)
    return Document.of(parts, Style(options["lang"], options["identity"] or ""))


def _shared(name: str, value: str | None, tasks: Sequence[Task]) -> str | None:
    """A document has one notation, so whoever names its language or its identity names it for all."""
    for task in tasks:
        own = task.command.options.get(name)
        if value and own and own != value:
            with located(task.place):
                raise InputError("sheet.one-notation", option=f"--{name}", own=own, other=value)
        value = value or own
    return value


def _solved(task: Task, options: dict[str, Any]) -> Solution:
    with located(task.place):
        return task.command.solve(**options)
