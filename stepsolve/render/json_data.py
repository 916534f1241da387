"""A solution as JSON. docs/reference.md gives the format."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from stepsolve.exact.decide import approximate
from stepsolve.exact.export import Spellings, sympy_text
from stepsolve.exact.numbers import Scalar, symbols
from stepsolve.model.results import Checked, Condition, Result
from stepsolve.model.steps import Formula, Step
from stepsolve.model.terms import Term
from stepsolve.render.outline import Inline, inline
from stepsolve.syntax.latex import Style, join
from stepsolve.syntax.latex_claims import ClaimPrinter

FORMAT_VERSION = 1
MOST_EXACT_ENTRIES = 1000
_RELATIONS = {"=": "Eq", "!=": "Ne", "<": "Lt", "<=": "Le", ">": "Gt", ">=": "Ge"}


def json_data(solution: Checked, style: Style) -> dict[str, Any]:
    printer = ClaimPrinter(style)
    return {
        "format_version": FORMAT_VERSION,
        "problem": solution.problem,
        "method": solution.method,
        "steps": [_step(each, printer) for each in solution.steps],
        "answer": _answer(solution.answer, printer, solution.spellings),
        "notes": [sentence(inline(each, style.lang), style) for each in solution.asides],
    }


def _formula(item: Any, printer: ClaimPrinter) -> str:
    return printer(item) if isinstance(item, Term) else printer.claim(item)


def sentence(parts: Sequence[Inline], style: Style) -> str:
    """With its formulas between dollar signs."""
    return "".join(part if isinstance(part, str) else f"${_formula(part, ClaimPrinter(style))}$" for part in parts)


def _step(step: Step, printer: ClaimPrinter) -> dict[str, Any]:
    formulas = list(filter(None, map(printer.claim, step.claims)))
    return {
        "text": sentence(inline(step.words, printer.style.lang), printer.style),
        "latex": join(part for each in formulas for part in (r",\quad", each))[6:].lstrip() or None,
        "verdict": step.verdict if formulas else None,
        "role": step.role,
        "steps": [_step(each, printer) for each in step.steps],
    }


def _answer(item: Any, printer: ClaimPrinter, spellings: Spellings) -> Any:
    match item:
        case Mapping():
            return {key: _answer(each, printer, spellings) for key, each in item.items()}
        case list() | tuple():
            return [_answer(each, printer, spellings) for each in item]
        case Formula(formula):
            return {"latex": _formula(formula, printer), "exact": None, "approx": None}
        case Condition(alternatives):
            return _joined("Or", [_joined("And", [_relation(*r, spellings) for r in each]) for each in alternatives])
        case Result(term, _, rows):
            exact = len(rows) * len(rows[0]) <= MOST_EXACT_ENTRIES
            numeric = hasattr(rows, "approximations") or not any(symbols(*row) for row in rows)
            return {
                "latex": printer(term),
                "exact": _shaped(item, [[sympy_text(x, spellings) for x in row] for row in rows]) if exact else None,
                "approx": _shaped(item, _approximations(rows)) if numeric else None,
            }
    return item


def _relation(left: Scalar, sign: str, right: Scalar, spellings: Spellings) -> str:
    return f"{_RELATIONS[sign]}({sympy_text(left, spellings)}, {sympy_text(right, spellings)})"


def _joined(connective: str, parts: list[str]) -> str:
    return f"{connective}({', '.join(parts)})" if len(parts) > 1 else parts[0] if parts else "True"


def _shaped(result: Result, rows: list[list[Any]]) -> Any:
    return rows if result.kind == "matrix" else [row[0] for row in rows] if result.kind == "vector" else rows[0][0]


def _approximations(rows: Any) -> list[list[Any]]:
    if hasattr(rows, "approximations"):
        return list(rows.approximations())
    return [list(map(_number, row)) for row in rows]


def _number(value: Scalar) -> Any:
    try:
        number = approximate(value)
    except OverflowError:
        return round(value) if isinstance(value, Fraction) else None  # past the range of a float
    return {"re": number.real, "im": number.imag} if number.imag else number.real
