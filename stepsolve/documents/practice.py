"""The questions and the key of ``stepsolve practice``."""

from dataclasses import replace
from typing import Any

from stepsolve.documents.document import Document, Prose, Task, Title, build_document
from stepsolve.messages import words
from stepsolve.model.steps import Lang, say
from stepsolve.practice.exercises import Exercise
from stepsolve.problems.commands import read_command
from stepsolve.render.outline import Block
from stepsolve.solution import Solution


def key(sheet: list[Exercise], seed: int, lang: Lang, **options: Any) -> Document:
    title = words(say("practice.key-title", about=say(f"about.{sheet[0].command[0]}")), lang)
    tasks = (Task(read_command(each.command)) for each in sheet)
    return build_document(
        [Title(title), Prose(words(say("practice.seed", seed=seed), lang)), *tasks], lang=lang, **options
    )


def questions(worked: Document) -> list[Block]:
    """The statements of the key's problems, with room to answer."""
    lang, solutions = worked.style.lang, [each for each in worked.parts if isinstance(each, Solution)]
    title = words(say("practice.title", about=say(f"about.{solutions[0].checked.problem}")), lang)
    return replace(worked, parts=(Title(title), *worked.parts[1:]), printed="questions").outline()
