"""Cases on real parameters: the exam question "for which a …?".

A method works as if it knew the case. When it must know whether something is zero, it raises ``Split``; the
driver then narrows the case and runs it again, on scratch paper. Only the final cases are written out.
"""

import itertools
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from stepsolve.exact.calculus import substitute
from stepsolve.exact.decide import ascending, evident_sign, is_real
from stepsolve.exact.generators import Root, Symbol
from stepsolve.exact.numbers import Generator, Scalar, by_powers, denominator, generators, numerator, symbols
from stepsolve.exact.radicals import roots_of
from stepsolve.exact.scalars import scalar_of
from stepsolve.messages.errors import NoAnswer, Undefined
from stepsolve.methods.arithmetic import Matrix, Rows
from stepsolve.methods.roots import listed_roots
from stepsolve.methods.worksheet import Worksheet
from stepsolve.model import build as b
from stepsolve.model.claims import Assume, Chain, System, relation
from stepsolve.model.steps import Message, Outcome, Vector, say
from stepsolve.model.terms import Matrix as MatrixTerm
from stepsolve.model.terms import Term, names_in

_MOST_CASES = 40
Answer = Mapping[str, Any]


class Split(Exception):
    def __init__(self, value: Scalar) -> None:
        self.value = value


@dataclass(frozen=True, slots=True)
class Case:
    """Some parameters have values, in terms of the others; some polynomials in those are not zero."""

    values: dict[Generator, Scalar] = field(default_factory=dict)
    nonzero: tuple[Scalar, ...] = ()
    zero: tuple[Scalar, ...] = ()  # the factors that gave the values
    parametric: bool = True

    def put(self, rows: Matrix) -> Rows:
        return [[substitute(entry, self.values) if self.values else entry for entry in row] for row in rows]

    def doubtful(self, value: Scalar) -> list[Scalar]:
        """The factors of the value that can be zero in this case."""
        if not symbols(value):
            return []
        from stepsolve.exact.factoring import factorise

        factors = [each for each, _ in factorise(numerator(value))[1] if symbols(each)]
        return [
            each for each in factors if each not in self.nonzero and -each not in self.nonzero and _can_vanish(each)
        ]

    def is_nonzero(self, value: Scalar) -> bool:
        return bool(value) and not self.doubtful(value)

    def decide(self, value: Scalar) -> bool:
        """Whether the value is nonzero throughout the case. If it is only in part, the case is split."""
        if value and self.doubtful(value):
            raise Split(value)
        return bool(value)

    def split(self, value: Scalar) -> list["Case"]:
        factor = min(self.doubtful(value), key=lambda each: (len(symbols(each)), repr(each)))
        special = [replace(each, zero=(*self.zero, factor)) for each in self._where_zero(factor)]
        return [replace(self, nonzero=(*self.nonzero, factor)), *special]

    def _where_zero(self, factor: Scalar) -> list["Case"]:
        names = _in_order(symbols(factor))
        if len(names) == 1:
            return [case for each in _real_roots(factor, names[0]) if (case := self._with(names[0], each))]
        linear = [(name, by_powers(factor, name)) for name in names if max(by_powers(factor, name)) == 1]
        if not linear:
            raise NoAnswer("cases.beyond", factor=repr(factor))
        name, powers = min(linear, key=lambda each: len(self.doubtful(each[1][1])))
        if self.doubtful(powers[1]):
            raise Split(powers[1])
        return [case] if (case := self._with(name, name.value() - factor / powers[1])) else []

    def _with(self, name: Generator, value: Scalar) -> "Case | None":
        """This case with one more value, or None if it has no such point."""
        nonzero = [numerator(substitute(each, {name: value})) for each in self.nonzero]
        if not all(nonzero):
            return None
        case = Case({other: substitute(each, {name: value}) for other, each in self.values.items()} | {name: value})
        for each in nonzero:
            case = replace(case, nonzero=(*case.nonzero, *case.doubtful(each)))
        return case

    def conditions(self, sheet: Worksheet) -> System:
        """a ≠ 1 rather than a − 1 ≠ 0, wherever the factor can be solved."""
        chains: list[Chain] = []
        for name in _in_order(frozenset(self.values)):
            chains.append(relation(name.name, "=", sheet.entry(self.values[name])))
        for factor in sorted(self.nonzero, key=lambda each: [name.name.order for name in _in_order(symbols(each))]):
            names = _in_order(symbols(factor))
            powers = by_powers(factor, names[0])
            if len(names) == 1:
                chains += [relation(names[0].name, "!=", sheet.term(each)) for each in _real_roots(factor, names[0])]
            elif max(powers) == 1 and not symbols(powers[1]):
                chains.append(relation(names[0].name, "!=", sheet.term(names[0].value() - factor / powers[1])))
            else:
                chains.append(relation(sheet.term(factor), "!=", b.ZERO))
        return System(tuple(chains))


def _in_order(names: frozenset[Generator]) -> list[Symbol]:
    return sorted((each for each in names if isinstance(each, Symbol)), key=lambda each: each.name.order)


def _real_roots(factor: Scalar, name: Generator) -> list[Scalar]:
    return sorted((each for each, _ in roots_of(factor, name) if is_real(each)), key=ascending)


def _can_vanish(factor: Scalar) -> bool:
    if any(each.symbols and not isinstance(each, Symbol) for each in generators(factor)):
        if evident_sign(factor):
            return False
        raise NoAnswer("cases.not-polynomial", factor=repr(factor))
    names = symbols(factor)
    return bool(_real_roots(factor, next(iter(names)))) if len(names) == 1 else not evident_sign(factor)


