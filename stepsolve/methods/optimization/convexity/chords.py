"""Write what happens on a chord: as a counterexample, or as a check of a verdict."""

import itertools
from collections.abc import Sequence
from contextlib import suppress
from typing import Literal

from stepsolve.exact.domains import domain_of
from stepsolve.exact.numbers import symbols
from stepsolve.exact.scalars import scalar_of
from stepsolve.messages.errors import Undecided
from stepsolve.methods.optimization.convexity.witness import Chord, Search
from stepsolve.methods.optimization.forms import standard
from stepsolve.methods.optimization.tools.points import broken, defined_first, is_inside, samples
from stepsolve.methods.optimization.tools.simplex import side
from stepsolve.methods.optimization.writing import COMPARED, evaluation, shown_point
from stepsolve.methods.worksheet import Worksheet
from stepsolve.model import build as b
from stepsolve.model.certificates import Program
from stepsolve.model.claims import Chain, chain, define
from stepsolve.model.steps import say
from stepsolve.model.terms import Apply, Frac, Sym, Term, names_in
from stepsolve.model.theorems import convexity as said

_WANTED: dict[str, Literal["nonpositive", "negative", "zero", "nonzero"]] = {
    "<=": "nonpositive", "<": "negative", "=": "zero", "!=": "nonzero"
}  # fmt: skip


def _shown(sheet: Worksheet, chord: Chord) -> said.Chord:
    return said.Chord(*(shown_point(sheet, point) for point in (chord.first, chord.second, chord.middle)))


def _values(sheet: Worksheet, name: Sym, term: Term, variables: Sequence[Sym], chord: Chord) -> list[Chain]:
    """The function at both ends, and at the middle."""
    return [
        evaluation(sheet, term, dict(zip(variables, point, strict=True)), Apply(name, tuple(map(sheet.term, point))))
        for point in (chord.first, chord.second, chord.middle)
    ]


def write_bending(
    sheet: Worksheet, program: Program, chord: Chord, name: Sym, refutes: Literal["convex", "concave"]
) -> said.Chord:
    lines = _values(sheet, name, program.objective, program.variables, chord)
    first, second, middle = (scalar_of(each.terms[-1]) for each in lines)
    mean = (first + second) / 2
    line = chain(Frac(b.add(lines[0].terms[0], lines[1].terms[0]), b.term(2)), sheet.term(mean))
    line = line.then(COMPARED[side(mean - middle)], sheet.term(middle)).then("=", lines[2].terms[0])
    shown = _shown(sheet, chord)
    with sheet.inside(said.Midpoint(shown, name, "not-convex" if refutes == "convex" else "not-concave"), *lines):
        sheet.note(said.Bends(shown, name, refutes), line)
    return shown


def write_leaving(
    sheet: Worksheet, search: Search, chord: Chord, wording: Literal["domain-broken", "set-broken"]
) -> said.Chord:
    condition = broken(search.conditions, dict(zip(search.variables, chord.middle, strict=True)))
    assert condition is not None
    (term, sign), name = standard(condition), sheet.fresh("g", "G")
    lines = map(_against_zero, _values(sheet, name, term, search.variables, chord))
    function = define(Apply(name, tuple(search.variables)), term)
    with sheet.inside(said.Midpoint(shown := _shown(sheet, chord), None, wording)):
        asks = said.AsFunction(condition, function.name, _WANTED[sign])
        sheet.note(say("convex.as-function", function=function, asks=asks), *lines)
        sheet.note(said.Leaves(shown))
    return shown


def _simple_chord(conditions: list[Chain], variables: Sequence[Sym]) -> Chord | None:
    """Two simple points of a convex set, as different as can be; or its one point twice."""
    inside = (each for each in samples(conditions, variables) if is_inside(conditions, variables, each))
    if not (found := list(itertools.islice(inside, 8))):
        return None
    return Chord(found[0], max(found, key=lambda each: sum(p != q for p, q in zip(each, found[0], strict=True))))


def check_function(sheet: Worksheet, program: Program, kind: str) -> None:
    """The definition at one chord, and if possible one that the graph does not follow."""
    conditions, bend = defined_first(program.constraints, program.objective), {"convex": -1, "concave": 1}.get(kind)
    chord = Search(conditions, program.variables).bending(program.objective, bend) if bend else None
    if not (chord := chord or _simple_chord(conditions, program.variables)):
        return
    places = [dict(zip(program.variables, each, strict=True)) for each in (chord.first, chord.second, chord.middle)]
    with suppress(Undecided):  # a parameter may leave the comparison open
        first, second, middle = (evaluation(sheet, program.objective, at) for at in places)
        mean = (scalar_of(first.terms[-1]) + scalar_of(second.terms[-1])) / 2
        line = chain(Frac(b.plus(first.terms[0], second.terms[0]), b.term(2)), sheet.term(mean))
        line = line.then(COMPARED[side(mean - scalar_of(middle.terms[-1]))], middle.terms[-1])
        sheet.check(said.ChordOfFunction(_shown(sheet, chord), line := line.then("=", middle.terms[0])), line)


def check_set(sheet: Worksheet, program: Program) -> None:
    """The conditions at the middle of one chord; if no point of the set is at hand, at a simple point outside it."""
    terms = [standard(each)[0] for each in program.constraints]
    if not set(names_in(*terms)) <= set(program.variables):
        return  # which points are in the set depends on a parameter
    chord = _simple_chord(defined_first(program.constraints), program.variables)
    if not (tried := chord or _simple_chord(domain_of(*terms), program.variables)):
        return
    with suppress(Undecided):
        at = dict(zip(program.variables, tried.middle if chord else tried.first, strict=True))
        values = (_against_zero(evaluation(sheet, term, at)) for term in terms)
        lines = tuple(line if line.links else line.then("<=", 0) for line in values)
        place = _shown(sheet, chord) if chord else shown_point(sheet, tried.first)
        sheet.check(said.PointOfSet(place, tuple(terms), lines), *lines)


def _against_zero(line: Chain) -> Chain:
    value = scalar_of(line.terms[-1])
    return line.then(COMPARED[side(value)], 0) if value and not symbols(value) else line
