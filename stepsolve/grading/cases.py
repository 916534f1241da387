"""An answer by cases, such as "a=1: r=1". Each case is marked wherever it meets one of ours."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, is_dataclass, replace
from typing import Any, cast

from stepsolve.exact import calculus
from stepsolve.exact.core.field import Exact
from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import symbols
from stepsolve.exact.scalars import scalar_of
from stepsolve.exact.written import written
from stepsolve.inputs.formulas import read_relations
from stepsolve.inputs.typed import plain_characters
from stepsolve.kernel.algebra.signs import ALLOWED
from stepsolve.kernel.facts import formulas as c
from stepsolve.kernel.facts.reals import forced, implies, is_impossible
from stepsolve.messages.errors import InputError
from stepsolve.model.claims import Chain, Sign, relation
from stepsolve.model.results import Condition
from stepsolve.model.terms import Sym, Term, names_in, substitute

_OTHERWISE = ("else", "otherwise", "其他", "其它", "其余", "否则")
_FORMS = (
    re.compile(r"当?\s*(?P<when>[^:]+?)\s*时\s*[,:]?\s*(?P<answer>.+)"),
    re.compile(r"(?:(?:if|when|for)\s+|当)?(?P<when>[^:]+?)\s*:\s*(?P<answer>[^=].*)"),
    re.compile(r"(?:if|when)\s+(?P<when>.+?),?\s+then\s+(?P<answer>.+)"),
    re.compile(r"(?P<answer>.+?),?\s+(?:if|when)\s+(?P<when>.+)"),
    re.compile(r"(?P<answer>.+?),?\s+(?P<when>otherwise)"),
)
_OR, _AND = re.compile(r"\s+or\s+|或者?"), re.compile(r"\s+and\s+|且|,")
_SIGN = re.compile(r"(!=|<=|>=|[=<>≠≤≥]|\\[lgn]eq?)")

Pins = dict[Term, Term]


@dataclass(frozen=True)
class Case:
    """``when`` is the condition as it was typed."""

    when: str
    answers: list[str]
    holds: c.Formula


def cases_in(texts: Sequence[str], parameters: frozenset[str]) -> list[Case]:
    """Empty if no text has a condition."""
    matches = [
        next(filter(None, (form.fullmatch(plain_characters(text).strip()) for form in _FORMS)), None) for text in texts
    ]
    if not any(matches):
        return []
    grouped: dict[str, list[str]] = {}
    for text, found in zip(texts, matches, strict=True):
        if not found:
            raise InputError("grade.case-missing", text=text[:60])
        grouped.setdefault(found["when"], []).append(found["answer"])
    stated = {when: _read(when, parameters) for when in grouped if when.lower() not in _OTHERWISE}
    rest = c.negated(c.any_of(stated.values()))
    return [Case(when, answers, stated.get(when, rest)) for when, answers in grouped.items()]


def _read(when: str, parameters: frozenset[str]) -> c.Formula:
    """In "a=1 or -2" and "a≠1, -2", the last letter and sign go on."""
    alternatives, head = [], ""
    for alternative in _OR.split(when):
        texts = []
        for part in _AND.split(alternative):
            texts.append(part if _SIGN.search(part) else head + part)
            head = "".join(_SIGN.split(texts[-1])[:2])
        chains = [line for text in texts for line in _both_signs(text)]
        if not {name.key for line in chains for name in names_in(*line.terms)} <= parameters:
            raise InputError("grade.case-letters", when=when[:60])
        formulas = [
            c.signed(scalar_of(left) - scalar_of(right), ALLOWED[link.sign])
            for line in chains
            for left, link, right in line.relations()
        ]
        is_list = len({line.terms[0] for line in chains}) == 1 and all(line.links[0].sign == "=" for line in chains)
        alternatives.append((c.any_of if is_list else c.all_of)(formulas))
    return c.any_of(alternatives)


def _both_signs(text: str) -> list[Chain]:
    return list(read_relations([text.replace("±", side) for side in "+-"] if "±" in text else [text]))


def formula_of(condition: Condition) -> c.Formula:
    clauses = ([c.signed(left - right, ALLOWED[sign]) for left, sign, right in own] for own in condition.alternatives)
    return c.any_of(map(c.all_of, clauses))


def are_exhaustive(cases: Sequence[Case], ours: Sequence[c.Formula]) -> bool:
    return implies(c.any_of(ours), c.any_of(case.holds for case in cases))


def meetings(first: c.Formula, second: c.Formula) -> Iterator[tuple[Pins, list[Chain]]]:
    """For each part of where both hold: the parameters that have one value there, and the other conditions."""
    whole = c.all_of([first, second])
    if choice := next((own for own in c.conjuncts(whole) if isinstance(own, c.Either)), None):
        rest = c.all_of(own for own in c.conjuncts(whole) if own != choice)
        for part in choice.parts:
            yield from meetings(rest, part)
    elif whole != c.FALSE and not is_impossible(whole):
        yield from _pinned(whole)


def _pinned(whole: c.Formula) -> Iterator[tuple[Pins, list[Chain]]]:
    if not (equations := c.equations_of(whole)):
        signs = {allowed: cast(Sign, sign) for sign, allowed in ALLOWED.items()}
        yield {}, [relation(written(atom.value), signs[atom.signs], 0) for atom in c.atoms_of(whole)]
        return
    if not (changes := forced(whole, symbols(*equations))):
        raise InputError("grade.case-beyond")
    for change in changes:
        own = {getattr(letter, "name"): written(value) for letter, value in change.items()}  # noqa: B009
        for pins, conditions in meetings(c.put(whole, change), c.TRUE):
            yield {name: substitute(value, pins) for name, value in own.items()} | pins, conditions


def specialised(record: Any, pins: Pins) -> Any:
    """The goal or the answer, with the values in place of the parameters in every term and scalar."""
    if isinstance(record, Term):
        return substitute(record, pins)
    if isinstance(record, Exact):
        return calculus.substitute(
            record, {symbol(name): scalar_of(own) for name, own in pins.items() if isinstance(name, Sym)}
        )
    if is_dataclass(record) and not isinstance(record, type):
        return replace(
            record, **{own.name: specialised(getattr(record, own.name), pins) for own in fields(record) if own.init}
        )
    if isinstance(record, Mapping):
        return {key: specialised(part, pins) for key, part in record.items()}
    return type(record)(specialised(part, pins) for part in record) if type(record) in (list, tuple) else record
