"""A sheet of exercises, and its questions and key as separate documents."""

import itertools
from dataclasses import dataclass, replace
from random import Random
from typing import Any

from stepsolve.documents.document import Document, Prose, Task, Title, build_document
from stepsolve.messages import words
from stepsolve.messages.errors import InputError
from stepsolve.model.steps import Lang, say
from stepsolve.practice.makers import MAKERS
from stepsolve.problems.commands import read_command
from stepsolve.render.outline import Block, Heading, Paragraph, Space
from stepsolve.solution import Solution

MOST_EXERCISES = 100
_TRIES = 60_000  # for each exercise


@dataclass(frozen=True, slots=True)
class Exercise:
    command: list[str]
    kind: str


def exercises(
    problem: str, count: int = 5, size: int | None = None, kind: str | None = None, seed: int = 0
) -> list[Exercise]:
    """Different exercises; the same arguments always give the same ones."""
    if problem not in MAKERS:
        raise InputError("practice.problem", name=problem, names=list(MAKERS))
    maker = MAKERS[problem]
    size = maker.usual_size if size is None else size
    for option, value, low, high in (("--count", count, 1, MOST_EXERCISES), ("--size", size, 2, maker.largest_size)):
        if not low <= value <= high:
            raise InputError("option.range", option=option, low=low, high=high)
    possible = [each for each in maker.kinds if (problem, each, size) != ("diagonalize", "repeated", 2)]
    if kind not in (None, "mixed", *possible):
        raise InputError("option.choice", option="--kind", value=kind, choices=[*possible, "mixed"])
    rng, found = Random(seed), list[Exercise]()
    for each in itertools.islice(itertools.cycle(possible if kind == "mixed" else [kind or possible[0]]), count):
        seen = [exercise.command for exercise in found]
        made = (Exercise([problem, *x], each) for _ in range(_TRIES) if (x := maker.make(rng, size, each)))
        if not (fresh := next((exercise for exercise in made if exercise.command not in seen), None)):
            raise InputError("practice.too-few", found=len(found))
        found.append(fresh)
    return found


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
    blocks: list[Block] = [Heading((title,)), worked.outline()[1]]
    for number, solution in enumerate(solutions, 1):
        first, *rest = (each for each in solution.outline() if isinstance(each, Paragraph) and each.role == "problem")
        blocks += [replace(first, label=words(say("practice.number", number=number), lang)), *rest, Space()]
    return blocks
