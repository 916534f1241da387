"""A teacher's paper: her own problems and drawn exercises, as questions, short answers or the worked key."""

from dataclasses import replace
from typing import Any, cast, get_args

from stepsolve.documents.document import Printed, Task, Title, build_document
from stepsolve.documents.places import located
from stepsolve.documents.sheet import as_paper, draw
from stepsolve.documents.wording import read_wording
from stepsolve.messages import words
from stepsolve.messages.errors import InputError
from stepsolve.model.steps import say
from stepsolve.practice.exercises import Exercise
from stepsolve.render.formats import render
from stepsolve.web.jobs.solving import as_file, filled_in, format_asked
from stepsolve.web.requests import Asked, Reply, as_json, without_styles


def paper(asked: Asked) -> Reply:
    """A file if a ``format`` is asked for, and else what the page shows."""
    part, version, title = asked.get("part", ""), asked.get("version", 0), asked.get("title", "").strip()
    if part not in get_args(Printed):
        raise InputError("serve.bad-request")
    format = format_asked(asked) if "format" in asked.data else None
    drawn = list[Exercise]()
    items = enumerate(asked.get("items", list[Any]()), 1)
    if not (tasks := [task for number, item in items for task in _tasks(item, number, asked, drawn)]):
        raise InputError("serve.empty-paper")
    whole = build_document([*[Title(title)] * bool(title), *tasks], lang=asked.lang, time_limit=asked.seconds)
    document = as_paper(whole, cast(Printed, part), version if drawn else None)
    if format:
        return as_file(document, format, part)
    return as_json(html=without_styles(render(document.outline(level=2), "html", document.style, True, asked.width)))


def _tasks(item: object, number: int, whole: Asked, drawn: list[Exercise]) -> list[Task]:
    if not isinstance(item, dict):
        raise InputError("serve.bad-request")
    asked, place = replace(whole, data=item), words(say("serve.paper-item", number=number), whole.lang)
    with located(place):
        wording = read_wording(asked.get("wording", ""))
        if "values" in item:
            return [Task(filled_in(asked).command, place, wording)]
        commands = draw(asked.get("problem", ""), whole.get("version", 0), drawn, count=asked.get("count", 1))
    return [Task(command, place, wording) for command in commands]
