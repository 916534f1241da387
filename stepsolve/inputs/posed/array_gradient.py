"""A function in the notation of machine learning, with the facts about it and perhaps a point."""

import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from stepsolve.exact.numbers import total
from stepsolve.inputs.formulas import Formulas, read_formulas
from stepsolve.inputs.posed.learning import (
    Notation,
    data_name,
    has_learning_notation,
    labelled,
    lengths_of,
    letters,
    shape_learning,
)
from stepsolve.inputs.posed.values import Named, as_term
from stepsolve.meaning import facts as known
from stepsolve.meaning.agreement import open_facts
from stepsolve.meaning.arrays import SCALAR, Stated
from stepsolve.meaning.broadcasting import Broadcast, index_of, is_ones, ones
from stepsolve.meaning.conventions import is_capital
from stepsolve.meaning.exponentials import softplus_operand
from stepsolve.meaning.letters import with_identity
from stepsolve.meaning.shapes import Kind, size_as_term
from stepsolve.messages.errors import InputError
from stepsolve.model import build as b
from stepsolve.model import terms as t
from stepsolve.model.claims import Chain, relation
from stepsolve.model.facts import Fact, Quality, Relation, Size, terms_of
from stepsolve.model.operators import operator_of
from stepsolve.model.steps import Message, say
from stepsolve.model.terms import Sym, Term, names_in, walk

_RAISED_INDEX = re.compile(r"\^\{?\(([a-z])\)\}?")
_UNNAMED = {"f": "f", "g": "g", "h": "h", "φ": r"φ|\\?(?:var)?phi", "ψ": r"ψ|\\?psi", "ℓ": r"ℓ|\\ell"}
_QUALITIES: tuple[Quality, ...] = "vector", "matrix", "square", "symmetric", "positive-definite", "invertible"


@dataclass(frozen=True, slots=True)
class ArrayGradient:
    """The ``point`` has a row of x for each xᵢ, and ``lengths`` has the number that it gives each size."""

    shaped: Broadcast
    variables: tuple[Sym, ...]
    point: Named
    lengths: Mapping[str, int]
    symmetric: tuple[Sym, ...]
    totals: tuple[Chain, ...]
    bounds: tuple[Chain, ...]
    notes: tuple[Message, ...]

    @property
    def length(self) -> Term:
        return size_as_term(self.shaped.of(self.shaped.term)[0])

    @property
    def heads(self) -> list[Sym]:
        """The functions that have no formula."""
        return _heads(self.shaped.term)

    @property
    def sizes(self) -> dict[Sym, tuple[Term, ...]]:
        names = dict.fromkeys((*self.variables, *letters(self.shaped.term)))
        return {name: sizes for name in names if (sizes := lengths_of(self.shaped, name))}

    @property
    def readings(self) -> tuple[Message, ...]:
        names, parts = letters(self.shaped.term), list(walk(self.shaped.term))
        calls = [part for part in parts if isinstance(part, t.Call)]
        listed = {
            "grad.scalars": [name for name in names if name not in self.sizes],
            "grad.constants": [name for name in names if name not in self.variables],
            "grad.unnamed": self.heads,
            "grad.ones": list(filter(is_ones, names_in(self.shaped.term))),
            "grad.rows": [data_name(name) for name in names if index_of(name) and self.point],
        }
        acting = (part for part in calls if part.name != "transpose" and self.shaped.of(part) != SCALAR)
        has_kinks = any(operator_of(part).kink or part.name == "norm" and part.args[1:] == (b.ONE,) for part in calls)
        notes = [say(key, names=own) for key, own in listed.items() if own]
        return (*self.notes, *notes, *[say("grad.entrywise")] * any(acting), *[say("grad.off-kinks")] * has_kinks)


def _heads(function: Term) -> list[Sym]:
    return list(dict.fromkeys(part.head for part in walk(function) if isinstance(part, t.Apply)))


