"""A family or a density, and perhaps a sample of it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from stepsolve.exact.radicals import sqrt
from stepsolve.exact.written import written
from stepsolve.inputs.data import read_data
from stepsolve.inputs.facts import read_facts
from stepsolve.inputs.files import file_named
from stepsolve.inputs.formulas import read_formulas, read_unknowns
from stepsolve.inputs.posed.columns import Column, columns_of
from stepsolve.inputs.posed.pieces import rows_of
from stepsolve.inputs.posed.priors import read_concentrations, read_prior
from stepsolve.inputs.tables.table import Wanted
from stepsolve.meaning import facts as known
from stepsolve.meaning.agreement import open_facts
from stepsolve.messages.errors import InputError
from stepsolve.model import build as b
from stepsolve.model.claims import Chain, Link, Sign, relation
from stepsolve.model.facts import Fact, Relation, Value
from stepsolve.model.steps import Message, say
from stepsolve.model.terms import Call, Matrix, Num, Pow, Sym, Term, names_in, substitute, walk
from stepsolve.questions.joint import Parameter
from stepsolve.questions.pieces import Piece

_ALSO_CALLED = {
    "normal": ("gaussian", "正态", "高斯"),
    "bernoulli": ("伯努利", "0-1", "两点"),
    "poisson": ("泊松",),
    "exponential": ("指数",),
    "uniform": ("均匀",),
    "geometric": ("几何",),
    "laplace": ("拉普拉斯",),
    "categorical": ("multinoulli", "类别", "分类"),
}
FAMILIES = {word: name for name, others in _ALSO_CALLED.items() for word in (name, *others)}
# The families with one parameter: the density, its parameter, their conditions, and the key of the estimate.
_DENSITIES = {
    "bernoulli": ("p^x * (1-p)^(1-x)", "p", ["0 <= p <= 1"], "p"),
    "poisson": ("λ^x * e^(-λ) / x!", "λ", ["λ >= 0"], "rate"),
    "exponential": ("λ * e^(-λ*x)", "λ", ["x >= 0", "λ > 0"], "rate"),
    "geometric": ("p * (1-p)^(x-1)", "p", ["x >= 1", "0 < p <= 1"], "p"),
}
_NORMAL, _LAPLACE = "1/sqrt(2*pi*σ^2) * e^(-(x-μ)^2/(2*σ^2))", "1/(2*b) * e^(-|x-μ|/b)"
_SQUARED = re.compile(r"(.+?)\s*(?:(?:\^|\*\*)\s*(?:2|\{2\})|²)")
_X, _INDEX = Sym("x"), Sym("i")
_OPPOSITES: dict[Sign, Sign] = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}


@dataclass(frozen=True, slots=True)
class TypedDensity:
    """``conditions`` are on the variable, the parameter and known constants. ``key`` names the estimate.

    With ``is_cdf``, the term is the distribution function. ``parameter`` is the first of the ``parameters``, and the
    ``prior`` is their density, up to a constant factor.
    """

    term: Term
    variable: Sym
    parameter: Sym
    conditions: tuple[Chain, ...]
    key: str
    is_cdf: bool = False
    parameters: tuple[Parameter, ...] = ()
    prior: Term | None = None

    @property
    def is_plain(self) -> bool:
        """Whether there is just a smooth likelihood in one parameter."""
        bars = (part for part in walk(self.term) if isinstance(part, Call) and part.name == "abs")
        has_kink = any({self.variable, self.parameter} <= set(names_in(part)) for part in bars)
        return not (has_kink or self.prior or self.parameters[1:] or any(own.squared for own in self.parameters))


@dataclass(frozen=True, slots=True)
class TypedPieces:
    """The pieces where the density is not zero, if there are several. ``conditions`` bound the parameter."""

    pieces: tuple[Piece, ...]
    is_cdf: bool
    variable: Sym
    parameter: Sym
    conditions: tuple[Chain, ...]
    key: str
    parameters: tuple[Parameter, ...] = ()


_Read = tuple[TypedDensity | TypedPieces, tuple[Message, ...]]


@dataclass(frozen=True, slots=True)
class Sampling:
    """The normal and the uniform ``family`` have no ``density``, and a density that was typed has no family."""

    family: str | None
    density: TypedDensity | TypedPieces | None
    sample: Column | None
    notes: tuple[Message, ...] = ()


@dataclass(frozen=True, slots=True)
class Vectors:
    """A sample of a normal distribution in several dimensions."""

    columns: tuple[Column, ...]
    notes: tuple[Message, ...]


@dataclass(frozen=True, slots=True)
class Labels:
    """A sample of a categorical distribution, and the parameters of its Dirichlet prior."""

    sample: Sequence[Fraction] | Sequence[str] | None
    concentrations: tuple[Term, ...]
    notes: tuple[Message, ...]


def read_sampling(
    family: Any,
    data: Any,
    density: Any,
    cdf: Any,
    parameters: Sequence[Any],
    support: Sequence[Any],
    column: Any,
    given: Any,
    priors: Sequence[Any] = (),
) -> Sampling | Vectors | Labels:
    name = FAMILIES.get(str(family).strip().lower().removesuffix("分布"))
    if density is not None and cdf is not None:
        raise InputError("mle.density-and-cdf")
    if density is not None or cdf is not None:
        if family is not None and (data is not None or name):
            raise InputError("mle.family-and-density")
        formula = density if cdf is None else cdf
        typed, notes = _read_density(formula, cdf is not None, parameters, support, read_facts(given), priors)
        sample, remarks = _one_sample(*_read_columns(family if data is None else data, column))
        return Sampling(None, typed, sample, (*notes, *remarks))
    if family is None:
        raise InputError("mle.no-family", choices=list(_ALSO_CALLED))
    if name is None:
        raise InputError("mle.unknown-family", value=str(family)[:40], choices=list(_ALSO_CALLED))
    if parameters or support and not priors:
        raise InputError("mle.needs-density")
    facts = read_facts(given)
    if facts and (not priors or name == "categorical"):
        raise known.unusable(facts[0], "mle")
    if name == "categorical":
        return _read_labels(data, column, support, priors)
    columns, remarks = _read_columns(data, column)
    if name == "normal" and len(columns) > 1 and not priors:
        headings = [own.heading for own in columns if own.heading]
        return Vectors(tuple(columns), (*[say("gaussian.headings", headings=headings)] * bool(headings), *remarks))
    sample, remarks = _one_sample(columns, remarks)
    if name in ("normal", "uniform") and not priors:
        return Sampling(name, None, sample, remarks)
    typed, notes = _of_family(name, support, facts, priors)
    return Sampling(name, typed, sample, (*(own for own in notes if own.key != "input.reads-euler"), *remarks))


def _of_family(name: str, support: Sequence[Any], facts: Sequence[Fact], priors: Sequence[Any]) -> _Read:
    """With a prior, the normal family has just its mean estimated."""
    if name == "uniform":
        raise InputError("prior.uniform")
    if name == "laplace":
        return _read_density(_LAPLACE, False, ["mu", "b"], support, facts, priors)
    if name == "normal":
        return _read_density(_NORMAL, False, ["mu"], ["σ > 0", *support], list(map(_as_deviation, facts)), priors)
    text, parameter, conditions, key = _DENSITIES[name]
    typed, notes = _read_density(text, False, [parameter], [*conditions, *support], facts, priors)
    assert isinstance(typed, TypedDensity)
    return replace(typed, key=key, parameters=(Parameter(typed.parameter, key),)), notes


def _as_deviation(fact: Fact) -> Fact:
    """σ² = 4 gives σ its value."""
    match fact:
        case Relation(chain=Chain((Pow(Sym("σ") as name, Num(power)), Num(value)), (Link("="),))) if power == 2:
            if value > 0:
                return Value(name, written(sqrt(value)))
    return fact


def _read_labels(source: Any, column: Any, support: Sequence[Any], priors: Sequence[Any]) -> Labels:
    """Categories are numbers, or words that were typed or listed."""
    if support:
        raise InputError("mle.needs-density")
    concentrations = read_concentrations(priors)
    words = re.split(r"[\s,;，；、]+", source.strip()) if isinstance(source, str) else source
    is_listed = column is None and isinstance(words, list | tuple) and len(words) > 1 and not file_named(source)
    if is_listed and all(isinstance(word, str) and word.isalpha() for word in words):
        return Labels(words, concentrations, ())
    sample, notes = _one_sample(*_read_columns(source, column))
    return Labels(sample.values if sample else None, concentrations, notes)


def _read_columns(source: Any, column: Any) -> tuple[list[Column], tuple[Message, ...]]:
    if source is None:
        return [], ()
    wanted = Wanted([] if column is None else [str(column)], only=column is not None)
    data = read_data(source, row_is_column=True, wanted=wanted)
    columns = columns_of(data)
    return columns if column is None else [columns[k] for k in data.positions(column)], data.notes


def _one_sample(columns: Sequence[Column], notes: tuple[Message, ...]) -> tuple[Column | None, tuple[Message, ...]]:
    if len(columns) > 1:
        raise InputError("mle.which-column", count=len(columns))
    headings = (say("mle.heading", heading=own.heading) for own in columns if own.heading)
    return columns[0] if columns else None, (*headings, *notes)


def _read_parameters(words: Sequence[Any]) -> list[Parameter]:
    """Each is keyed as it was typed. "sigma^2" asks for the square of σ, as sigma2."""
    found: dict[Sym, Parameter] = {}
    for word in (part.strip() for own in words for part in re.split(r"[,，](?![^{]*\})", str(own))):
        squared = _SQUARED.fullmatch(word)
        stem = squared[1] if squared else word
        for name in read_unknowns(stem, []):
            key = stem if stem.isidentifier() else name.key
            found.setdefault(name, Parameter(name, f"{key}2" if squared else key, bool(squared)))
    return list(found.values())


def _read_density(
    source: Any,
    is_cdf: bool,
    words: Sequence[Any],
    support: Sequence[Any],
    facts: Sequence[Fact],
    priors: Sequence[Any],
) -> _Read:
    parameters, rows = _read_parameters(words), rows_of(source)
    named = [own.name for own in parameters]
    values, scalars = known.values_of(facts), known.scalars_of(facts)
    declared = {*named, *known.declared_by(facts)}
    whole = read_formulas(None if rows else source, support, declared)
    parts = [read_formulas(row.formula, filter(None, [row.condition]), declared) for row in rows or ()]
    used = names_in(*(term for own in (whole, *parts) for term in own.terms))
    whole = replace(whole, relations=(*whole.relations, *_stated_bounds(facts, named)))
    whole, *parts = (own.meaning(declared, values).in_scalars((), {*scalars, *named}) for own in (whole, *parts))
    letters = names_in(*(term for own in (whole, *parts) for term in own.terms))
    variable, names = _roles(letters, named, known.constants_of(facts, named))
    parameters = parameters or [Parameter(names[0], names[0].key)]
    prior = read_prior(priors, parameters, variable, declared, values)
    known.require_relevant(facts, [*used, *prior.letters])
    key, conditions = parameters[0].key, _inequalities([*whole.relations, *prior.conditions])
    notes = (*known.restated(facts), *(note for own in (whole, *parts) for note in own.notes), *prior.notes)
    typed: TypedDensity | TypedPieces
    if rows:
        pieces = [Piece(own.terms[0], own.relations) for own in parts]
        typed = _assembled(TypedPieces(tuple(pieces), is_cdf, variable, names[0], conditions, key, tuple(parameters)))
    else:
        typed = TypedDensity(whole.terms[0], variable, names[0], conditions, key, is_cdf)
    if isinstance(typed, TypedDensity):
        return replace(typed, parameters=tuple(parameters), prior=prior.term), notes
    if prior.term or any(own.squared for own in parameters):
        raise InputError("mle.pieces-plain")
    return typed, notes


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
    if typed.parameters[1:] and not all(piece.value for piece in pieces):
        raise InputError("mle.pieces-plain")
    if len({piece.value is None for piece in pieces}) > 1:
        raise InputError("mle.mixed-pieces")
    if any(names_in(*own.terms) != [x] for piece in pieces for own in piece.conditions):
        raise InputError("mle.moving-pieces")
    names = {own.name for own in typed.parameters}
    if not all(set() < set(names_in(*own.terms)) <= names for own in conditions):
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


def _roles(letters: Sequence[Sym], named: Sequence[Sym], constants: set[Term]) -> tuple[Sym, Sequence[Sym]]:
    """The variable and the parameters."""
    parameters = named or [letter for letter in letters if letter != _X and letter not in constants]
    if not named and len(parameters) != 1:
        raise InputError("mle.which-parameter")
    for absent in (name for name in parameters if name not in letters):
        raise InputError("mle.absent-parameter", name=absent.key)
    rest = [letter for letter in letters if letter not in parameters]
    variable = _X if _X in rest or not rest and _X not in parameters else rest[0] if len(rest) == 1 else None
    if variable is None or _INDEX in letters or any(letter.sub and letter.name == variable.name for letter in letters):
        raise InputError("mle.which-variable")
    return variable, parameters


def _split(condition: Chain) -> list[Chain]:
    """|u| ≤ v is −v ≤ u ≤ v."""
    match condition.terms, condition.links[0].sign:
        case (Call("abs", (inner,)), bound), "<" | "<=" as sign:
            return [relation(b.neg(bound), sign, inner), relation(inner, sign, bound)]
        case _, "=" | "!=":
            raise InputError("mle.bad-support")
    return [condition]
