"""The page's forms, written from the problems' declarations."""

from typing import Any

from stepsolve.inputs.files import file_named
from stepsolve.messages import templates, words
from stepsolve.model.steps import Lang, Message, say
from stepsolve.practice.makers import MAKERS
from stepsolve.problems import all_problems
from stepsolve.problems.commands import Command, read_command
from stepsolve.problems.declaration import COMMON, Parameter, Problem
from stepsolve.render.formats import FORMATS
from stepsolve.web.requests import Values

SHARED = tuple(each for each in COMMON if each.name not in ("lang", "time_limit"))
GRIDS = ("matrix", "vector", "data")
CHAPTERS = {
    "determinants": ("det",),
    "matrices": ("calc", "inverse", "adjugate", "power", "rref", "rank", "classify"),
    "systems": ("solve", "span"),
    "inner-products": ("angle", "norm", "orthogonalize", "project"),
    "eigenvalues": ("eigen", "charpoly", "diagonalize", "jordan"),
    "forms": ("quadratic", "definite"),
    "facts": ("find", "prove"),
    "decompositions": ("lu", "cholesky", "qr", "svd", "lowrank", "pinv"),
    "optimization": ("grad", "extrema", "convex", "jensen", "kkt", "dual"),
    "fitting": ("ols", "pca", "mle", "derive"),
}
_MOST_EXAMPLES = 6
_COLUMNS = {"ols": ("y", "x"), "mle": ("column",)}  # picked from the headings of the data
_FACTS = ("given", "let")  # typeset as they are read
_RARE = {"ols": ("ridge", "exact"), "mle": ("prior",)}
_OF_OWN_DENSITY = ("density", "cdf", "param", "support", "given")
# The fields that stand for the one parameter of `solve`, and the shape of system that each is for.
_SYSTEM = (
    (Parameter("shape", "choice", default="right", choices=("right", "zero", "equations")), ()),
    (Parameter("A", "matrix"), ("right", "zero")),
    (Parameter("b", "vector"), ("right",)),
    (Parameter("equations", "formula", many=True), ("equations",)),
)

Field = dict[str, Any]


def page_data(lang: Lang) -> dict[str, Any]:
    """All that the page shows before anything is solved."""
    ours = {key: pair[lang == "en"] for key, pair in templates().items() if key.startswith("page.")}
    chapter_of = {name: chapter for chapter, names in CHAPTERS.items() for name in names}
    chapter_of |= {name: "other" for name in all_problems() if name not in chapter_of}
    return {
        "lang": lang,
        "words": {key.removeprefix("page."): text for key, text in ours.items()},
        "problems": [_form(all_problems()[name], chapter, lang) for name, chapter in chapter_of.items()],
        "shared": [_field(each, "", lang) | {"rare": True} for each in SHARED],
        "formats": list(FORMATS),
    }


def _known(*keys: str) -> Message | None:
    return next((say(key) for key in keys if key in templates()), None)


def _first(lang: Lang, *keys: str) -> str:
    text = words(message, lang) if (message := _known(*keys)) else ""
    return text[:1].upper() + text[1:]


def _form(problem: Problem, chapter: str, lang: Lang) -> dict[str, Any]:
    name = problem.name
    examples = (values_of(read_command(f"{name} {each}")) for each in problem.examples)
    typed = [each for each in examples if not any(file_named(text) for texts in each.values() for text in texts)]
    keys = (f"about.{name}", f"chapter.{chapter}", f"search.{name}")
    return {
        "name": name,
        "title": _first(lang, f"field.title.{name}", f"about.{name}"),
        "chapter": _first(lang, f"chapter.{chapter}"),
        "keywords": " ".join([name, *(text for key in keys for text in templates().get(key, ()))]).lower(),
        "fields": [field for each in asked_for(problem) for field in _fields(each, problem, lang)],
        "examples": typed[:_MOST_EXAMPLES],
        "answer": words(known, lang) if (known := _known(f"answer.{name}")) else "",
        "drawn": name in MAKERS,
    }


def asked_for(problem: Problem) -> tuple[Parameter, ...]:
    """The problem's own parameters, and the options for a pasted table. The page reads no workbook."""
    return (*problem.parameters, *(each for each in problem.table_options if each.name != "sheet"))


def _fields(parameter: Parameter, problem: Problem, lang: Lang) -> list[Field]:
    """A field with ``when`` is there only while another has one of some values."""
    name = problem.name
    if parameter.name == "system":
        return [_field(own, name, lang) | ({"when": ["shape", shapes]} if shapes else {}) for own, shapes in _SYSTEM]
    field = _field(parameter, name, lang)
    field["rare"] = parameter in problem.table_options or parameter.name in _RARE.get(name, ())
    if parameter.name in _COLUMNS.get(name, ()):
        field["kind"] = "column"
    elif parameter.name in _FACTS:
        field["kind"] = "fact"
    if name == "mle" and parameter.name in _OF_OWN_DENSITY:
        field["when"] = ["family", [""]]
    elif name == "solve" and parameter.name == "vars":
        field["when"] = ["shape", ["equations"]]
    return [field]


def label_of(problem: str, parameter: Parameter) -> Message:
    keys = (f"field.{problem}.{parameter.name}", f"field.{parameter.name}")
    return _known(*keys, f"about.{problem}.{parameter.name}") or say(f"about.--{parameter.name}")


def choice_label(problem: str, name: str, choice: object, lang: Lang) -> str:
    return _first(lang, f"choice.{problem}.{name}.{choice}", f"choice.{choice}") or str(choice)


def _field(parameter: Parameter, problem: str, lang: Lang) -> Field:
    """The label is short. The command's help is the hint, unless it is about files and quotes, or says no more."""
    name = parameter.name
    about = _first(lang, f"about.{problem}.{name}", f"about.--{name}")
    label = _first(lang, label_of(problem, parameter).key)
    choices = parameter.choices or _menu(problem, name)
    is_plain = label != about and not choices and parameter.kind not in (*GRIDS, "flag")
    return {
        "name": name,
        "kind": parameter.kind,
        "many": parameter.many,
        "required": parameter.required,
        "default": text_of(parameter.default) if isinstance(parameter.default, str | int | float) else "",
        "label": label,
        "hint": _first(lang, f"hint.{problem}.{name}", f"hint.{name}") or (about if is_plain else ""),
        "choices": [[str(each), choice_label(problem, name, each, lang)] for each in choices],
    }


def text_of(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def _menu(problem: str, name: str) -> list[str]:
    """The usual values of a parameter that the declaration leaves as text."""
    start = f"choice.{problem}.{name}."
    return [key.removeprefix(start) for key in templates() if key.startswith(start)]


def values_of(command: Command) -> Values:
    """A command as the form holds it."""
    listed = {each.name for each in asked_for(command.problem) if each.many}
    values: Values = {
        name: each if name in listed else [each if isinstance(each, list) else text_of(each)]
        for name, each in command.options.items()
    }
    waiting = [each for each in command.problem.parameters if each.positional]
    for item in command.inputs:
        if waiting[1:] and (menu := _menu(command.problem.name, waiting[0].name)) and item not in menu:
            waiting.pop(0)
        values.setdefault((waiting[0] if waiting[0].many else waiting.pop(0)).name, []).append(item)
    return values
