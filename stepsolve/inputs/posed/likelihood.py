"""A family or a density, and perhaps a sample of it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from stepsolve.inputs.data import read_data
from stepsolve.inputs.facts import read_facts
from stepsolve.inputs.formulas import read_formulas, read_unknowns
from stepsolve.inputs.posed.columns import Column, columns_of
from stepsolve.inputs.posed.pieces import rows_of
from stepsolve.inputs.tables.table import Wanted
from stepsolve.meaning import facts as known
from stepsolve.meaning.agreement import open_facts
from stepsolve.messages.errors import InputError
from stepsolve.model import build as b
from stepsolve.model.claims import Chain, Sign, relation
from stepsolve.model.facts import Fact, Relation, Value
from stepsolve.model.steps import Message, say
from stepsolve.model.terms import Call, Matrix, Sym, Term, names_in, substitute
from stepsolve.questions.pieces import Piece

_ALSO_CALLED = {
    "normal": ("gaussian", "正态", "高斯"),
    "bernoulli": ("伯努利", "0-1", "两点"),
    "poisson": ("泊松",),
    "exponential": ("指数",),
    "uniform": ("均匀",),
    "geometric": ("几何",),
}
FAMILIES = {word: name for name, others in _ALSO_CALLED.items() for word in (name, *others)}
# The families with one parameter: the density, its parameter, their conditions, and the key of the estimate.
_DENSITIES = {
    "bernoulli": ("p^x * (1-p)^(1-x)", "p", ["0 <= p <= 1"], "p"),
    "poisson": ("λ^x * e^(-λ) / x!", "λ", ["λ >= 0"], "rate"),
    "exponential": ("λ * e^(-λ*x)", "λ", ["x >= 0", "λ > 0"], "rate"),
    "geometric": ("p * (1-p)^(x-1)", "p", ["x >= 1", "0 < p <= 1"], "p"),
}
_X, _INDEX = Sym("x"), Sym("i")
_OPPOSITES: dict[Sign, Sign] = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}


@dataclass(frozen=True, slots=True)
class TypedDensity:
    """``conditions`` are on the variable, the parameter and known constants. ``key`` names the estimate.

    With ``is_cdf``, the term is the distribution function.
    """

    term: Term
    variable: Sym
    parameter: Sym
    conditions: tuple[Chain, ...]
    key: str
    is_cdf: bool = False


@dataclass(frozen=True, slots=True)
class TypedPieces:
    """The pieces where the density is not zero, if there are several. ``conditions`` bound the parameter."""

    pieces: tuple[Piece, ...]
    is_cdf: bool
    variable: Sym
    parameter: Sym
    conditions: tuple[Chain, ...]
    key: str


@dataclass(frozen=True, slots=True)
class Sampling:
    """The normal and the uniform ``family`` have no ``density``, and a density that was typed has no family."""

    family: str | None
    density: TypedDensity | TypedPieces | None
    sample: Column | None
    notes: tuple[Message, ...] = ()


def read_sampling(
    family: Any,
    data: Any,
    density: Any,
    cdf: Any,
    parameters: Sequence[Any],
    support: Sequence[Any],
    column: Any,
    given: Any,
) -> Sampling:
    name = FAMILIES.get(str(family).strip().lower().removesuffix("分布"))
    if density is not None and cdf is not None:
        raise InputError("mle.density-and-cdf")
    if density is not None or cdf is not None:
        if family is not None and (data is not None or name):
            raise InputError("mle.family-and-density")
        typed, notes = _read_density(density if cdf is None else cdf, cdf is not None, parameters, support, given)
        sample, remarks = _read_sample(family if data is None else data, column)
        return Sampling(None, typed, sample, (*notes, *remarks))
    if family is None:
        raise InputError("mle.no-family", choices=list(_ALSO_CALLED))
    if name is None:
        raise InputError("mle.unknown-family", value=str(family)[:40], choices=list(_ALSO_CALLED))
    if parameters or support:
        raise InputError("mle.needs-density")
    if facts := read_facts(given):
        raise known.unusable(facts[0], "mle")
    return Sampling(name, _of_family(name) if name in _DENSITIES else None, *_read_sample(data, column))


def _of_family(name: str) -> TypedDensity | TypedPieces:
    text, parameter, conditions, key = _DENSITIES[name]
    return replace(_read_density(text, False, [parameter], conditions, ())[0], key=key)


def _read_sample(source: Any, column: Any) -> tuple[Column | None, tuple[Message, ...]]:
    if source is None:
        return None, ()
    wanted = Wanted([] if column is None else [str(column)], only=column is not None)
    data = read_data(source, row_is_column=True, wanted=wanted)
    chosen = range(len(data.rows[0])) if column is None else data.positions(column)
    if len(chosen) > 1:
        raise InputError("mle.which-column", count=len(chosen))
    sample = columns_of(data)[chosen[0]]
    return sample, (*[say("mle.heading", heading=sample.heading)] * bool(sample.heading), *data.notes)


def _read_density(
    source: Any, is_cdf: bool, parameters: Sequence[Any], support: Sequence[Any], given: Any
) -> tuple[TypedDensity | TypedPieces, tuple[Message, ...]]:
    named = list(dict.fromkeys(name for word in parameters for name in read_unknowns(str(word), [])))
    if len(named) > 1:
        raise InputError("mle.several-parameters", names=[name.key for name in named])
    facts, rows = read_facts(given), rows_of(source)
    values, scalars = known.values_of(facts), known.scalars_of(facts)
    declared = {*named, *known.declared_by(facts)}
    whole = read_formulas(None if rows else source, support, declared)
    parts = [read_formulas(row.formula, filter(None, [row.condition]), declared) for row in rows or ()]
    known.require_relevant(facts, names_in(*(term for own in (whole, *parts) for term in own.terms)))
    whole = replace(whole, relations=(*whole.relations, *_stated_bounds(facts, named)))
    whole, *parts = (own.meaning(declared, values).in_scalars((), {*scalars, *named}) for own in (whole, *parts))
    letters = names_in(*(term for own in (whole, *parts) for term in own.terms))
    variable, parameter = _roles(letters, named, known.constants_of(facts, named))
    word = parameters[0].strip() if parameters and isinstance(parameters[0], str) else ""
    key, conditions = word if word.isidentifier() else parameter.key, _inequalities(whole.relations)
    notes = (*known.restated(facts), *(note for own in (whole, *parts) for note in own.notes))
    if not rows:
        return TypedDensity(whole.terms[0], variable, parameter, conditions, key, is_cdf), notes
    pieces = [Piece(own.terms[0], own.relations) for own in parts]
    return _assembled(TypedPieces(tuple(pieces), is_cdf, variable, parameter, conditions, key)), notes


def _stated_bounds(facts: Sequence[Fact], named: Sequence[Sym]) -> list[Chain]:
    """The inequalities among the facts. Any fact but those, a constant's value and "is a scalar" is refused."""
    for fact in facts:
        if isinstance(fact, Value) and (fact.name in (*named, _X) or isinstance(fact.term, Matrix)):
            raise known.unusable(fact, "mle")
    stated = []
    for fact in open_facts(facts, known.values_of(facts)):
        if isinstance(fact, Relation) and fact.chain.links[0].sign not in ("=", "!="):
            stated.append(fact.chain)
        elif not known.says_scalar(fact):
            raise known.unusable(fact, "mle")
    return stated


