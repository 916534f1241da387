"""A function of one vector of any size, and its constraints."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from stepsolve.inputs.facts import read_facts
from stepsolve.inputs.formulas import read_formulas, read_unknowns
from stepsolve.inputs.posed.program import without_goal
from stepsolve.meaning import facts as known
from stepsolve.meaning.arrays import SCALAR, shape_function
from stepsolve.meaning.conventions import written_as_arrays
from stepsolve.meaning.letters import letters_of, with_identity
from stepsolve.messages.errors import InputError
from stepsolve.model import build as b
from stepsolve.model.certificates import Program
from stepsolve.model.facts import Fact, Property, Quality, Size
from stepsolve.model.steps import Message
from stepsolve.model.terms import Add, Sym, children, names_in
from stepsolve.model.theorems.array_programs import ArrayProgram

_QUALITIES: tuple[Quality, ...] = ("symmetric", "positive-definite", "invertible", "full-row-rank", "full-column-rank")


@dataclass(frozen=True, slots=True)
class ArrayStatement:
    arrays: ArrayProgram
    notes: tuple[Message, ...]


def read_arrays(
    problem: str, function: Any, constraints: Iterable[Any], named: Any, given: Any, maximize: bool = False
) -> ArrayStatement | None:
    """None unless the variables are named, and something is written or said to be a vector or a matrix."""
    if problem != "convex":
        function, named, maximize = without_goal(function, named, maximize)
    if function is None or not (variables := read_unknowns(named, ())):
        return None
    facts = read_facts(given)
    declared, stated = {*variables, *known.declared_by(facts)}, known.stated_shapes(facts)
    formulas = read_formulas(function, constraints, declared)
    is_written_so = written_as_arrays(formulas.terms, known.scalars_of(facts))
    if not is_written_so and set(stated.kinds.values()) <= {"scalar"}:
        return None
    known.require_relevant(facts, {*variables, *names_in(*formulas.terms)})
    formulas = formulas.with_terms(with_identity(formulas.terms, declared)[0])
    gaps = (b.power(b.call("norm", b.sub(*each.terms)), 2) for each in formulas.relations)
    try:
        shaped = shape_function(Add((formulas.terms[0], *gaps, b.ONE)), variables, stated)
    except InputError as error:
        if is_written_so or error.message.key not in ("shape.misfit", "shape.not-scalar"):
            raise
        return None  # a formula in numbers, whose reader names the fact that does not fit it
    names = list(dict.fromkeys((*variables, *letters_of(shaped.term))))
    if all(shaped.of(name) == SCALAR for name in names):
        return None
    if variables[1:] or shaped.of(variables[0]) == SCALAR or shaped.of(variables[0])[1] != 1:
        raise InputError("arrays.one-vector")
    _require_usable(problem, facts, variables[0], [name for name in names if shaped.of(name) == SCALAR])
    arrays = ArrayProgram(
        Program(children(shaped.term)[0], formulas.relations, tuple(variables), maximize),
        tuple((name, shaped.sizes[name.key]) for name in names),
        tuple((fact.subject, fact.quality) for fact in facts if isinstance(fact, Property)),
        tuple(known.bounds_among(facts)),
    )
    return ArrayStatement(arrays, (*known.restated(facts), *formulas.notes))


def _require_usable(problem: str, facts: Sequence[Fact], variable: Sym, scalars: Sequence[Sym]) -> None:
    for fact in facts:
        is_size = isinstance(fact, Size) and isinstance(fact.subject, Sym)
        is_shape = is_size or known.says_scalar(fact) or known.is_about_a_name(fact, "vector", "matrix", "square")
        is_quality = known.is_about_a_name(fact, *_QUALITIES) and getattr(fact, "subject", None) != variable
        if not (is_shape or is_quality or known.bounded_name(fact) in scalars):
            raise known.unusable(fact, problem)
