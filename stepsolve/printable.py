"""The ways to print a solution, or a document of several."""

import json
import os
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from typing import cast

from stepsolve.limits import time_limit
from stepsolve.messages.errors import StepsolveError
from stepsolve.render.formats import format_of, render
from stepsolve.render.outline import Block, Paragraph
from stepsolve.render.saving import save
from stepsolve.render.widths import Width
from stepsolve.syntax.latex import Style

_ONE_LINE = 500  # columns


class Printable(ABC):
    style: Style
    time_limit: float  # seconds for each rendering

    @abstractmethod
    def outline(self, level: int = 1) -> list[Block]:
        """Its blocks, with this level for its highest heading."""

    @abstractmethod
    def json_data(self) -> dict[str, object]: ...

    @abstractmethod
    def asides(self) -> list[Paragraph]: ...

    @property
    def notes(self) -> list[str]:
        """How the input was read, in plain text. No format but JSON prints this."""
        return [
            " ".join(cast(str, render([own], "text", self.style, False, _ONE_LINE)).split()) for own in self.asides()
        ]

    def render(self, format: str, fragment: bool = False, width: Width = None) -> str | bytes:
        """As text, md, tex, html or json (a string), or as pdf or docx (bytes).

        ``width`` is that of a line: a number of em (of columns, for text), a length such as "10cm", "beamer" or
        "article".
        """
        with self._speaking(), time_limit(self.time_limit):
            if format == "json":
                return json.dumps(self.json_data(), ensure_ascii=False) + "\n"
            return render(self.outline(), format, self.style, fragment, width)

    def text(self, width: int | None = None) -> str:
        """Plain text with aligned matrices, at most ``width`` columns wide (100 by default)."""
        return cast(str, self.render("text", width=width))

    def markdown(self, width: Width = None) -> str:
        return cast(str, self.render("md", width=width))

    def latex(self, fragment: bool = False, width: Width = None) -> str:
        """A whole document for xelatex, or only its body."""
        return cast(str, self.render("tex", fragment, width))

    def html(self, fragment: bool = False, width: Width = None) -> str:
        """A page that needs no network and no script, or only its body."""
        return cast(str, self.render("html", fragment, width))

    def json(self) -> str:
        return cast(str, self.render("json"))

    def save(
        self, path: str | os.PathLike[str], format: str | None = None, fragment: bool = False, width: Width = None
    ) -> None:
        """Write the file whole or not at all, by default in the format of its extension."""
        with self._speaking():
            save(path, self.render(format or format_of(path), fragment, width))

    @contextmanager
    def _speaking(self) -> Iterator[None]:
        """Errors in the block speak its language."""
        try:
            yield
        except StepsolveError as error:
            error.lang = self.style.lang
            raise

    def __str__(self) -> str:
        return self.text()

    def __repr__(self) -> str:
        return self.text().rstrip()

    def _repr_markdown_(self) -> str:
        """How Jupyter shows it: typeset, with its pictures, under the notes on its input."""
        from stepsolve.render.markdown import for_notebook

        with self._speaking(), time_limit(self.time_limit):
            return for_notebook([*self.asides(), *self.outline(level=3)], self.style)
