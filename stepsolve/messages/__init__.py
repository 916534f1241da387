"""Everything that the product says, in Chinese and English side by side.

Each module of ``catalog`` holds ``MESSAGES = {key: (zh, en)}``. A template has ``{named}`` placeholders, and may
have short fixed formulas between dollar signs, but never a relation: only a claim can show one.

A sentence that says something mathematical of the problem in hand is under ``ASSERTIONS`` instead. Only a theorem or
a goal may say it; the kernel refuses it from a method. One that tells how the input was read is under ``ASIDES``: it is
said beside a solution, never in it.
"""

import importlib
import locale
import os
import pkgutil
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

from stepsolve.messages import catalog
from stepsolve.model.steps import Lang, Message

_PIECE = re.compile(r"\$([^$]+)\$|\{([A-Za-z_]\w*)\}")


@dataclass(frozen=True, slots=True)
class Fixed:
    """A formula that stands in a template, as LaTeX."""

    latex: str


@cache
def _table(name: str) -> dict[str, tuple[str, str]]:
    modules = (
        importlib.import_module(f"{catalog.__name__}.{own.name}") for own in pkgutil.iter_modules(catalog.__path__)
    )
    return {key: pair for module in modules for key, pair in getattr(module, name, {}).items()}


@cache
def templates() -> dict[str, tuple[str, str]]:
    return _table("MESSAGES") | _table("ASSERTIONS") | _table("ASIDES")


def asserts(key: str) -> bool:
    return key in _table("ASSERTIONS")


def is_aside(key: str) -> bool:
    return key in _table("ASIDES")


def default_lang() -> Lang:
    """From ``STEPSOLVE_LANG``, then the locale."""
    chosen = next(filter(None, map(os.environ.get, ("STEPSOLVE_LANG", "LC_ALL", "LC_MESSAGES", "LANG"))), None)
    return "zh" if (chosen or locale.getlocale()[0] or "").lower().startswith(("zh", "chinese")) else "en"


def pieces(message: Message, lang: Lang) -> Iterator[Any]:
    """The message as a run of strings (always plain text), ``Fixed`` formulas, terms and claims."""
    template = templates()[message.key][lang == "en"]
    end = 0
    for found in _PIECE.finditer(template):
        yield template[end : found.start()]
        end = found.end()
        yield from [Fixed(found[1])] if found[1] else _argument(message.args[found[2]], lang)
    yield template[end:]


def _argument(value: Any, lang: Lang) -> Iterator[Any]:
    if isinstance(value, Message):
        yield from pieces(value, lang)
    elif isinstance(value, list | tuple):
        for position, each in enumerate(value):
            if position:
                yield "、" if lang == "zh" else " and " if position == len(value) - 1 else ", "
            yield from _argument(each, lang)
    else:
        yield str(value) if isinstance(value, int | float | os.PathLike) else value


def words(message: Message, lang: Lang) -> str:
    """A message whose arguments are all text, as one string."""
    return "".join(each.latex if isinstance(each, Fixed) else each for each in pieces(message, lang))
