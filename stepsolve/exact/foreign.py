r"""Integrals and limits, read by latex2sympy2. This is the only module that uses it.

That library misreads much that notes hold: it drops a transpose, takes \|A\| for an absolute value, I for the
imaginary unit and \log for base 10, detaches xᵢ from its sum, and makes every limit one-sided. So it is given
only formulas made of what it reads rightly, with each name replaced by a plain one that we put back.
"""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import sympy as sp

from stepsolve.exact.bridge import from_sympy, to_sympy
from stepsolve.exact.numbers import Scalar
from stepsolve.limits import spend
from stepsolve.messages.errors import Undecided
from stepsolve.model.terms import Sym, Term
from stepsolve.syntax.tokens import Token, tokenize
from stepsolve.syntax.vocabulary import TRIGONOMETRY

_MARKS = {*"+-^_{}()[]/|!", r"\frac", r"\sqrt", r"\pi", r"\infty", r"\int", r"\lim", r"\cdot", r"\times", r"\binom"}
_FUNCTIONS = {name: f"\\{name}" for name in (*TRIGONOMETRY, "exp", "ln")} | {"log": r"\ln"}
_SIDE = re.compile(r"\^\s*(?:\{\s*([+-])\s*\}|([+-]))\s*\}")
_STAND_INS = "xyzuvwpqrstabc"
_LONGEST, _LARGEST_NUMBER = 120, 1000


@lru_cache(maxsize=256)
def _read(latex: str) -> tuple[Any, dict[Any, Sym], str]:
    """The expression, the name behind each of its symbols, and the side from which a limit is taken."""
    from latex2sympy2 import LatexCalculator

    side = _SIDE.search(latex) if r"\lim" in latex else None
    tokens = tokenize(_SIDE.sub("}", latex) if side else latex)[:-1]
    if len(tokens) > _LONGEST or side and latex.count(r"\lim") > 1:
        raise Undecided("limit.work")
    names: dict[Sym, str] = {}
    text = " ".join(_spelled(tokens, names)).replace("d ", "d").replace("{ ", "{").replace(" }", "}")
    try:
        expr = LatexCalculator().parse(text)
    except Exception:  # it raises errors of many kinds
        raise Undecided("check.foreign") from None
    if not isinstance(expr, sp.Expr) or expr.atoms(sp.core.function.AppliedUndef):
        raise Undecided("check.foreign")
    behind = {letter: name for name, letter in names.items()}
    return (
        expr,
        {each: behind[each.name] for each in expr.atoms(sp.Symbol) if each.name in behind},
        side[1] or side[2] if side else "+-",
    )


def _spelled(tokens: list[Token], names: dict[Sym, str]) -> list[str]:
    tokens = _without_upright(tokens)
    has_integral = any(each.text == r"\int" for each in tokens)
    found: list[str] = []
    for k, token in enumerate(tokens):
        after = tokens[k + 1] if k + 1 < len(tokens) else token._replace(kind="stop", text="")
        if token.kind == "letter" and (
            token.text == "e" or token.text == "d" and has_integral and after.kind == "letter"
        ):
            found.append(token.text)
        elif token.kind == "letter" and after.text != "_" and len(token.text) == 1 and len(names) < len(_STAND_INS):
            if token.text in "TE" or after.text == "(" and token.text in "fghpqFGPφψΓ":
                raise Undecided("value.unknown-function", name=token.text)
            found += [
                names.setdefault(Sym(token.text), _STAND_INS[len(names)]),
                *[r"\cdot"] * (after.text == "(" and found[-1:] != ["d"]),
            ]
        elif token.kind == "number" and "." not in token.text and int(token.text[:9]) <= _LARGEST_NUMBER * 10:
            found.append(token.text)
        elif token.kind == "number" and "." in token.text:
            whole, _, part = token.text.partition(".")
            found.append(rf"{{\frac{{{int(whole + part)}}}{{{10 ** len(part)}}}}}")
        elif token.kind == "function" and token.text in _FUNCTIONS and after.text != "_":
            found.append(_FUNCTIONS[token.text])
        elif token.kind == "mark" and token.text in _MARKS or token.kind == "sign" and token.text == "to":
            found.append(r"\to" if token.text == "to" else token.text)
        else:
            raise Undecided("check.foreign")
    if "".join(found).count("^") > 8 or re.search(r"\d\^\{?\d+\^|\^\{?\d{3}", "".join(found).partition("^")[2]):
        raise Undecided("limit.work")
    return found


def _without_upright(tokens: list[Token]) -> list[Token]:
    r"""\mathrm{d} and \mathrm{e} as plain letters."""
    kept: list[Token] = []
    for token in tokens:
        kept.append(token)
        spelled = [each.text for each in kept[-4:]]
        if spelled[:2] in ([r"\mathrm", "{"], ["{", r"\mathrm"]) and spelled[2:] in (["d", "}"], ["e", "}"]):
            kept[-4:] = [kept[-2]]
    return [each for each in kept if each.text != r"\mathrm"]


def foreign_names(latex: str) -> list[Sym]:
    """The names that the value depends on; none if it cannot be read."""
    try:
        expr, names, _ = _read(latex)
    except Undecided:
        return []
    return [name for each, name in names.items() if each in expr.free_symbols]


def foreign_value(latex: str, value_of: Callable[[Term], Scalar]) -> Scalar:
    """The value of a definite integral or a limit, with ``value_of`` for its free names."""
    expr, names, side = _read(latex)
    if any(len(limit) < 3 for each in expr.atoms(sp.Integral) for limit in each.limits):
        raise Undecided("check.indefinite")
    values = {each: value_of(name) for each, name in names.items() if each in expr.free_symbols}
    expr = expr.xreplace({each: sp.Dummy(real=True) for each in names if each not in values})
    spend(50_000)
    return from_sympy(_worked(expr.xreplace({each: to_sympy(value) for each, value in values.items()}), side))


def antiderivative_parts(latex: str, value_of: Callable[[Term], Scalar]) -> tuple[Scalar, Sym] | None:
    """The integrand and the variable, if the formula is one indefinite integral."""
    expr, names, _ = _read(latex)
    if not isinstance(expr, sp.Integral) or len(expr.limits) > 1 or len(expr.limits[0]) > 1:
        return None
    values = {each: to_sympy(value_of(name)) for each, name in names.items()}
    return from_sympy(expr.function.xreplace(values)), names[expr.limits[0][0]]


@lru_cache(maxsize=256)
def _worked(expr: Any, side: str) -> Any:
    try:
        expr = expr.replace(lambda each: isinstance(each, sp.Limit), lambda each: _limit(each, side))
        result = expr.doit()
    except (ValueError, NotImplementedError, TypeError, sp.PoleError, sp.PolynomialError):
        raise Undecided("check.foreign") from None
    if result.has(sp.Integral, sp.Limit, sp.Piecewise, sp.AccumBounds, sp.oo, -sp.oo, sp.zoo, sp.nan):
        raise Undecided("check.no-closed-form")
    return result


def _limit(limit: Any, side: str) -> Any:
    body, variable, point, _ = limit.args
    return sp.limit(body, variable, point) if point.is_infinite else sp.limit(body, variable, point, side)
