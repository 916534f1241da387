"""Exact scalars as text in SymPy's syntax. We write it ourselves: SymPy's printer evaluates every CRootOf to sort."""

import builtins
import keyword
from collections.abc import Mapping
from fractions import Fraction

from stepsolve.exact.generators import Root, Surd, Symbol
from stepsolve.exact.numbers import Generator, Polynomial, Scalar

Spellings = Mapping[str, str]


def symbol_text(name: str) -> str:
    import sympy

    reserved = hasattr(sympy, name) or hasattr(builtins, name) or keyword.iskeyword(name)
    return name if name.isidentifier() and not reserved and name != "ℓ" else f"Symbol({name!r})"


def sympy_text(value: Scalar, spellings: Spellings | None = None) -> str:
    if isinstance(value, Fraction):
        return str(value)
    top, bottom = _polynomial(value.top, spellings or {}), _polynomial(value.bottom, spellings or {})
    if bottom == "1":
        return top
    return f"{top if len(value.top) == 1 else f'({top})'}/{bottom if bottom.isdecimal() else f'({bottom})'}"


def _polynomial(polynomial: Polynomial, spellings: Spellings) -> str:
    terms = []
    for monomial, coefficient in polynomial.items():
        above = sorted(_generator(each, spellings) + f"**{e}" * (e > 1) for each, e in monomial if e > 0)
        below = sorted("/" + _generator(each, spellings) for each, e in monomial if e < 0)
        size = [str(abs(coefficient))] * (abs(coefficient) != 1 or not above)
        terms.append((-sum(e for _, e in monomial), above, "- " if coefficient < 0 else "+ ", size, below))
    text = " ".join(sign + "*".join(size + above) + "".join(below) for _, above, sign, size, below in sorted(terms))
    return text[2:] if text[0] == "+" else "-" + text[2:]


def _generator(generator: Generator, spellings: Spellings) -> str:
    if isinstance(generator, Symbol):
        return symbol_text(spellings.get(generator.name.key, generator.name.key))
    if isinstance(generator, Surd):
        return f"sqrt({sympy_text(generator.radicand, spellings)})" if generator.real else "I"
    from stepsolve.exact.bridge import sympy_index, to_sympy

    if isinstance(generator, Root):
        powers = reversed(list(enumerate(generator.roots.polynomial)))
        polynomial = " + ".join(f"{c}*x**{k}" if k else str(c) for k, c in powers if c).replace("+ -", "- ")
        return f"CRootOf({polynomial}, {sympy_index(generator)})"
    from sympy.printing.str import StrPrinter

    class Printer(StrPrinter):  # type: ignore[misc]
        def _print_Symbol(self, expr: object) -> str:
            return symbol_text(getattr(expr, "name"))  # noqa: B009

    expr = to_sympy(generator.value(), spellings)
    return f"({Printer().doprint(expr)})" if expr.is_Pow else str(Printer().doprint(expr))
