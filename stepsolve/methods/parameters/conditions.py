"""The conditions of a case as a person writes them, and the merging of cases that adjoin."""

import itertools

from stepsolve.exact.generators import Symbol
from stepsolve.exact.numbers import Scalar, by_powers, generators, symbols
from stepsolve.exact.trigonometry import angles
from stepsolve.methods.parameters.case import Case, in_order
from stepsolve.methods.worksheet import Worksheet
from stepsolve.model.claims import Chain, Sign, System, relation
from stepsolve.model.terms import Term, names_in

Condition = tuple[Term, Sign, Term]

_SIGNS: dict[Sign, frozenset[str]] = {
    "=": frozenset("="),
    "<": frozenset("<"),
    ">": frozenset(">"),
    "<=": frozenset("<="),
    ">=": frozenset(">="),
    "!=": frozenset("<>"),
}


def conditions(sheet: Worksheet, case: Case) -> list[Condition]:
    """a ≠ 1 rather than a − 1 ≠ 0, wherever the polynomial can be solved."""
    found: list[Condition] = [(x.name, "=", sheet.entry(case.values[x])) for x in in_order(frozenset(case.values))]
    waves = (wave for wave in case.values if not isinstance(wave, Symbol))
    found += [(sheet.term(wave.value()), "=", sheet.term(case.values[wave])) for wave in waves]
    for name in in_order(frozenset(case.intervals)):
        low, high = case.intervals[name]
        found += [] if low is None else [(name.name, ">", sheet.term(low))]
        found += [] if high is None else [(name.name, "<", sheet.term(high))]
    for factor in sorted(case.nonzero, key=lambda each: [name.name.order for name in in_order(symbols(each))]):
        name, *others = in_order(symbols(factor))
        powers = by_powers(factor, name)
        if angles(factor):
            found.append(_on_circle(sheet, factor))
        elif not others:
            found += [(name.name, "!=", sheet.term(each)) for each in case.roots(factor)]
        elif max(powers) == 1 and not symbols(powers[1]):
            found.append((name.name, "!=", sheet.term(name.value() - factor / powers[1])))
        else:
            found.append((sheet.term(factor), "!=", sheet.term(0 * factor)))
    found += [(sheet.term(each), "=", sheet.term(0 * each)) for each in case.zero]
    found += [(sheet.term(each), ">", sheet.term(0 * each)) for each in case.positive]
    return list(dict.fromkeys(found))


def _on_circle(sheet: Worksheet, factor: Scalar) -> Condition:
    """cos t ≠ 1 rather than cos t − 1 ≠ 0."""
    wave, *others = (own for own in generators(factor) if own.symbols)
    powers = by_powers(factor, wave)
    if others or max(powers) > 1:
        return sheet.term(factor), "!=", sheet.term(0 * factor)
    return sheet.term(wave.value()), "!=", sheet.term(wave.value() - factor / powers[1])


def as_system(given: list[Condition]) -> System:
    """With t > a and t < b written a < t < b."""
    chains: list[Chain] = []
    for left, sign, right in given:
        before = chains[-1] if chains else None
        if before and before.terms[0] == left and before.links[0].sign in (">", ">=") and sign in ("<", "<="):
            chains[-1] = relation(before.terms[1], "<" if before.links[0].sign == ">" else "<=", left).then(sign, right)
        else:
            chains.append(relation(left, sign, right))
    return System(tuple(chains))


def joined(alternatives: list[list[Condition]]) -> list[list[Condition]]:
    """Fewer alternatives for the same set: a = 1, or a ≠ 1 and a ≠ 2, is just a ≠ 2; t < 2 or t = 2 is t ≤ 2."""
    for first, second in itertools.combinations(alternatives, 2):
        for one, other in itertools.product(first, second):
            if (both := _union(first, one, second, other)) is not None:
                return joined([both if each is first else each for each in alternatives if each is not second])
    return alternatives


def _union(first: list[Condition], one: Condition, second: list[Condition], other: Condition) -> list[Condition] | None:
    left, _, right = one
    if (left, right) != (other[0], other[2]) or _SIGNS[one[1]] & _SIGNS[other[1]]:
        return None
    rest = [[each for each in side if each not in (one, other)] for side in (first, second)]
    bounds = [each for side in rest for each in side if each[0] == left and not names_in(right, each[2])]
    if set(rest[0]) - set(bounds) != set(rest[1]) - set(bounds):
        return None
    signs = [sign for sign, allowed in _SIGNS.items() if allowed == _SIGNS[one[1]] | _SIGNS[other[1]]]
    found = list(dict.fromkeys([*((left, sign, right) for sign in signs), *rest[0], *rest[1]]))
    return sorted(found, key=lambda each: ([name.order for name in names_in(each[0])], each[1][0] != ">"))
