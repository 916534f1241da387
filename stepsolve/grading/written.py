"""A user's answer as it was written: its value in the problem's own letters, and which of its numbers are rounded."""

import re
from fractions import Fraction
from typing import Any

from stepsolve.exact.bridge import from_sympy
from stepsolve.exact.decide import approximate
from stepsolve.exact.numbers import ONE, Scalar, symbols
from stepsolve.exact.scalars import scalar_of
from stepsolve.grading.near import Entry, Near
from stepsolve.grading.rounding import Blur
from stepsolve.inputs.entries import entry_term, is_sympy, read_letters
from stepsolve.inputs.files import file_named
from stepsolve.inputs.matrices import cells_of, read_matrix
from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.kernel.algebra.values import Multiple, Value, as_matrix
from stepsolve.kernel.evaluation.evaluator import Evaluator
from stepsolve.kernel.evaluation.scope import Scope
from stepsolve.limits import LIMITS, within
from stepsolve.messages.errors import InputError, Undecided, Undefined
from stepsolve.model import terms as t
from stepsolve.model.claims import Define
from stepsolve.model.records import parts_of, terms_in
from stepsolve.questions.goal import Goal, Input
from stepsolve.questions.pieces import PiecewiseEstimation
from stepsolve.syntax.latex import latex
from stepsolve.syntax.tokens import ReadError, narrow

_FLOAT_DIGITS = 11  # of the largest entry; digits past these come from floating point, not from rounding
_SHORT_OF_A_TIE = 0.9999  # so that "1 1.1" is no rounding of two equal numbers
_POWER_OF_TEN = re.compile(r"(?:[×*·]|\\times|\\cdot)10\^[({]?([-+]?\d{1,4})[)}]?")
_DECIMAL = r"(?:\d+\.?(\d*)|\.(\d+))(?:e([-+]?\d{1,4}))?"
_PLAIN_NUMBER = re.compile(rf"\(?[-+−]?{_DECIMAL}(?:[-+−]{_DECIMAL})?(?:\*?(?:[ij]|\\mathrm\{{i\}}))?\)?")


class Reader:
    def __init__(self, goal: Goal[Any]) -> None:
        parts = [part for term in terms_in(goal) if not isinstance(term, t.Table) for part in t.walk(term)]
        self.letters = frozenset(part.key for part in parts if isinstance(part, t.Sym))
        constants = (part for part in parts if isinstance(part, t.Const) and part.name in {"e", "i"} - self.letters)
        self.constants: dict[t.Term, t.Term] = {t.Sym(constant.name): constant for constant in constants}
        if "e" not in self.letters and any(isinstance(part, t.Call) and part.name in ("ln", "exp") for part in parts):
            self.constants[t.Sym("e")] = t.Const("e")
        if isinstance(goal, PiecewiseEstimation) and not goal.sample:
            self.constants[goal.count] = t.Add(goal.counts)
        records = list(parts_of(goal))
        named = [record.definition for record in records if isinstance(record, Input)]
        named += [record for record in records if isinstance(record, Define)]
        self.inputs = {own.name: own.chain.terms[1] for own in named if isinstance(own.chain.terms[1], t.Matrix)}

    def matrix(self, name: str, source: Any, rounding: bool) -> Near:
        try:
            combination = self._of_inputs(source)
            return self._of_cells(name, source, rounding) if combination is None else Near.exact(combination)
        except (Undecided, Undefined) as error:
            raise InputError("grade.unreadable", name=name, why=error.message) from None

    def _of_cells(self, name: str, source: Any, rounding: bool) -> Near:
        cells = read_matrix(source, "vector").term.rows if file_named(source) else cells_of(source)
        within("vector", max(len(cells), len(cells[0])))
        cells = [list(map(_without_named_roots, row)) for row in cells]
        values = Mat.of(map(scalar_of, self._terms(row)) for row in cells)
        return _blurred(name, values, [list(map(_places, row)) for row in cells]) if rounding else Near.exact(values)

    def _terms(self, cells: list[Any]) -> list[t.Term]:
        return read_letters([t.substitute(entry_term(cell), self.constants) for cell in cells], self.letters)[0]

    def _of_inputs(self, source: Any) -> Mat | None:
        """The value of a polynomial in the problem's matrices, such as 6^(n-1)A or (A - 2E)/3."""
        if not (self.inputs and isinstance(source, str) and re.search("[A-Z]", source)):
            return None
        try:
            term = t.substitute(entry_term(source), self.constants)
        except ReadError:
            return None
        value = Evaluator(Scope())
        matrices: dict[str, Value] = {
            name.key: value(own) for name, own in self.inputs.items() if isinstance(name, t.Sym)
        }
        matrices |= {unit: Multiple(ONE) for unit in {"E", "I"} - self.letters}
        if matrices.keys().isdisjoint(name.key for name in t.names_in(term)):
            return None
        if not _is_polynomial(term, set(matrices)):
            raise InputError("grade.work-it-out", text=source[:60])
        found, first = value.binding(matrices)(term), next(iter(self.inputs.values()))
        return Mat.identity(len(first.rows), found.factor) if isinstance(found, Multiple) else as_matrix(found)


