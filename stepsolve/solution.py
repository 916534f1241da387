"""The Solution that every problem returns."""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any, cast

from stepsolve.limits import time_limit
from stepsolve.messages.errors import StepsolveError
from stepsolve.model.results import Checked, Condition, Result
from stepsolve.model.steps import Detail, Formula, MatrixFormula, Step
from stepsolve.model.terms import Term
from stepsolve.render.formats import format_of, render
from stepsolve.render.outline import Block, outline
from stepsolve.render.saving import save
from stepsolve.render.widths import Width
from stepsolve.syntax.latex import Style
from stepsolve.syntax.latex_claims import ClaimPrinter


@dataclass(frozen=True, repr=False)
class Solution:
    """A worked solution in which the kernel has checked every step and the answer."""

    checked: Checked
    style: Style
    detail: Detail = "normal"
    time_limit: float = 30.0  # seconds for each rendering

    @property
    def steps(self) -> tuple[Step, ...]:
        return self.checked.steps

    @property
    def decided(self) -> bool:
        """False when the steps list candidates but prove no answer."""
        return self.checked.decided

    @cached_property
    def answer(self) -> dict[str, Any]:
        """The keys of the JSON answer, with SymPy objects for values. A vector is a column."""
        return cast(dict[str, Any], self._as_sympy(self.checked.answer))

    def _as_sympy(self, item: Any) -> Any:
        import sympy as sp

        from stepsolve.exact.bridge import to_sympy

        spellings = self.checked.spellings
        match item:
            case Mapping():
                return {key: self._as_sympy(each) for key, each in item.items()}
            case list() | tuple():
                return list(map(self._as_sympy, item))
            case MatrixFormula():
                from stepsolve.exact.matrix_expressions import matrix_expression

                return matrix_expression(item, spellings)
            case Formula(shown):
                printer = ClaimPrinter(self.style)
                return printer(shown) if isinstance(shown, Term) else printer.claim(shown)
            case Condition(alternatives):
                related = [
                    [
                        sp.Rel(to_sympy(a, spellings), to_sympy(b, spellings), "==" if s == "=" else s)
                        for a, s, b in each
                    ]
                    for each in alternatives
                ]
                return sp.Or(*(sp.And(*each) for each in related))
            case Result(_, kind, rows):
                entries = [[to_sympy(each, spellings) for each in row] for row in rows]
                return entries[0][0] if kind == "scalar" else sp.Matrix(entries)
        return item

    def outline(self, level: int = 1) -> list[Block]:
        """The solution as blocks under a heading of this level, to put into a longer document."""
        return outline(self.checked, self.style.lang, self.detail, level)

    def render(self, format: str, fragment: bool = False, width: Width = None) -> str | bytes:
        """The solution as text, md, tex, html or json (a string), or as pdf or docx (bytes).

        ``width`` is that of a line: a number of em (of columns, for text), a length such as "10cm", "beamer" or
        "article".
        """
        with self._speaking(), time_limit(self.time_limit):
            if format == "json":
                from stepsolve.render.json_data import json_data

                return json.dumps(json_data(self.checked, self.style), ensure_ascii=False) + "\n"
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
        """Errors in the block speak the solution's language."""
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
        """How Jupyter shows it: typeset, with its pictures."""
        from stepsolve.render.markdown import for_notebook

        with self._speaking(), time_limit(self.time_limit):
            return for_notebook(self.outline(level=3), self.style)
