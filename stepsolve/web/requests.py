"""What a job is asked, and what it replies."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from stepsolve.messages.errors import InputError
from stepsolve.model.steps import Lang

_Value = TypeVar("_Value")

Cells = list[list[str]]
Item = str | Cells
Values = dict[str, list[Item]]  # what is in each parameter's fields; a switch is "true" or "false"


@dataclass(frozen=True, slots=True)
class Reply:
    body: bytes
    status: int = 200
    media_type: str = "application/json"
    filename: str = ""


@dataclass(frozen=True, slots=True)
class Asked:
    """A request's JSON, and the seconds that it may take."""

    data: dict[str, Any]
    lang: Lang
    seconds: float

    def get(self, name: str, default: _Value) -> _Value:
        """The named member, which must have the type of its default."""
        if not isinstance(value := self.data.get(name, default), type(default)):
            raise InputError("serve.bad-request")
        return value

    @property
    def values(self) -> Values:
        values = self.get("values", Values())
        if not all(isinstance(items, list) and all(map(_is_item, items)) for items in values.values()):
            raise InputError("serve.bad-request")
        return values

    @property
    def width(self) -> int:
        """Of the paper, in em."""
        return min(max(self.get("width", 40), 14), 60)


Job = Callable[[Asked], Reply]


def _is_item(item: object) -> bool:
    if not isinstance(item, list):
        return isinstance(item, str)
    return all(isinstance(row, list) and row and all(isinstance(cell, str) for cell in row) for row in item)


def as_json(status: int = 200, /, **members: Any) -> Reply:
    return Reply(json.dumps(members).encode(), status)


def without_styles(html: object) -> str:
    """The security policy refuses style attributes, so the page's script applies those of MathML."""
    return re.sub(r'(<m[a-z]+\b[^<>]*) style="', r'\1 data-style="', str(html))