def _is_polynomial(term: t.Term, matrices: set[str]) -> bool:
    def has_matrix(part: t.Term) -> bool:
        return any(name.key in matrices for name in t.names_in(part))

    def is_allowed(part: t.Term) -> bool:
        if isinstance(part, t.Pow):
            return isinstance(part.exponent, t.Num) and part.exponent.value in range(LIMITS["exponent"])
        if isinstance(part, t.Frac):
            return not has_matrix(part.bottom)
        return isinstance(part, t.Sym | t.Add | t.Mul | t.Neg)

    return all(map(is_allowed, filter(has_matrix, t.walk(term))))


def _blurred(name: str, values: Mat, places: list[list[int | None]]) -> Near:
    """A whole number among decimals, as in NumPy's printing, counts as rounded like the finest of them."""
    finest = max((own for row in places for own in row if own is not None), default=None)
    if finest is None:
        return Near.exact(values)
    sizes = [approximate(value) for value in values if not symbols(value)]
    floor = max(map(abs, sizes)) / 10**_FLOAT_DIGITS
    directions = (1, 1j) if any(size.imag for size in sizes) else (1,)

    def entry(i: int, j: int, value: Scalar) -> Entry:
        is_whole = isinstance(value, Fraction) and value.denominator == 1
        shown = finest if places[i][j] is None and is_whole else places[i][j]
        if shown is None or symbols(value):
            return Entry(value)
        half_unit = max(10.0 ** -min(max(shown, -300), 300) / 2, floor)
        half_unit *= _SHORT_OF_A_TIE if places[i][j] is None else 1
        return Entry(value, Blur({(name, i, j, way): half_unit * way for way in directions}))

    return Near.of([entry(i, j, value) for j, value in enumerate(row)] for i, row in enumerate(values.rows))


def _without_named_roots(cell: Any) -> Any:
    """A CRootOf, as from our own answer, is judged as the float that it is nearest to."""
    return complex(approximate(from_sympy(cell))) if is_sympy(cell) and "CRootOf" in str(cell) else cell


def _places(cell: Any) -> int | None:
    """The place to which a decimal is written: 2 for 0.25, −4 for 1.23e6. A formula, such as 0.1^2, is exact."""
    text = latex(cell) if isinstance(cell, t.Term) else str(cell)
    text = _POWER_OF_TEN.sub(r"e\1", narrow(text).lower().replace(" ", "")) if "." in text else narrow(text).lower()
    if not _PLAIN_NUMBER.fullmatch(text):
        return None
    decimals = ((found[1] or found[2] or "", int(found[3] or 0)) for found in re.finditer(_DECIMAL, text))
    return min((len(digits) - exponent for digits, exponent in decimals if digits or exponent < 0), default=None)