def read_function(source: Any, declared: Collection[Sym]) -> Formulas:
    """In a sum, x^{(i)} is xᵢ. A letter such as g that stands only before brackets is a function."""
    if not isinstance(source, str):
        return read_formulas(source, (), declared)
    if indices := re.findall(r"(?:\\sum|[∑Σ])\s*(?:\\limits)?_\{?([a-z])", source):
        source = _RAISED_INDEX.sub(lambda own: f"_{own[1]} " if own[1] in indices else own[0], source)
    try:
        return read_formulas(source, (), declared)
    except InputError:
        opened = (
            key
            for key, pattern in _UNNAMED.items()
            if re.search(rf"(?<![A-Za-z])(?:{pattern})\s*(?:\\left)?\(", source)
        )
        if unnamed := {key for key in opened if Sym(key) not in declared}:
            with suppress(InputError):
                formulas = read_formulas(source, (), declared, unnamed)
                (function,) = formulas.terms
                is_bare = isinstance(function, t.Apply) and all(isinstance(each, Sym) for each in function.args)
                if not is_bare and set(_heads(function)).isdisjoint(names_in(function)):
                    return formulas
        raise


def wants_arrays(function: Term, has_matrices: bool) -> bool:
    """Whether only this reading has rules for the function, or gives it the usual form."""
    calls = [part for part in walk(function) if isinstance(part, t.Call)]
    has_activation = any(part.name in ("sigmoid", "relu", "sign") or softplus_operand(part) for part in calls)
    has_log_sum = any(part.name == "norm" and getattr(part.args[0], "name", "") == "exp" for part in calls)
    return has_learning_notation(function) or has_matrices and has_activation or has_log_sum


def read_arrays(
    formulas: Formulas, variables: Sequence[Sym], point: Named, facts: Sequence[Fact], has_matrices: bool
) -> ArrayGradient:
    (function,), units = with_identity(formulas.terms, {*variables, *point, *known.declared_by(facts)})
    notation = Notation(function, variables)
    function, variables = notation.function, list(map(labelled, variables))
    if any(name not in names_in(function) and name.sub for name in variables):
        raise InputError("grad.index", name=next(name.spelling for name in variables if name.sub))
    if point and (heads := _heads(function)):
        raise InputError("grad.unnamed-at", names=[head.spelling for head in heads])
    values: Named = {labelled(name): value for name, value in point.items()}
    stated = _stated(notation, values, facts)
    has_matrices = has_matrices or any(is_capital(left) for left, _ in formulas.abutting)
    has_matrices = has_matrices or any(kind != "scalar" for kind in stated.kinds.values())
    shaped = shape_learning(function, variables, stated, has_matrices or bool(notation.vectors))
    if shaped.of(shaped.term) != SCALAR and any(shaped.of(name)[1] != 1 for name in variables):
        raise InputError("grad.unusable", why=say("kernel.tensor"))
    plain = {name: as_term(value) for name, value in point.items()}
    unsettled = open_facts([fact for fact in facts if not adds_up_to_one(fact)], known.values_of(facts) | plain)
    values, lengths = _fitted(values, shaped, variables) if values else ({}, {})
    own = {name.key: name for name in letters(shaped.term)}
    totals = {fact: own.get(name.key, name) for fact in facts if (name := adds_up_to_one(fact))}
    for fact, name in totals.items():
        is_vector = shaped.of(name)[0] != 1 == shaped.of(name)[1] and name not in variables
        given = values.get(data_name(name))
        rows = (given if index_of(name) else given.transposed).rows if given else []
        if not is_vector or any(total(row) != 1 for row in rows):
            raise known.contradicted(fact) if is_vector else known.unusable(fact, "grad")
    facts = [fact for fact in facts if fact not in totals]
    for fact in unsettled:
        bounded = known.bounded_name(fact)
        is_shape = isinstance(fact, Size) or known.is_about_a_name(fact, *_QUALITIES) or known.says_scalar(fact)
        if not (is_shape or bounded and shaped.of(labelled(bounded)) == SCALAR):
            raise known.unusable(fact, "grad")
    subjects = (terms_of(fact)[0] for fact in facts if known.is_about_a_name(fact, "symmetric", "positive-definite"))
    symmetric = [labelled(name) for name in subjects if isinstance(name, Sym)]
    bounds = tuple(known.bounds_among(unsettled))
    notes = [*known.restated(facts, bounds), *formulas.notes, *[say("grad.identity", letters=units)] * bool(units)]
    notes += [say("grad.independent-entries", name=name) for name in variables if name in symmetric]
    return ArrayGradient(
        shaped,
        tuple(variables),
        values,
        lengths,
        tuple(name for name in dict.fromkeys(symmetric) if name not in variables),
        tuple(relation(b.mul(b.transpose(ones(lengths_of(shaped, y)[0])), y), "=", 1) for y in totals.values()),
        bounds,
        tuple(notes),
    )


