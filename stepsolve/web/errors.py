"""An error in the page's words, with the field that it is about."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from stepsolve.inputs.data import read_data
from stepsolve.inputs.facts import read_facts
from stepsolve.inputs.matrices import read_matrix, read_vector
from stepsolve.messages import templates, words
from stepsolve.messages.errors import InputError, StepsolveError
from stepsolve.model.records import parts_of
from stepsolve.model.steps import Lang, Message, say
from stepsolve.problems import all_problems
from stepsolve.problems.declaration import Parameter
from stepsolve.web.filled import FieldError, Place, is_blank
from stepsolve.web.forms import SHARED, asked_for, choice_label, label_of
from stepsolve.web.requests import Item, Reply, Values, as_json

_OPTION = re.compile(r'(?<![\w“-])(--[a-z][a-z-]*|-k\b)(?: ("[^"]*"|\d+\b|[a-z]+\b))?', re.ASCII)
_QUOTING = ("formula", "fact", "text", "value", "entry", "cell", "name")  # arguments that quote what was typed


def failure(
    error: StepsolveError, lang: Lang, status: int = 422, problem: str = "", values: Values | None = None
) -> Reply:
    """``named`` has the fields that the message speaks of, which the page unfolds."""
    text, named = in_page_words(error.message, problem, lang)
    place = (
        _place(error, problem, values or {}, named) if isinstance(error, InputError) and values is not None else None
    )
    return as_json(status, error=text, place=place and place._asdict(), named=named)


def in_page_words(message: Message | str, problem: str, lang: Lang) -> tuple[str, list[str]]:
    """The text, with labels where it names the command's options; and the names of those fields."""
    owners = [*all_problems().values(), *filter(None, [all_problems().get(problem)])]
    options = {each.flag: (own.name, each) for own in owners for each in (*asked_for(own), *SHARED)}
    named = list[str]()

    def labelled(found: re.Match[str]) -> str:
        if found[1] not in options:
            return found[0]
        owner, parameter = options[found[1]]
        named.append(parameter.name)
        label = re.sub(r" ?[(（].*[)）]$", "", words(label_of(owner, parameter), lang))
        if not (value := found[2]) or value.isalpha() and value not in (*parameter.choices, "none"):
            return f"“{label}”{found[0][len(found[1]) :]}"
        shown = choice_label(owner, parameter.name, value, lang) if value in parameter.choices else value.strip('"')
        return words(say("serve.in-field", label=label, value=shown), lang)

    text = _OPTION.sub(labelled, message if isinstance(message, str) else words(_reworded(message), lang))
    return re.sub(r"(?<=[\u4e00-\u9fff]) (?=“)|(?<=[”）]) (?=[\u4e00-\u9fff])", "", text), named


def _reworded(argument: Any) -> Any:
    """A message that only suits a terminal has another, ``serve.said.KEY``."""
    if not isinstance(argument, Message):
        return argument
    key = own if (own := f"serve.said.{argument.key}") in templates() else argument.key
    return replace(argument, key=key, args={name: _reworded(each) for name, each in argument.args.items()})


def _place(error: InputError, problem: str, values: Values, named: list[str]) -> Place | None:
    if isinstance(error, FieldError):
        return error.place
    if problem not in all_problems() or error.message.key == "serve.bad-request":
        return None
    parameters = (*asked_for(all_problems()[problem]), *SHARED)
    filled = [
        (Place(parameter.name, index), parameter, item)
        for parameter in parameters
        for index, item in enumerate(values.get(parameter.name, ()))
        if not is_blank(item)
    ]
    own = {parameter.name for parameter in parameters}
    return next(_suspects(error.message, filled, [name for name in named if name in own]), None)


def _suspects(message: Message, filled: list[tuple[Place, Parameter, Item]], named: list[str]) -> Iterator[Place]:
    """The likeliest first: a field that fails alone in the same way, one that is quoted, and one that is named."""
    messages = [part for part in parts_of(message) if isinstance(part, Message)]
    keys = {each.key for each in messages}
    yield from (place for place, parameter, item in filled if _failure_alone(parameter, item) in keys)
    quoted = [each.args[name] for each in messages for name in _QUOTING if isinstance(each.args.get(name), str)]
    texts = [(place, " ".join(item.split())) for place, _, item in filled if isinstance(item, str)]
    yield from (place for place, text in texts if text in quoted)
    yield from (place for place, text in texts if any(len(quote) > 2 and quote in text for quote in quoted))
    yield from (place for place, _, _ in filled if place.name in named)
    yield from map(Place, named)
    yield from (place for place, parameter, _ in filled if parameter.kind not in ("choice", "text", "flag"))


def _failure_alone(parameter: Parameter, item: Item) -> str:
    readers: dict[str, Any] = {"matrix": read_matrix, "vector": read_vector, "data": read_data}
    try:
        if parameter.name in ("given", "let"):
            read_facts([item], has_forms=True)
        elif parameter.kind in readers:
            readers[parameter.kind](item)
    except StepsolveError as error:
        return error.message.key
    return ""