def domain(sheet: Worksheet, rows: Matrix) -> Case:
    """Where the entries are defined. The sheet says so, if that is not everywhere."""
    entries = [each for row in rows for each in row]
    case = Case(parametric=bool(symbols(*entries)))
    for entry in entries if case.parametric else ():
        case = replace(case, nonzero=(*case.nonzero, *case.doubtful(denominator(entry))))
    if case.nonzero:
        sheet.problem(say("cases.domain", when=Assume(case.conditions(_with_root_names(sheet, case)))))
    return case


def find_cases(sheet: Worksheet, start: Case, solve: Callable[[Worksheet, Case], Answer]) -> list[Case]:
    """Narrow the cases until ``solve`` gets through each. The general case comes first."""
    found: list[Case] = []
    pending: list[tuple[Case, Scalar | None]] = [(start, None)]
    while pending:
        case, value = pending.pop(0)
        try:
            if value is None:
                solve(_with_root_names(sheet.scratch(), case), case)
                found.append(case)
            else:
                pending[:0] = [(each, None) for each in case.split(value)]
        except Split as split:
            pending.insert(0, (case, split.value))
        except Undefined:
            continue  # the input itself has no value here
        if len(found) + len(pending) > _MOST_CASES:
            raise NoAnswer("cases.too-many", limit=_MOST_CASES)
    return found


def _with_root_names(sheet: Worksheet, case: Case) -> Worksheet:
    """Name the special values that square roots do not give."""
    for factor in (each for each in (*case.nonzero, *case.zero) if len(symbols(each)) == 1):
        (name,) = _in_order(symbols(factor))
        roots = [each for root in _real_roots(factor, name) for each in generators(root) if isinstance(each, Root)]
        if any(each not in sheet.names for each in roots):
            first = 1 + sum(isinstance(each, Root) for each in sheet.names)
            sheet.note("cases.special-values", listed_roots(sheet, factor, name, first)[0])
    return sheet


def by_cases(
    sheet: Worksheet, start: Case, solve: Callable[[Worksheet, Case], Answer], summary: Callable[[Answer], Message]
) -> Answer:
    """Write each case with its working, then the answer, in which cases that end alike are merged.

    With nothing to split on, ``solve`` just writes on the sheet. ``summary`` puts one answer into words.
    """
    cases = find_cases(sheet, start, solve) if start.parametric else [start]
    if cases == [start]:
        return solve(sheet, start)
    merged: list[tuple[list[System], Answer]] = []
    with sheet.inside("cases.split"):
        for case in cases:
            _with_root_names(sheet, case)
        for number, case in enumerate(cases, 1):
            when = System(
                tuple(each for each in case.conditions(sheet).chains if each not in start.conditions(sheet).chains)
            )
            with sheet.inside(say("cases.case", number=number, when=Assume(when)), role="case"), sheet.continuing():
                answer = solve(sheet, case)
            alike = next((whens for whens, other in merged if _ends_alike(other, answer, case, sheet)), None)
            if alike is None:
                merged.append(([when], answer))
            else:
                alike.append(when)
    return conclude(sheet, [Outcome(_joined(whens), answer) for whens, answer in merged], summary)


def conclude(sheet: Worksheet, outcomes: list[Outcome], summary: Callable[[Answer], Message]) -> Answer:
    with sheet.inside(None, role="answer"):
        for outcome in outcomes:
            when = [_all_of([System((each,)) for each in system.chains], "cases.and") for system in outcome.when]
            condition = (
                say("cases.when", when=_all_of(when, "cases.or")) if outcome.when[0].chains else say("cases.always")
            )
            sheet.note(say("cases.outcome", when=condition, result=summary(outcome.answer)))
    return {"cases": outcomes}


def _all_of(items: list[Any], key: str) -> Any:
    return say(key, first=items[0], rest=_all_of(items[1:], key)) if len(items) > 1 else items[0] if items else ""


def _ends_alike(general: Any, special: Any, case: Case, sheet: Worksheet) -> bool:
    """Whether an earlier answer, with this case's values put in, is this case's answer."""
    if isinstance(general, Vector) and isinstance(special, Vector):
        return _ends_alike(general.term, special.term, case, sheet)
    if isinstance(general, MatrixTerm) and isinstance(special, MatrixTerm):
        return _ends_alike(general.rows, special.rows, case, sheet)
    if isinstance(general, Mapping) and isinstance(special, Mapping):
        return _ends_alike(list(general.values()), list(special.values()), case, sheet)
    if isinstance(general, list | tuple) and isinstance(special, list | tuple):
        pairs = zip(general, special, strict=False)
        return len(general) == len(special) and all(_ends_alike(a, c, case, sheet) for a, c in pairs)
    if isinstance(general, Term) and isinstance(special, Term):
        try:
            value = substitute(scalar_of(general), case.values)
        except Undefined:
            return False
        return case.is_nonzero(denominator(value)) and value == scalar_of(special)
    return bool(general == special)


def _joined(systems: list[System]) -> tuple[System, ...]:
    """ "a = 1 and C" or "a ≠ 1 and C" is just C. So is "a = 1" or "a ≠ 1 and a ≠ 2" just "a ≠ 2"."""
    for first, second in itertools.permutations(systems, 2):
        for chain in first.chains:
            rest = [each for each in first.chains if each != chain]
            opposite = relation(chain.terms[0], "!=", chain.terms[1])
            if chain.links[0].sign != "=" or opposite not in second.chains:
                continue
            others = [each for each in second.chains if each != opposite]
            constant = not names_in(chain.terms[1])
            implied = [
                each for each in others if constant and each.terms[0] == chain.terms[0] and not names_in(each.terms[1])
            ]
            if set(rest) == set(others) - set(implied):
                return _joined(
                    [System(tuple(others)) if each is second else each for each in systems if each is not first]
                )
    return tuple(systems)
