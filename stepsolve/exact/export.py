"""Exact scalars as text in SymPy's syntax. We write it ourselves: SymPy's printer evaluates every CRootOf to sort."""

import builtins
import keyword
from collections.abc import Mapping

from stepsolve.exact.core import sparse
from stepsolve.exact.core.lowest_terms import lowest_terms
from stepsolve.exact.numbers import Exact, Scalar

Spellings = Mapping[str, str]


def symbol_text(name: str) -> str:
    import sympy

    reserved = hasattr(sympy, name) or hasattr(builtins, name) or keyword.iskeyword(name)
    return name if name.isidentifier() and not reserved and name != "ℓ" else f"Symbol({name!r})"


def sympy_text(value: Scalar, spellings: Spellings | None = None) -> str:
    if not isinstance(value, Exact):
        return str(value)
    return sparse.text(*lowest_terms(value), lambda generator: generator.text(spellings or {}))
