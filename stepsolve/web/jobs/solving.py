"""A solution, to show and to download."""

import json
from functools import lru_cache

from stepsolve.messages import words
from stepsolve.messages.errors import InputError
from stepsolve.model.steps import Lang
from stepsolve.printable import Printable
from stepsolve.render.formats import FORMATS, render, require
from stepsolve.render.outline import Block
from stepsolve.render.revealing import count_steps, revealed
from stepsolve.solution import Solution
from stepsolve.web.errors import in_page_words
from stepsolve.web.filled import Filled, read_form
from stepsolve.web.requests import Asked, Reply, as_json, without_styles


def filled_in(asked: Asked) -> Filled:
    return read_form(asked.get("problem", ""), asked.values)


def solved(asked: Asked) -> tuple[Filled, Solution]:
    return _solved(asked.get("problem", ""), json.dumps(asked.values), asked.lang, asked.seconds)


@lru_cache(maxsize=4)
def _solved(problem: str, values: str, lang: Lang, seconds: float) -> tuple[Filled, Solution]:
    """Remembered, since each further step and each download is of the solution that is on the screen."""
    filled = read_form(problem, json.loads(values))
    return filled, filled.command.solve(lang=lang, time_limit=seconds)


def shown_part(blocks: list[Block], asked: Asked) -> list[Block]:
    return revealed(blocks, asked.get("shown", 0)) if "shown" in asked.data else blocks


def solve(asked: Asked) -> Reply:
    filled, solution = solved(asked)
    blocks, checked = solution.outline(level=2), solution.checked
    notes = [words(note, asked.lang) for note in filled.notes]
    notes += [in_page_words(note, checked.problem, asked.lang)[0] for note in solution.notes]
    return as_json(
        html=without_styles(render(shown_part(blocks, asked), "html", solution.style, True, asked.width)),
        steps=count_steps(blocks),
        notes=notes,
        latex=solution.latex(fragment=True),
        markdown=solution.markdown(),
        decided=solution.decided,
    )


def download(asked: Asked) -> Reply:
    format = format_asked(asked)
    _, solution = solved(asked)
    return as_file(solution, format, solution.checked.problem)


def format_asked(asked: Asked) -> str:
    if (format := asked.get("format", "")) not in FORMATS:
        raise InputError("serve.bad-request")
    require(format, asked.lang)
    return format


def as_file(printable: Printable, format: str, name: str) -> Reply:
    content, kind = printable.render(format), FORMATS[format]
    return Reply(
        content if isinstance(content, bytes) else content.encode(), 200, kind.media_type, name + kind.extensions[0]
    )
