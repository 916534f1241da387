"""A function of vectors and matrices of any size, and its constraints."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from stepsolve.inputs.facts import read_facts
from stepsolve.inputs.formulas import Formulas, read_formulas, read_unknowns
from stepsolve.inputs.posed.array_gradient import adds_up_to_one
from stepsolve.inputs.posed.learning import (
    Notation,
    data_name,
    has_learning_notation,
    labelled,
    letters,
    shape_learning,
)
from stepsolve.inputs.posed.program import without_goal
from stepsolve.meaning import facts as known
from stepsolve.meaning.arrays import SCALAR, Stated
from stepsolve.meaning.broadcasting import Broadcast, index_of, is_ones, ones
from stepsolve.meaning.conventions import written_as_arrays
from stepsolve.meaning.letters import with_identity
from stepsolve.meaning.shapes import Kind, size_as_term
from stepsolve.messages.errors import InputError
from stepsolve.model import build as b
from stepsolve.model import terms as t
from stepsolve.model.certificates import Program
from stepsolve.model.claims import Chain, relation
from stepsolve.model.facts import Fact, Property, Quality, Relation, Size, Value, terms_of
from stepsolve.model.records import terms_in
from stepsolve.model.steps import Message
from stepsolve.model.terms import Add, Big, Neg, Pow, Sym, Term, children, mentions, names_in, rebuild, walk
from stepsolve.model.theorems.array_programs import ArrayProgram

_QUALITIES: tuple[Quality, ...] = ("symmetric", "positive-definite", "invertible", "full-row-rank", "full-column-rank")
_DOTS = r"(?:\\[lc]?dots|\.\.\.|…|⋯)"
_RANGE = rf"(?:\\forall|∀)\s*[ij]\b|[ij]\s*=\s*1\s*,?\s*(?:2\s*,\s*)?{_DOTS}\s*,?\s*(\w)"
_FOR_EACH = re.compile(rf"(?:[,;，\s]|\\q?quad|\\[,; ]){{0,12}}\(?(?:{_RANGE})\)?\s*$")


@dataclass(frozen=True, slots=True)
class ArrayStatement:
    arrays: ArrayProgram
    notes: tuple[Message, ...]


def read_arrays(
    problem: str, function: Any, constraints: Iterable[Any], named: Any, given: Any, maximize: bool = False
) -> ArrayStatement | None:
    """None unless the variables are named, and something is written or said to be a vector, a matrix or a sum."""
    if problem != "convex":
        function, named, maximize = without_goal(function, named, maximize)
    if function is None or not (variables := read_unknowns(named, ())):
        return None
    facts = read_facts(given)
    declared, stated = {*variables, *known.declared_by(facts)}, known.stated_shapes(facts)
    constraints, counts = _without_ranges(constraints)
    formulas = read_formulas(function, constraints, declared)
    is_written_so = written_as_arrays(formulas.terms, known.scalars_of(facts)) or _has_sums(formulas.terms)
    if not is_written_so and set(stated.kinds.values()) <= {"scalar"}:
        return None
    known.require_relevant(facts, {*variables, *names_in(*formulas.terms), *map(data_name, names_in(*formulas.terms))})
    formulas = formulas.meaning(declared, known.formulas_among(known.values_of(facts)))
    formulas = formulas.with_terms(with_identity(formulas.terms, declared)[0])
    whole = variables if problem == "convex" else ()  # Σxᵢ ln xᵢ is a function of the vector x
    counted = _counted(formulas.terms, counts, whole)
    try:
        program, shaped = _shaped(formulas, variables, stated, counted, whole)
    except InputError as error:
        if is_written_so:
            raise InputError("arrays.shapes") if error.message.key == "grad.shapes" else error from None
        return None  # a formula in numbers, whose reader names the fact that does not fit it
    sizes = {name: _size(shaped, name) for name in (*program.variables, *letters(shaped.term))}
    if set(sizes.values()) == {(b.ONE, b.ONE)} and not counted:
        return None
    arrays = _with_facts(problem, ArrayProgram(replace(program, maximize=maximize), tuple(sizes.items())), facts)
    return ArrayStatement(replace(arrays, counted=counted), (*known.restated(facts), *formulas.notes))


def _size(shaped: Broadcast, name: Sym) -> tuple[Term, Term]:
    rows, columns = map(size_as_term, shaped.of(name))
    return rows, columns


def _has_sums(terms: Sequence[Term]) -> bool:
    return any(map(has_learning_notation, terms))


def _without_ranges(constraints: Iterable[Any]) -> tuple[list[Any], set[Term]]:
    """The constraints without their "i = 1, …, m", and each such m."""
    kept, counts = [], set[Term]()
    for source in constraints:
        if isinstance(source, str) and (said := _FOR_EACH.search(source)):
            source = source[: said.start()]
            counts |= {read_formulas(said[1]).terms[0]} if said[1] else set()
        kept += [source] * (source != "")
    return kept, counts


def _counted(terms: Sequence[Term], counts: set[Term], whole: Collection[Sym]) -> tuple[Sym, Term] | None:
    """The one index of the samples, and its last value. A sum over the entries of a vector has neither."""
    names = [*names_in(*terms), *whole]
    sums = [part for term in terms for part in walk(term) if isinstance(part, Big)]
    candidates = {Sym("i"), Sym("j"), *(own.index for own in sums)}
    indices = {index for name in names if (index := index_of(name)) in candidates and data_name(name) not in names}
    counts = counts | {own.upper for own in sums if own.upper and own.index in indices}
    if len(indices) > 1 or len(counts) > 1:
        raise InputError("arrays.one-range")
    usual = b.first_free("mnNM", {name.name for name in names})
    return next(((index, next(iter(counts), usual)) for index in indices if index), None)


def _shaped(
    formulas: Formulas,
    variables: Sequence[Sym],
    stated: Stated,
    counted: tuple[Sym, Term] | None,
    whole: Collection[Sym],
) -> tuple[Program, Broadcast]:
    """The shapes are found for one scalar, to which each constraint adds a term."""
    names = names_in(*formulas.terms)
    members = {data_name(name): name for name in names if counted and index_of(name) == counted[0]}
    members = {vector: name for vector, name in members.items() if vector not in whole}

    def as_read(name: Sym) -> Sym:
        return members.get(data_name(name)) or labelled(name)

    def as_term(constraint: Chain) -> Term:
        gap = Add((constraint.terms[0], Neg(constraint.terms[1])))
        if counted and mentions(gap, counted[0]):
            return Big("sum", counted[0], b.ONE, counted[1], gap)
        return Pow(b.call("norm", gap), b.term(2))

    def as_constraint(constraint: Chain, term: Term) -> Chain:
        gap = term.body if isinstance(term, Big) else children(children(term)[0])[0]
        left, (right,) = children(gap)[0], children(children(gap)[1])
        return replace(constraint, terms=tuple(_spread(side, gap, shaped) for side in (left, right)))

    if missing := [name.spelling for name in variables if data_name(name) not in map(data_name, names)]:
        raise InputError("arrays.no-variable", names=missing)
    scalar = Add((_up_to(formulas.terms[0], counted), *map(as_term, formulas.relations), b.ONE))
    notation, variables = Notation(scalar, whole), list(map(as_read, variables))
    kinds: dict[Sym, Kind] = dict.fromkeys(notation.vectors, "vector")
    kinds |= {as_read(name): kind for name, kind in stated.kinds.items()}
    sizes = {as_read(name): size for name, size in stated.sizes.items()}
    said = Stated(sizes, kinds, frozenset(map(as_read, stated.square)))
    shaped = shape_learning(notation.function, variables, said, has_matrices=True)
    objective, *terms, _ = children(shaped.term)
    if shaped.of(objective) != SCALAR:
        raise InputError("grad.shapes")
    constraints = tuple(map(as_constraint, formulas.relations, terms))
    return Program(objective, constraints, tuple(variables)), shaped


def _up_to(term: Term, counted: tuple[Sym, Term] | None) -> Term:
    term = term if isinstance(term, Sym) else rebuild(term, lambda part: _up_to(part, counted))
    if counted and isinstance(term, Big) and term.index == counted[0]:
        return replace(term, upper=counted[1])
    return term


def _spread(side: Term, gap: Term, shaped: Broadcast) -> Term:
    """A number that is compared with a vector, or added to one, is that multiple of a vector of ones."""
    rows, columns = shaped.of(gap)
    if isinstance(side, Add):
        return Add(tuple(_spread(part, gap, shaped) for part in side.terms))
    is_spread = side != b.ZERO and shaped.of(side) == SCALAR and rows != 1 == columns
    return b.mul(side, ones(size_as_term(rows))) if is_spread else side


def _with_facts(problem: str, arrays: ArrayProgram, facts: Sequence[Fact]) -> ArrayProgram:
    """A fact that would not be used is refused."""
    program = arrays.program
    units = (name for name in names_in(*terms_in(program)) if is_ones(name))
    sizes = dict(arrays.sizes) | {name: (name.sub[0], b.ONE) for name in units}
    qualities, bounds, nonzero = list[tuple[Term, Quality]](), list[Chain](), list[Sym]()
    totals: list[Chain] = []
    for fact in facts:
        subject = terms_of(fact)[0]
        letter = known.bounded_name(fact) if isinstance(fact, Relation) else subject
        name = labelled(letter) if isinstance(letter, Sym) else None
        is_data = name in sizes and name not in program.variables
        if isinstance(fact, Property) and known.is_about_a_name(fact, *_QUALITIES) and name and is_data:
            qualities.append((name, fact.quality))
        elif isinstance(fact, Relation) and name and is_data and sizes[name] == (b.ONE, b.ONE):
            bounds.append(fact.chain)
        elif name and is_data and fact == Relation(relation(subject, "!=", 0)):
            nonzero.append(name)
        elif (
            problem == "convex"
            and (labels := adds_up_to_one(fact)) in sizes
            and labels
            and labels not in program.variables
        ):
            totals.append(relation(b.mul(b.transpose(ones(sizes[labels][0])), labels), "=", 1))
        elif not (_is_of_shape(fact) or isinstance(fact, Value) and _is_put_in(fact, program)):
            raise known.unusable(fact, problem)
    return ArrayProgram(program, tuple(sizes.items()), tuple(qualities), tuple(bounds), tuple(nonzero), tuple(totals))


def _is_of_shape(fact: Fact) -> bool:
    is_size = isinstance(fact, Size) and isinstance(fact.subject, Sym)
    return is_size or known.says_scalar(fact) or known.is_about_a_name(fact, "vector", "matrix", "square")


def _is_put_in(fact: Value, program: Program) -> bool:
    return not isinstance(fact.term, t.Matrix) and labelled(fact.name) not in program.variables