def _inequalities(relations: Sequence[Chain]) -> tuple[Chain, ...]:
    return tuple(part for chain in dict.fromkeys(relations) for part in _split(chain))


def _assembled(typed: TypedPieces) -> TypedDensity | TypedPieces:
    """Without the pieces where the density is zero. If just one is left, its conditions are the support."""
    x, levels = typed.variable, (b.ZERO, b.ONE) if typed.is_cdf else (b.ZERO,)
    pieces = [_placed(piece, typed) for piece in typed.pieces if piece.term not in levels]
    if typed.is_cdf and any(x not in names_in(piece.term) for piece in pieces):
        raise InputError("mle.cdf-level")
    aside = (own for piece in typed.pieces for own in piece.conditions if x not in names_in(*own.terms))
    conditions = _inequalities([*typed.conditions, *aside])
    if not pieces:
        raise InputError("mle.cdf-not-smooth" if typed.is_cdf else "mle.no-pieces")
    if len(pieces) == 1 and not pieces[0].value:
        support = tuple(dict.fromkeys((*pieces[0].conditions, *conditions)))
        return TypedDensity(pieces[0].term, x, typed.parameter, support, typed.key, typed.is_cdf)
    if len({piece.value is None for piece in pieces}) > 1:
        raise InputError("mle.mixed-pieces")
    if any(names_in(*own.terms) != [x] for piece in pieces for own in piece.conditions):
        raise InputError("mle.moving-pieces")
    if any(names_in(*own.terms) != [typed.parameter] for own in conditions):
        raise InputError("mle.pieces-support", name=typed.parameter.key)
    return replace(typed, pieces=tuple(pieces), conditions=conditions)


def _placed(piece: Piece, typed: TypedPieces) -> Piece:
    """With just its conditions on the variable. "Otherwise" is what the other pieces leave, if each is a half-line."""
    x = typed.variable

    def on_variable(own: Piece) -> list[Chain]:
        return [condition for condition in own.conditions if x in names_in(*condition.terms)]

    match on_variable(piece):
        case [Chain((left, value), (link,)) as only] if link.sign == "=" and left == x:
            return Piece(substitute(piece.term, {x: value}), (only,))
        case [_, *_] as conditions:
            return Piece(piece.term, _inequalities(conditions))
    others = [on_variable(other) for other in typed.pieces if other is not piece]
    if piece.conditions or not all(len(own) == 1 and own[0].links[0].sign in _OPPOSITES for own in others):
        raise InputError("mle.otherwise")
    opposites = [relation(own.terms[0], _OPPOSITES[own.links[0].sign], own.terms[1]) for (own,) in others]
    return Piece(piece.term, _inequalities(opposites))


def _roles(letters: Sequence[Sym], named: Sequence[Sym], constants: set[Term]) -> tuple[Sym, Sym]:
    """The variable and the parameter."""
    candidates = named or [letter for letter in letters if letter != _X and letter not in constants]
    if len(candidates) != 1:
        raise InputError("mle.which-parameter")
    (parameter,) = candidates
    if parameter not in letters:
        raise InputError("mle.absent-parameter", name=parameter.key)
    rest = [letter for letter in letters if letter != parameter]
    variable = _X if _X in rest or not rest and parameter != _X else rest[0] if len(rest) == 1 else None
    if variable is None or _INDEX in letters or any(letter.sub and letter.name == variable.name for letter in letters):
        raise InputError("mle.which-variable")
    return variable, parameter


def _split(condition: Chain) -> list[Chain]:
    """|u| ≤ v is −v ≤ u ≤ v."""
    match condition.terms, condition.links[0].sign:
        case (Call("abs", (inner,)), bound), "<" | "<=" as sign:
            return [relation(b.neg(bound), sign, inner), relation(inner, sign, bound)]
        case _, "=" | "!=":
            raise InputError("mle.bad-support")
    return [condition]
