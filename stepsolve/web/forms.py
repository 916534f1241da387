"""The page's forms, written from the problems' declarations, and a filled form read back as a command."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from stepsolve.inputs.files import file_named
from stepsolve.messages import templates, words
from stepsolve.messages.errors import InputError
from stepsolve.model.steps import Lang, Message, say
from stepsolve.problems import all_problems
from stepsolve.problems.commands import Command, find_problem, read_command
from stepsolve.problems.declaration import COMMON, Parameter, Problem
from stepsolve.render.formats import FORMATS

# What was typed into each parameter's fields. A switch is "true" or "false".
Values = Mapping[str, Sequence[str]]

_SHARED = tuple(each for each in COMMON if each.name not in ("lang", "time_limit"))
_MOST_EXAMPLES = 6
_SHORT_FORM = 5
_GRIDS = ("matrix", "vector", "data")


def page_data(lang: Lang) -> dict[str, Any]:
    """All that the page shows before anything is solved."""
    ours = {key: pair[lang == "en"] for key, pair in templates().items() if key.startswith("page.")}
    return {
        "lang": lang,
        "words": {key.removeprefix("page."): text for key, text in ours.items()},
        "problems": [_form(each, lang) for each in all_problems().values()],
        "shared": [_field(each, "", lang) for each in _SHARED],
        "formats": list(FORMATS),
    }


def _known(*keys: str) -> Message | None:
    return next((say(key) for key in keys if key in templates()), None)


def _first(lang: Lang, *keys: str) -> str:
    text = words(message, lang) if (message := _known(*keys)) else ""
    return text[:1].upper() + text[1:]


def _form(problem: Problem, lang: Lang) -> dict[str, Any]:
    examples = (example_values(read_command(f"{problem.name} {each}")) for each in problem.examples)
    typed = [each for each in examples if not any(file_named(text) for texts in each.values() for text in texts)]
    return {
        "name": problem.name,
        "title": _first(lang, f"about.{problem.name}"),
        "family": _first(lang, f"page.family.{problem.family}"),
        "fields": [_field(each, problem.name, lang) | {"rare": _is_rare(each, problem)} for each in _asked(problem)],
        "examples": typed[:_MOST_EXAMPLES],
    }


def _asked(problem: Problem) -> tuple[Parameter, ...]:
    """The problem's own parameters, and the options for a pasted table. The page reads no workbook."""
    takes_grid = any(each.kind in _GRIDS for each in problem.parameters)
    return (*problem.parameters, *(each for each in problem.table_options if takes_grid and each.name != "sheet"))


def _is_rare(parameter: Parameter, problem: Problem) -> bool:
    """The options for tables are folded away, and in a long form so are the options that must be typed."""
    if parameter in problem.table_options:
        return True
    optional = not parameter.positional and not parameter.required
    return len(problem.parameters) > _SHORT_FORM and optional and parameter.kind not in ("choice", "flag")


def _field(parameter: Parameter, problem: str, lang: Lang) -> dict[str, Any]:
    """The label is short. The command's help is the hint, unless it is about files and quotes, or says no more."""
    name = parameter.name
    about = _first(lang, f"about.{problem}.{name}", f"about.--{name}")
    label = _first(lang, f"field.{problem}.{name}", f"field.{name}")
    choices = parameter.choices or _menu(problem, name)
    plain = label and not choices and parameter.kind not in (*_GRIDS, "flag")
    return {
        "name": name,
        "kind": parameter.kind,
        "many": parameter.many,
        "required": parameter.required,
        "default": _text(parameter.default) if isinstance(parameter.default, str | int | float) else "",
        "label": label or about or name,
        "hint": _first(lang, f"hint.{problem}.{name}", f"hint.{name}") or (about if plain else ""),
        "choices": [
            [str(each), _first(lang, f"choice.{problem}.{name}.{each}", f"choice.{each}") or str(each)]
            for each in choices
        ],
    }


def _text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def _menu(problem: str, name: str) -> list[str]:
    """The usual values of a parameter that the declaration leaves as text."""
    start = f"choice.{problem}.{name}."
    return [key.removeprefix(start) for key in templates() if key.startswith(start)]


def example_values(command: Command) -> Values:
    values = {name: each if isinstance(each, list) else [_text(each)] for name, each in command.options.items()}
    waiting = [each for each in command.problem.parameters if each.positional]
    for text in command.inputs:
        if waiting[1:] and (menu := _menu(command.problem.name, waiting[0].name)) and text not in menu:
            waiting.pop(0)
        values.setdefault((waiting[0] if waiting[0].many else waiting.pop(0)).name, []).append(text)
    return values


def as_on_the_page(text: str, name: str, lang: Lang) -> str:
    """An error's text, with the labels of the problem's fields where it names the command's options."""
    problem = all_problems().get(name)
    labels = {"--time-limit": "stepsolve serve --time-limit"}
    for each in (*_asked(problem), *_SHARED) if problem else ():
        labels[each.flag] = "“" + re.sub(r" ?[(（].*[)）]$", "", _field(each, name, lang)["label"]) + "”"
    return re.sub(r"(?<![\w“-])--?[a-z][a-z-]*", lambda found: labels.get(found[0], found[0]), text, flags=re.ASCII)


def form_command(name: str, values: Values) -> Command:
    """Only declared fields count, and what they hold is never read as an option."""
    options, inputs = list[str](), list[str]()
    for parameter in (*_asked(find_problem(name)), *_SHARED):
        texts = [each.strip() for each in values.get(parameter.name, ()) if each.strip()]
        if parameter.required and not texts:
            label = _known(f"field.{name}.{parameter.name}", f"field.{parameter.name}")
            raise InputError("serve.empty-field", what=label or parameter.label)
        if parameter.positional:
            inputs += texts
        elif parameter.kind == "flag":
            options += [parameter.flag] if texts == [_text(not parameter.default)] else []
        else:
            options += [word for text in texts for word in (parameter.flag, text)]
    return read_command([name, *options, "--", *inputs])
