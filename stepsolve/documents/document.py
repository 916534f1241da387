"""One document from headings, words and commands."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from stepsolve.documents.places import located
from stepsolve.limits import time_limit
from stepsolve.messages import default_lang, words
from stepsolve.messages.errors import InputError
from stepsolve.model.steps import say
from stepsolve.problems.commands import Command
from stepsolve.render.formats import render
from stepsolve.render.outline import Block, Heading, Paragraph
from stepsolve.render.widths import Width
from stepsolve.solution import Solution
from stepsolve.syntax.latex import Style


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


@dataclass(frozen=True, slots=True)
class Document:
    parts: tuple[Title | Prose | Solution, ...]
    style: Style

    @property
    def decided(self) -> bool:
        return all(each.decided for each in self.parts if isinstance(each, Solution))

    @property
    def time_limit(self) -> float:
        """Seconds for rendering: those of its problems together."""
        return sum(part.time_limit for part in self.parts if isinstance(part, Solution)) or math.inf

    def blocks(self) -> list[Block]:
        """The problems are numbered throughout, each one level below the heading before it."""
        blocks, level, number = list[Block](), 0, 0
        for part in self.parts:
            if isinstance(part, Title):
                blocks.append(Heading((part.text,), level := part.level))
            elif isinstance(part, Prose):
                blocks.append(Paragraph("note", "", (part.text,)))
            else:
                heading, *rest = part.outline(max(level, 1) + 1)
                assert isinstance(heading, Heading)
                label = words(say("sheet.number", number=(number := number + 1)), self.style.lang)
                blocks += [replace(heading, text=(label, *heading.text)), *rest]
        return blocks

    def render(self, format: str, fragment: bool = False, width: Width = None) -> str | bytes:
        with time_limit(self.time_limit):
            if format != "json":
                return render(self.blocks(), format, self.style, fragment, width)
            return json.dumps({"format_version": 1, "items": list(map(_item, self.parts))}, ensure_ascii=False) + "\n"


def _item(part: Title | Prose | Solution) -> dict[str, Any]:
    if isinstance(part, Solution):
        return {"solution": json.loads(part.json())}
    return {"heading": part.text, "level": part.level} if isinstance(part, Title) else {"text": part.text}


def build_document(items: Sequence[Title | Prose | Task], **options: Any) -> Document:
    """Solve every task. ``options`` are the common ones; None stands for not given, and a command's own win."""
    tasks = [each for each in items if isinstance(each, Task)]
    options |= {name: _shared(name, options.get(name), tasks) for name in ("lang", "identity")}
    options["lang"] = options["lang"] or default_lang()
    parts = tuple(_solved(each, options) if isinstance(each, Task) else each for each in items)
    return Document(parts, Style(options["lang"], options["identity"] or ""))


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