def adds_up_to_one(fact: Fact) -> Sym | None:
    """The y of 1ᵀy = 1."""
    match fact:
        case Relation(Chain((t.Mul((t.Call("transpose", (b.ONE,)), Sym() as name)), b.ONE), (link,))):
            return name if link.sign == "=" else None
    return None


def _stated(notation: Notation, point: Named, facts: Sequence[Fact]) -> Stated:
    """What the sums, the values and the facts say of the shapes."""
    own = {name.key: name for name in letters(notation.function)}
    stated = known.stated_shapes(facts)
    kinds: dict[Sym, Kind] = dict.fromkeys(notation.vectors, "vector")
    for name in own.values():
        if (value := point.get(data_name(name))) and index_of(name):
            kinds[name] = "scalar" if 1 in value.shape else "vector"
        elif value:
            kinds[name] = "scalar" if value.shape == SCALAR else "vector" if 1 in value.shape else "matrix"
    sizes = {name: (length, b.ONE) for name, length in notation.vectors.items() if length}

    def as_read(name: Sym) -> Sym:
        return own.get(name.key, labelled(name))

    return Stated(
        {as_read(name): size for name, size in {**sizes, **stated.sizes}.items()},
        kinds | {as_read(name): kind for name, kind in stated.kinds.items()},
        frozenset(map(as_read, stated.square)),
    )


def _fitted(point: Named, shaped: Broadcast, variables: Sequence[Sym]) -> tuple[Named, dict[str, int]]:
    """The values, each turned to its name's shape, and the number that each size has."""
    names = list(dict.fromkeys([*variables, *letters(shaped.term)]))
    if missing := [data_name(name).spelling for name in names if data_name(name) not in point]:
        raise InputError("grad.point-missing", names=missing)
    if any(value.has_symbols for value in point.values()):
        raise InputError("grad.point-has-variables")
    values, lengths = dict(point), dict[str, int]()
    sums = [part for part in walk(shaped.term) if isinstance(part, t.Big)]
    uses: list[tuple[Sym, tuple[Any, Any]]] = [(name, shaped.of(name)) for name in names if not index_of(name)]
    for own in sums:
        count = int(own.upper.value) if isinstance(own.upper, t.Num) else getattr(own.upper, "key", None)
        indexed = (name for name in names_in(own.body) if index_of(name) == own.index)
        uses += [(data_name(name), (count, shaped.of(name)[0])) for name in indexed]
        if isinstance(own.upper, Sym) and own.upper in point:
            uses.append((own.upper, SCALAR))
    for name, shape in uses:
        if 1 in values[name].shape and (values[name].shape[0] == 1) != (shape[0] == 1):
            values[name] = values[name].transposed
        for size, number in zip(shape, values[name].shape, strict=True):
            if number != (size if isinstance(size, int) else lengths.setdefault(size, number)):
                raise InputError("grad.point-shapes")
    for key, length in lengths.items():
        if (given := point.get(Sym.from_key(key))) and given.rows != [[length]]:
            raise InputError("grad.point-shapes")
    if missing := [own.upper.spelling for own in sums if isinstance(own.upper, Sym) and own.upper.key not in lengths]:
        raise InputError("grad.point-missing", names=missing)
    return values, lengths
