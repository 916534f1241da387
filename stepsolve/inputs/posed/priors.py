"""A prior: a usual family with its parameters, such as "Beta(2, 2)" or "mu ~ N(0, 1)", or a density typed out."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from stepsolve.exact.decide import is_real, sign
from stepsolve.exact.scalars import scalar_of
from stepsolve.exact.written import written
from stepsolve.inputs.formulas import read_formulas, read_unknowns
from stepsolve.messages.errors import InputError
from stepsolve.model import build as b
from stepsolve.model.claims import Chain, relation
from stepsolve.model.steps import Message, say
from stepsolve.model.terms import Const, Pow, Sym, Term, names_in
from stepsolve.questions.joint import Parameter
from stepsolve.syntax.tokens import narrow

_ALSO_CALLED = {
    "Beta": ("beta", "be", "贝塔"),
    "Normal": ("normal", "n", "gaussian", "正态", "高斯"),
    "Gamma": ("gamma", "ga", "γ", "伽马", "伽玛"),
    "Dirichlet": ("dirichlet", "dir", "狄利克雷"),
}
_FAMILIES = {word: name for name, words in _ALSO_CALLED.items() for word in words}
_NAMED = re.compile(r"(?:(?P<of>[^~]+?)\s*~\s*)?\\?(?P<family>[^\W\d_]+?)(?:分布)?\s*\((?P<arguments>.*)\)")
_FONT = re.compile(r"\\(?:mathcal|mathrm|text|operatorname)\s*\{(\w+)\}")


@dataclass(frozen=True, slots=True)
class Prior:
    """``term`` is the density up to a constant factor. ``letters`` are those typed, even if they were given values."""

    term: Term | None = None
    conditions: tuple[Chain, ...] = ()
    letters: tuple[Sym, ...] = ()
    notes: tuple[Message, ...] = ()


def _named(source: Any) -> tuple[str | None, str, list[str]] | None:
    """The parameter if it is named, the family, and its arguments. With no comma, beta(1-beta) is a product."""
    text = _FONT.sub(r"\1", narrow(str(source).replace("∼", "~"))).replace("\\sim", "~").strip(" $")
    if not (found := _NAMED.fullmatch(text)):
        return None
    family, arguments = _FAMILIES.get(found["family"].lower()), found["arguments"].split(",")
    if family != "Dirichlet" and len(arguments) == 1 and not found["of"]:
        return None
    if family is None:
        raise InputError("prior.unknown", value=found["family"][:40], choices=list(_ALSO_CALLED))
    return found["of"], family, arguments


def read_concentrations(sources: Sequence[Any]) -> tuple[Term, ...]:
    """The parameters of a Dirichlet prior; none if there is no prior."""
    if not sources:
        return ()
    named = _named(sources[0])
    if len(sources) > 1 or not named or named[1] != "Dirichlet":
        raise InputError("prior.dirichlet-only")
    terms = tuple(read_formulas(text, (), ()).meaning().terms[0] for text in named[2])
    for term in terms:
        _positive(term, "Dirichlet")
    return terms


def read_prior(
    sources: Sequence[Any],
    estimated: Sequence[Parameter],
    variable: Sym,
    declared: Collection[Sym],
    values: Mapping[Sym, Term],
) -> Prior:
    """The product of the priors that were given."""
    parameters = [own.name for own in estimated]
    factors, conditions, letters, notes = list[Term](), list[Chain](), list[Sym](), list[Message]()

    def read(text: Any) -> Term:
        formula = read_formulas(text, (), {*declared, *parameters})
        letters.extend(names_in(*formula.terms))
        return formula.meaning(declared, values).in_scalars((), parameters).terms[0]

    for source in sources:
        if named := _named(source):
            name, arguments = _subject(named[0], parameters), list(map(read, named[2]))
            if not set(parameters).isdisjoint(names_in(*arguments)):
                raise InputError("prior.nested")
            if estimated[parameters.index(name)].squared:
                raise InputError("prior.of-square", name=name.key)
            factor, own = _of_family(named[1], name, arguments)
            conditions += own
            notes.append(say(f"prior.is-{named[1].lower()}", name=name, first=arguments[0], second=arguments[1]))
        elif names_in(factor := read(source)) and set(parameters).isdisjoint(names_in(factor)):
            raise InputError("prior.without-parameter", names=[name.key for name in parameters])
        elif not names_in(factor):
            _positive(factor, str(source)[:40])
        factors.append(factor)
    if any(letter.name in (variable.name, "i") for letter in letters):
        raise InputError("prior.has-variable", name=variable.key)
    return Prior(b.mul(*factors) if factors else None, tuple(conditions), tuple(letters), tuple(notes))


def _subject(word: str | None, parameters: Sequence[Sym]) -> Sym:
    names = list(read_unknowns(word, [])) if word else parameters
    if len(names) != 1 or names[0] not in parameters:
        raise InputError("prior.of-which", names=[name.key for name in parameters])
    return names[0]


def _of_family(family: str, name: Sym, arguments: Sequence[Term]) -> tuple[Term, list[Chain]]:
    """Normal takes a mean and a variance, and Gamma a shape and a rate."""
    if family == "Dirichlet":
        raise InputError("prior.dirichlet-only")
    if len(arguments) != 2:
        raise InputError("prior.two-arguments", family=family)
    first, second = arguments
    if family == "Normal":
        twice = b.mul(2, second) if names_in(second) else written(2 * scalar_of(second))
        spread = second.base if isinstance(second, Pow) and second.exponent == b.term(2) else second
        return b.call("exp", b.neg(b.frac(b.power(b.sub(name, first), 2), twice))), _positive(spread, family)
    conditions = [*_positive(first, family), *_positive(second, family), relation(0, "<=", name)]
    if family == "Gamma":
        return b.mul(_one_lower(name, first), b.power(Const("e"), b.neg(b.mul(second, name)))), conditions
    return b.mul(_one_lower(name, first), _one_lower(b.sub(1, name), second)), [*conditions, relation(name, "<=", 1)]


def _one_lower(base: Term, exponent: Term) -> Term:
    lower = written(scalar_of(exponent) - 1)
    return b.ONE if lower == b.ZERO else b.power(base, lower)


def _positive(term: Term, family: str) -> list[Chain]:
    """A letter is supposed positive, and a number must be."""
    if names_in(term):
        return [relation(term, ">", 0)]
    if not is_real(value := scalar_of(term)) or sign(value) <= 0:
        raise InputError("prior.not-positive", family=family)
    return []
