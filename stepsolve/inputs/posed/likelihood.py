"""A family or a density, and perhaps a sample of it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from stepsolve.inputs.data import read_data
from stepsolve.inputs.facts import read_facts
from stepsolve.inputs.formulas import read_formulas, read_unknowns
from stepsolve.inputs.posed.columns import Column, columns_of
from stepsolve.inputs.tables.table import Wanted
from stepsolve.meaning import facts as known
from stepsolve.meaning.agreement import open_facts
from stepsolve.messages.errors import InputError
from stepsolve.model import build as b
from stepsolve.model.claims import Chain, relation
from stepsolve.model.facts import Relation, Value
from stepsolve.model.steps import Message, say
from stepsolve.model.terms import Call, Matrix, Sym, Term, names_in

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


@dataclass(frozen=True, slots=True)
class TypedDensity:
    """``conditions`` are on the variable, the parameter and known constants. ``key`` names the estimate."""

    term: Term
    variable: Sym
    parameter: Sym
    conditions: tuple[Chain, ...]
    key: str


@dataclass(frozen=True, slots=True)
class Sampling:
    """The normal and the uniform ``family`` have no ``density``, and a density that was typed has no family."""

    family: str | None
    density: TypedDensity | None
    sample: Column | None
    notes: tuple[Message, ...] = ()


def read_sampling(
    family: Any, data: Any, density: Any, parameters: Sequence[Any], support: Sequence[Any], column: Any, given: Any
) -> Sampling:
    name = FAMILIES.get(str(family).strip().lower().removesuffix("分布"))
    if density is not None:
        if family is not None and (data is not None or name):
            raise InputError("mle.family-and-density")
        typed, notes = _read_density(density, parameters, support, given)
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


def _of_family(name: str) -> TypedDensity:
    text, parameter, conditions, key = _DENSITIES[name]
    return replace(_read_density(text, [parameter], conditions, ())[0], key=key)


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
    source: Any, parameters: Sequence[Any], support: Sequence[Any], given: Any
) -> tuple[TypedDensity, tuple[Message, ...]]:
    named = list(dict.fromkeys(name for word in parameters for name in read_unknowns(str(word), [])))
    if len(named) > 1:
        raise InputError("mle.several-parameters", names=[name.key for name in named])
    facts = read_facts(given)
    values, scalars = known.values_of(facts), known.scalars_of(facts)
    declared = {*named, *known.declared_by(facts)}
    formulas = read_formulas(source, support, declared)
    known.require_relevant(facts, names_in(*formulas.terms))
    stated: list[Chain] = []
    for fact in facts:
        if isinstance(fact, Value) and (fact.name in (*named, _X) or isinstance(fact.term, Matrix)):
            raise known.unusable(fact, "mle")
    for fact in open_facts(facts, values):
        if isinstance(fact, Relation) and fact.chain.links[0].sign not in ("=", "!="):
            stated.append(fact.chain)
        elif not known.says_scalar(fact):
            raise known.unusable(fact, "mle")
    formulas = replace(formulas, relations=(*formulas.relations, *stated))
    formulas = formulas.meaning(declared, values).in_scalars((), {*scalars, *named})
    term, conditions = (
        formulas.terms[0],
        [part for chain in dict.fromkeys(formulas.relations) for part in _split(chain)],
    )
    variable, parameter = _roles(names_in(*formulas.terms), named, known.constants_of(facts, named))
    word = parameters[0].strip() if parameters and isinstance(parameters[0], str) else ""
    density = TypedDensity(term, variable, parameter, tuple(conditions), word if word.isidentifier() else parameter.key)
    return density, (*known.restated(facts), *formulas.notes)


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
