"""Named values, and the one meaning of a letter across them and a problem's formulas."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from stepsolve.inputs.matrices import Given, read_matrix
from stepsolve.meaning.facts import formulas_among
from stepsolve.meaning.letters import EULER, E, is_euler, put
from stepsolve.messages.errors import InputError
from stepsolve.model.terms import Matrix, Sym, Term, names_in, walk
from stepsolve.syntax.cursor import PLAIN
from stepsolve.syntax.reader import read_term
from stepsolve.syntax.tokens import narrow

Named = Mapping[Sym, Given]


def read_definitions(source: Mapping[Any, Any] | Iterable[str]) -> dict[Sym, Given]:
    """Named matrices, from a dict or from words of the form NAME=VALUE."""
    pairs = (
        source.items() if isinstance(source, Mapping) else (narrow(str(word)).partition("=")[::2] for word in source)
    )
    named: dict[Sym, Given] = {}
    for text, value in pairs:
        name = read_term(str(text), PLAIN) if re.fullmatch(r"\s*\\?[^\W\d_]+(_?\{?\w+\}?)?\s*", str(text)) else None
        if not isinstance(name, Sym) or isinstance(value, str) and not value.strip():
            raise InputError("calc.bad-let", text=f"{text}={value}"[:60].removesuffix("="))
        if name in named:
            raise InputError("calc.defined-twice", name=name.key)
        named[name] = read_matrix(value)
    return joined(named, {})


def joined(named: Named, values: Mapping[Sym, Term]) -> dict[Sym, Given]:
    """The named matrices with the matrices among the ``values``. An entry may use any scalar that is defined."""
    if twice := [name for name in values if name in named]:
        raise InputError("calc.defined-twice", name=twice[0].key)
    matrices = {name: read_matrix(term.rows) for name, term in values.items() if isinstance(term, Matrix)}
    named = {**named, **matrices}
    scalars = {name: as_term(given) for name, given in named.items() if given.shape == (1, 1)}
    scalars |= formulas_among(values)
    result = {name: with_values(given, scalars) for name, given in named.items()}
    for name, given in result.items():
        if used := [other for other in names_in(given.term) if other in named]:
            raise InputError("calc.circular", name=name.key, other=used[0].key)
    return result


def with_values(given: Given, values: Mapping[Sym, Term]) -> Given:
    if not values.keys() & set(names_in(given.term)):
        return given
    again = read_matrix([[put(entry, values) for entry in row] for row in given.term.rows])
    kept = (note for note in given.notes if note.key != "input.reads-parameter")
    return replace(again, notes=(*kept, *again.notes))


def as_term(given: Given) -> Term:
    return given.term.rows[0][0] if given.shape == (1, 1) else given.term


def with_one_e(terms: Sequence[Term], named: Named, declared: Collection[Sym]) -> tuple[list[Term], dict[Sym, Given]]:
    """The formulas and the values, with e as Euler's number in all of them or in none."""
    entries = [given.term for given in named.values()]
    if is_euler([*terms, *entries], declared):
        return [put(term, {E: EULER}) for term in terms], {
            name: with_values(given, {E: EULER}) for name, given in named.items()
        }
    if E in names_in(*terms, *entries) and any(EULER in walk(entry) for entry in entries):
        raise InputError("read.two-meanings-of-e")
    return list(terms), dict(named)
