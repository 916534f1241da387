"""One document from headings, words and commands."""

import itertools
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from stepsolve.documents.places import located
from stepsolve.documents.wording import Wording, reworded
from stepsolve.messages import default_lang, words
from stepsolve.messages.errors import InputError
from stepsolve.model.steps import Role, say
from stepsolve.printable import Printable
from stepsolve.problems.commands import Command
from stepsolve.render.json_data import sentence
from stepsolve.render.outline import Block, Heading, Paragraph, Space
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
    """The short answers leave it out, unless it ``is_everywhere``."""

    text: str
    is_everywhere: bool = False


@dataclass(frozen=True, slots=True)
class Task:
    """``place`` goes before the message of an error, as in "week3.sheet:12"."""

    command: Command
    place: str = ""
    wording: Wording = ()


@dataclass(frozen=True, slots=True)
class Worded:
    """A solution whose Problem is in the teacher's words."""

    solution: Solution
    wording: Wording


Part = Title | Prose | Solution | Worded
Printed = Literal["questions", "answers", "key"]


@dataclass(frozen=True, repr=False)
class Document(Printable):
    """It is ``printed`` as the question paper, the short answers or the worked key."""

    parts: tuple[Part, ...]
    style: Style
    time_limit: float
    printed: Printed = "key"

    @staticmethod
    def of(parts: Sequence[Part], style: Style) -> "Document":
        """It may take as long to render as its problems together."""
        seconds = sum(solution.time_limit for solution in _solutions(parts))
        return Document(tuple(parts), style, seconds or math.inf)

    @property
    def decided(self) -> bool:
        return all(solution.decided for solution in _solutions(self.parts))

    def outline(self, level: int = 1) -> list[Block]:
        """The problems are numbered throughout, each one level below the heading before it."""
        blocks, depth, numbers = list[Block](), 1, itertools.count(1)
        for part in self.parts:
            if isinstance(part, Title):
                blocks.append(Heading((part.text,), level - 1 + (depth := part.level)))
            elif not isinstance(part, Prose):
                blocks += self._problem(part, next(numbers), level + depth)
            elif self.printed != "answers" or part.is_everywhere:
                blocks.append(Paragraph("note", "", (part.text,)))
        if self.printed != "key":
            subtitle = Paragraph("note", "", (words(say(f"paper.{self.printed}"), self.style.lang),))
            blocks.insert(int(isinstance(self.parts[0], Title) and self.parts[0].level == 1), subtitle)
        return blocks

    def _problem(self, part: Solution | Worded, number: int, level: int) -> list[Block]:
        heading, *rest = _solutions([part])[0].outline(level)
        assert isinstance(heading, Heading)
        problem = _paragraphs(rest, "problem")
        stated = [reworded(problem, part.wording)] if isinstance(part, Worded) else problem
        if self.printed == "key":
            return [replace(heading, text=(self._number(number), *heading.text)), *stated, *rest[len(problem) :]]
        first, *others = stated if self.printed == "questions" else _paragraphs(rest, "answer")
        first = replace(first, label=words(say("practice.number", number=number), self.style.lang))
        return [first, *others, *[Space()] * (self.printed == "questions")]

    def asides(self) -> list[Paragraph]:
        solutions = enumerate(_solutions(self.parts), 1)
        return [replace(own, text=(self._number(k), *own.text)) for k, part in solutions for own in part.asides()]

    def _number(self, number: int) -> str:
        return words(say("sheet.number", number=number), self.style.lang)

    def json_data(self) -> dict[str, object]:
        return {"format_version": 1, "items": list(map(self._item, self.parts))}

    def _item(self, part: Part) -> dict[str, Any]:
        if isinstance(part, Title | Prose):
            return {"heading": part.text, "level": part.level} if isinstance(part, Title) else {"text": part.text}
        data: dict[str, Any] = _solutions([part])[0].json_data()
        if self.printed != "key":
            role = "problem" if self.printed == "questions" else "answer"
            data["steps"] = [step for step in data["steps"] if step["role"] == role]
        if self.printed == "questions":
            data = {key: data[key] for key in ("format_version", "problem", "steps")}
        return {
            "solution": data,
            **({"wording": sentence(part.wording, self.style)} if isinstance(part, Worded) else {}),
        }


def _solutions(parts: Sequence[Part]) -> list[Solution]:
    return [
        part.solution if isinstance(part, Worded) else part for part in parts if isinstance(part, Solution | Worded)
    ]


def _paragraphs(blocks: Sequence[Block], role: Role) -> list[Paragraph]:
    return [block for block in blocks if isinstance(block, Paragraph) and block.role == role]


def join(*parts: Solution | Document | str) -> Document:
    """One document of solutions, which are numbered. Text is a paragraph, or a heading if it starts with "#"."""
    printed = [part for part in parts if not isinstance(part, str)]
    if strangers := [part for part in printed if not isinstance(part, Solution | Document)]:
        raise TypeError(f"join() takes solutions, documents and text, not {type(strangers[0]).__name__}")
    if len({(part.style.lang, part.style.identity) for part in printed}) != 1:
        raise InputError("join.one-notation" if printed else "join.empty")
    return Document.of([own for part in parts for own in _parts_of(part)], printed[0].style)


def _parts_of(part: Solution | Document | str) -> Sequence[Part]:
    if isinstance(part, str):
        return [title_in(part.strip()) or Prose(part)]
    return part.parts if isinstance(part, Document) else [part]


def title_in(line: str) -> Title | None:
    heading = _HEADING.fullmatch(line)
    return Title(heading[2], min(len(heading[1]), _DEEPEST)) if heading else None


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


def _solved(task: Task, options: dict[str, Any]) -> Solution | Worded:
    with located(task.place):
        solution = task.command.solve(**options)
    return Worded(solution, task.wording) if task.wording else solution
