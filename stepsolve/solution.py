"""The Solution that every problem returns."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any, cast

from stepsolve.messages.errors import Undecided
from stepsolve.model.results import Checked, Condition, Result
from stepsolve.model.steps import Detail, Formula, MatrixFormula, Step
from stepsolve.model.terms import Term
from stepsolve.printable import Printable
from stepsolve.render.outline import Block, Paragraph, inline, outline
from stepsolve.syntax.latex import Style
from stepsolve.syntax.latex_claims import ClaimPrinter


@dataclass(frozen=True, repr=False)
class Solution(Printable):
    """A worked solution in which the kernel has checked every step and the answer."""

    checked: Checked
    style: Style
    detail: Detail = "normal"
    time_limit: float = 30.0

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
                from stepsolve.render.sympy_matrices import matrix_expression

                with suppress(Undecided):
                    return matrix_expression(item, spellings)
                return self._as_sympy(Formula(item.shown))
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

    def asides(self) -> list[Paragraph]:
        return [Paragraph("note", "", inline(words, self.style.lang)) for words in self.checked.asides]

    def json_data(self) -> dict[str, object]:
        from stepsolve.render.json_data import json_data

        return json_data(self.checked, self.style)
