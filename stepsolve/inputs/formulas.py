"""Typed functions, equations and constraints, plain or in LaTeX."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from stepsolve.inputs.entries import entry_term, is_sympy, refuse_words, with_euler
from stepsolve.inputs.matrices import Given, read_matrix
from stepsolve.messages.errors import InputError
from stepsolve.model.claims import Chain, Implication, Sign, System, relation
from stepsolve.model.terms import Call, Sym, Term, names_in, rebuild, substitute
from stepsolve.syntax.cursor import PLAIN, Dialect
from stepsolve.syntax.reader import read_formula, read_term
from stepsolve.syntax.tokens import ReadError, narrow
from stepsolve.syntax.vocabulary import FUNCTIONS, GREEK, PLAIN_FUNCTIONS

_HEAD = re.compile(r"\s*[A-Za-z]\w*\s*(?:\([\w\s,{}\\]*\))?\s*=(?!=)")
_TRAILING_STAR = re.compile(r"(?<=[A-Z)])\*(?=\s*(?:$|[)|+=^]))")  # A* with no factor after it is the adjugate
_SUBJECT_TO = re.compile(r"^(?:\\text\{)?\s*(?:s\.\s?t\.|subject to)[\s:}]*")
_NAME = r"[A-Za-z]_?\{?\d{0,2}\}?"
_LISTED = re.compile(
    rf"(?P<before>(?:^|[,;\n])\s*)(?P<names>{_NAME}(?:\s*,\s*{_NAME}){{1,30}})"
    r"(?P<bound>\s*(?:[<>]=?|[≤≥⩽⩾]|\\[gl](?:t|eq?(?:slant)?))\s*-?[\d./]+)(?=\s*(?:$|[,;\n]))"
)
_AT_MOST = r"\s*(?:<=?|[≤⩽]|\\l(?:t|eq?(?:slant)?))\s*"
_BETWEEN = re.compile(rf"\d{_AT_MOST}{_NAME}\s*,\s*{_NAME}{_AT_MOST}[\d.]+")
_EXPONENT = re.compile(r"[\d.]e[-+]\d+")
_MATRIX_FUNCTIONS = "det, tr, rank, adj, inv, norm, exp, ln, sqrt, abs, relu, sigmoid, sin, cos, tanh"
_SYMPY_SIGNS: dict[str, Sign] = {"==": "=", "!=": "!=", "<": "<", "<=": "<=", ">": ">", ">=": ">="}


@contextmanager
def _locating(source: Any) -> Iterator[None]:
    try:
        yield
    except ReadError as error:
        raise InputError("input.formula", formula=str(source)[:60], at=error.at + 1, why=error.message) from None


def _settled(term: Term) -> Term:
    if isinstance(term, Call) and term.name == "log" and len(term.args) == 1:
        term = Call("ln", term.args)
    return rebuild(term, _settled)


def read_matrix_expression(source: str) -> list[Term]:
    """An expression in matrices, or the two sides of an equation in them."""
    text = _TRAILING_STAR.sub("^*", narrow(source).strip().strip("$"))
    if re.search(r"[A-Z]\*\s*-", text):
        raise InputError("input.star-minus", formula=source[:60])
    for called in re.findall(r"(?<![\\A-Za-z])([a-z]{2,}|σ)\(|\\(sigma)\(", text):
        if (name := "".join(called)) not in (*FUNCTIONS, *PLAIN_FUNCTIONS, *set(GREEK) - {"sigma"}):
            raise InputError("input.unknown-function", name=name, names=_MATRIX_FUNCTIONS)
    with _locating(source):
        refuse_words(text, longest=6)
        match read_formula(text, Dialect(plain=True, functions=("r",))):
            case [Chain(terms, links)] if [each.sign for each in links] in ([], ["="]):
                return list(terms)
            case []:
                raise InputError("input.empty-formula")
    raise InputError("input.one-expression", formula=source[:60])


def _refuse_doubtful_exponent(text: str) -> None:
    """Among unknowns d, e and f, 2e+3 need not be 2000."""
    if (found := _EXPONENT.search(text)) and re.search(r"(?<![A-Za-z\\])[def](?![A-Za-z^(])", _EXPONENT.sub(" ", text)):
        raise InputError("input.exponent", number=found[0])


def declared_unknowns(source: Any) -> str | None:
    """The x, y of a leading ``f(x, y) =``."""
    head = _HEAD.match(narrow(source).strip().strip("$")) if isinstance(source, str) else None
    return head[0].partition("(")[2].rpartition(")")[0] or None if head else None


def read_expression(source: Any) -> Term:
    """A function or an expression. A leading ``f(x, y) =`` is allowed."""
    with _locating(source):
        if not isinstance(source, str):
            return entry_term(source)
        text = narrow(source).strip().strip("$")
        text = " " * head.end() + text[head.end() :] if (head := _HEAD.match(text)) else text
        if not text.strip():
            raise InputError("input.empty-formula")
        refuse_words(text, longest=6)
        _refuse_doubtful_exponent(text)
        return _settled(with_euler(read_term(text, PLAIN)))


def read_relations(sources: Iterable[Any]) -> list[Chain]:
    """One chain of two terms for each relation sign: ``0<=x<=1`` gives two, and so does ``x=1, y=2``."""
    found, sources = list[Chain](), list(sources)
    _refuse_doubtful_exponent(" ; ".join(each for each in sources if isinstance(each, str)))
    for source in sources:
        with _locating(source):
            chains = _chains(source)
        if not chains or not all(
            each.links and {link.sign for link in each.links} <= {*_SYMPY_SIGNS.values()} for each in chains
        ):
            raise InputError("input.no-relation", formula=str(source)[:60])
        for left, link, right in (each for chain in chains for each in chain.relations()):
            found.append(relation(_settled(with_euler(left)), link.sign, _settled(with_euler(right))))
    return found


def _one_by_one(listed: re.Match[str]) -> str:
    """x, y >= 0 is said of each."""
    return listed["before"] + ", ".join(name + listed["bound"] for name in listed["names"].split(","))


def _chains(source: Any) -> list[Chain]:
    if isinstance(source, list | tuple):
        return [chain for each in source for chain in _chains(each)]
    if is_sympy(source) and getattr(source, "rel_op", None) in _SYMPY_SIGNS:
        return [relation(entry_term(source.lhs), _SYMPY_SIGNS[source.rel_op], entry_term(source.rhs))]
    if not isinstance(source, str):
        return []
    text = _SUBJECT_TO.sub("", narrow(source).strip().strip("$"))
    if doubtful := _BETWEEN.search(text):
        raise InputError("input.between", formula=doubtful[0])
    text = _LISTED.sub(_one_by_one, text)
    refuse_words(text, longest=6)
    statements = read_formula(text if "\\" in text else text.replace("\n", ";"), PLAIN)
    if any(isinstance(each, Implication) for each in statements):
        return []
    return [chain for each in statements for chain in (each.chains if isinstance(each, System) else (each,))]  # type: ignore[misc]


def read_unknowns(named: str | Iterable[Any] | None, terms: Iterable[Term]) -> list[Sym]:
    """The unknowns: those named by ``--vars``, or else every letter, in natural order."""
    if not named:
        return names_in(*terms)
    words = re.split(r"[,\s]+", narrow(named).strip()) if isinstance(named, str) else named
    found = [read_expression(word) for word in words]
    if not all(isinstance(each, Sym) for each in found) or len(set(found)) < len(found):
        raise InputError("input.bad-variables", names=str(named))
    return [each for each in found if isinstance(each, Sym)]


def are_equations(sources: Iterable[Any]) -> bool:
    """Whether inputs are equations rather than matrices, which may be typed with a name: "A=1 2; 3 4"."""
    first = next(iter(sources), None)
    if isinstance(first, list | tuple):
        return are_equations(first)
    if not isinstance(first, str):
        return hasattr(first, "rel_op")
    text = narrow(first)
    return bool(re.search("[=<>≤≥]", text)) and not re.match(r"\s*\$*[A-Z]\s*=[^=]*$", text) and "dtype" not in text


def read_definitions(source: Mapping[Any, Any] | Iterable[str]) -> dict[Sym, Given]:
    """Named matrices, from a dict or from words of the form NAME=VALUE."""
    pairs = (
        source.items() if isinstance(source, Mapping) else (narrow(str(each)).partition("=")[::2] for each in source)
    )
    found: dict[Sym, Given] = {}
    for text, value in pairs:
        name = read_term(str(text), PLAIN) if re.fullmatch(r"\s*\\?[^\W\d_]+(_?\{?\w+\}?)?\s*", str(text)) else None
        if not isinstance(name, Sym) or isinstance(value, str) and not value.strip():
            raise InputError("calc.bad-let", text=f"{text}={value}"[:60].removesuffix("="))
        if name in found:
            raise InputError("calc.defined-twice", name=name.key)
        found[name] = read_matrix(value)
    for name, given in found.items():
        if used := [
            each for each in names_in(given.term) if each in found and found[each].shape != (1, 1) or each == name
        ]:
            raise InputError("calc.circular", name=name.key, other=used[0].key)
    scalars: dict[Term, Term] = {name: each.term.rows[0][0] for name, each in found.items() if each.shape == (1, 1)}
    return {name: _with_scalars(name, given, scalars) for name, given in found.items()}


def _with_scalars(name: Sym, given: Given, scalars: dict[Term, Term]) -> Given:
    """A matrix may use the scalars that are defined beside it."""
    if not scalars.keys() & set(names_in(given.term)):
        return given
    found = read_matrix([[substitute(each, scalars) for each in row] for row in given.term.rows])
    if used := [each for each in names_in(found.term) if each in scalars]:
        raise InputError("calc.circular", name=name.key, other=used[0].key)
    return found
