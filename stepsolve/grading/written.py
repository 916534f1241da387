"""A user's answer as it was written: its value in the problem's own letters, and which of its numbers are rounded."""

import re
from collections.abc import Mapping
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
from stepsolve.inputs.typed import plain_characters
from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.kernel.algebra.values import Multiple, Value, as_matrix
from stepsolve.kernel.evaluation.evaluator import Evaluator
from stepsolve.kernel.evaluation.scope import Scope
from stepsolve.limits import LIMITS, within
from stepsolve.messages.errors import InputError, Undecided, Undefined
from stepsolve.model import terms as t
from stepsolve.model.build import sym
from stepsolve.model.claims import Define
from stepsolve.model.records import parts_of, terms_in
from stepsolve.questions.goal import Goal, Input
from stepsolve.questions.pieces import PiecewiseEstimation
from stepsolve.questions.systems import Span
from stepsolve.syntax.latex import latex
from stepsolve.syntax.tokens import ReadError, narrow

_FLOAT_DIGITS = 11  # of the largest entry; digits past these come from floating point, not from rounding
_SHORT_OF_A_TIE = 0.9999  # so that "1 1.1" is no rounding of two equal numbers
_POWER_OF_TEN = re.compile(r"(?:[×*·]|\\times|\\cdot)10\^[({]?([-+]?\d{1,4})[)}]?")
_DECIMAL = r"(?:\d+\.?(\d*)|\.(\d+))(?:e([-+]?\d{1,4}))?"
_PLAIN_NUMBER = re.compile(rf"\(?[-+−]?{_DECIMAL}(?:[-+−]{_DECIMAL})?(?:\*?(?:[ij]|\\mathrm\{{i\}}))?\)?")


_VECTOR = re.compile(
    r"""(?: (?:\\left)? \( (?:[^(),;]|\([^(),;]*\))* [,;] (?:[^()]|\([^()]*\))* \)  # (1, -2, sqrt(2))
          | \[ [^\[\]]* [,;\ ] [^\[\]]* \]
          | \\begin\{[bp]matrix\} (?:(?!\\end).)* \\end\{[bp]matrix\}
    ) (?:\^\{?(?:T|\\top)\}?|ᵀ|')?""",
    re.X,
)
_ANY_CONSTANTS = re.compile(
    r"\s*[,(]\s*(?:其中|where|for any|for all)?\s*(?:[a-z]_?\d?\s*,?\s*)+(?:∈|\\in\b|为任意|是任意|arbitrary).*"
)


def _other_names(goal: Span) -> dict[t.Sym, t.Sym]:
    """The vectors are α and β in Chinese, and v and b in English. Either serves, unless it means something else."""
    names = [(sym(letter, k), own.name) for k, own in enumerate(goal.vectors, 1) for letter in "αv"]
    names += [(sym(letter), goal.target.name) for letter in "βb"] if goal.target else []
    return {other: name for other, name in names if other not in t.names_in(*terms_in(goal))}


def _as_column(vector: Near) -> Near:
    return vector.T if vector.shape[0] == 1 else vector


class Reader:
    def __init__(self, goal: Goal[Any], pins: Mapping[t.Term, t.Term] | None = None) -> None:
        """``pins`` are the values that parameters have in the case that is being marked."""
        parts = [part for term in terms_in(goal) if not isinstance(term, t.Table) for part in t.walk(term)]
        self.letters = frozenset(part.key for part in parts if isinstance(part, t.Sym))
        constants = (part for part in parts if isinstance(part, t.Const) and part.name in {"e", "i"} - self.letters)
        self.constants: dict[t.Term, t.Term] = {t.Sym(constant.name): constant for constant in constants}
        if "e" not in self.letters and any(isinstance(part, t.Call) and part.name in ("ln", "exp") for part in parts):
            self.constants[t.Sym("e")] = t.Const("e")
        if isinstance(goal, PiecewiseEstimation) and not goal.sample:
            self.constants[goal.count] = t.Add(goal.counts)
        self.aliases = _other_names(goal) if isinstance(goal, Span) else {}
        self.constants.update([*self.aliases.items(), *(pins or {}).items()])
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

    def combination(self, name: str, source: Any, rounding: bool) -> Near:
        """A column, which may be a sum of multiples of vectors: (2,1,0)^T + k(1,-2,1)^T, or 2α₁ − α₃."""
        text = _ANY_CONSTANTS.sub("", plain_characters(source)) if isinstance(source, str) else ""
        vectors: dict[str, Value] = {
            own.key: as_matrix(Evaluator(Scope())(term)) for own, term in self._given_vectors().items()
        }

        def named(found: re.Match[str]) -> str:
            vectors[key := f"Ω_{len(vectors)}"] = _as_column(self.matrix(name, found[0], False)).value
            return f" Ω_{{{key[2:]}}} "

        if not re.fullmatch(_VECTOR, text.strip()) and (
            _VECTOR.search(text) or re.search(r"[^\W\d_]", text) and not re.search("[,;]", text)
        ):
            try:
                (term,) = self._terms([_VECTOR.sub(named, text)])
                if not vectors.keys().isdisjoint(own.key for own in t.names_in(term)):
                    return Near.exact(as_matrix(Evaluator(Scope()).binding(vectors)(term)))
            except (ReadError, Undecided, Undefined) as error:
                if _VECTOR.search(text):
                    raise InputError("grade.unreadable", name=name, why=error.message) from None
        return _as_column(self.matrix(name, text or source, rounding))

    def _given_vectors(self) -> dict[t.Sym, t.Term]:
        pinned = {name: t.substitute(own, self.constants) for name, own in self.inputs.items()}
        return {
            name: own
            for name, own in pinned.items()
            if isinstance(name, t.Sym) and isinstance(own, t.Matrix) and len(own.rows[0]) == 1
        }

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
