"""An expression or an equation in named matrices."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, product
from typing import Any

from stepsolve.exact.decide import is_real
from stepsolve.exact.generators import symbol
from stepsolve.exact.scalars import scalar_of
from stepsolve.inputs.entries import read_letters
from stepsolve.inputs.facts import read_facts
from stepsolve.inputs.formulas import read_matrix_formula
from stepsolve.inputs.matrices import Given, without_symbols
from stepsolve.inputs.posed.values import Named, as_term, joined, read_definitions, with_one_e
from stepsolve.limits import within
from stepsolve.meaning import facts as known
from stepsolve.meaning.agreement import open_facts
from stepsolve.meaning.conventions import is_capital
from stepsolve.meaning.entrywise import refuse_two_meanings
from stepsolve.meaning.letters import euler_notes, letters_of, put, with_identity
from stepsolve.meaning.shapes import Fit, Known, Misfit
from stepsolve.messages.errors import InputError
from stepsolve.model import build as b
from stepsolve.model.claims import Chain, relation
from stepsolve.model.facts import Fact, Relation, Size, Value
from stepsolve.model.operators import operator_of, written_out
from stepsolve.model.steps import Message, say
from stepsolve.model.terms import Add, Call, Frac, Group, Matrix, Mul, Neg, Num, Sym, Term, names_in, rebuild, walk

_USUALLY_VECTORS = frozenset("buvwxyzαβξη")
_NUMPY = re.compile(r"\b(?:np|numpy)\.")


@dataclass(frozen=True, slots=True)
class Calculation:
    """Each vector in ``named`` is the way round that fits. ``bounds`` are on letters with no value."""

    expression: Term
    named: Named
    notes: tuple[Message, ...] = ()
    bounds: tuple[Chain, ...] = ()

    @property
    def positive(self) -> set[Sym]:
        names = names_in(*(side for bound in self.bounds for side in bound.terms))
        return {name for name in names if {relation(name, ">", 0), relation(0, "<", name)} & set(self.bounds)}


@dataclass(frozen=True, slots=True)
class MatrixEquation:
    """It is linear in the unknown."""

    sides: tuple[Term, ...]
    unknown: Sym
    shape: tuple[int, int]
    named: Named
    notes: tuple[Message, ...] = ()


def read_calculation(source: Any, let: Any, given: Any) -> Calculation | MatrixEquation:
    named = read_definitions(let)
    facts = read_facts(given, named)
    values = known.values_of(facts)
    declared = {*named, *known.declared_by(facts)}
    sides, notes = read_matrix_formula(_NUMPY.sub("", str(source)), declared)
    known.require_relevant(
        facts, {*named, *names_in(*sides, *(value.term for value in named.values()))} | _stems(sides)
    )
    named = joined(named, _without_blocks(facts, values))
    sides = [put(side, known.formulas_among(values)) for side in sides]
    sides, named = with_one_e(sides, named, declared)
    sides, readings = with_readings(sides, named, declared)
    _require_one_reading([*readings, *(note for value in named.values() for note in value.notes)])
    posed = (_equation if sides[1:] else _calculation)(sides, named, facts)
    if isinstance(posed, Calculation):
        columns = {name for name, value in named.items() if value.shape[0] > 1 == value.shape[1]}
        refuse_two_meanings(posed.expression, _shapes(posed.named), columns, is_numpy=bool(_NUMPY.search(str(source))))
    for fact in open_facts(facts, values | {name: as_term(value) for name, value in posed.named.items()}):
        if isinstance(posed, MatrixEquation):
            is_used = fact == Size(posed.unknown, *map(b.term, posed.shape))
        else:
            is_used = known.says_scalar(fact) or isinstance(fact, Relation) and fact.chain in posed.bounds
        if not is_used:
            raise known.unusable(fact, "calc")
    unnamed = [fact for fact in facts if not (isinstance(fact, Value) and fact.name in named)]
    restated = known.restated(unnamed, posed.bounds if isinstance(posed, Calculation) else ())
    return replace(posed, notes=(*restated, *notes, *readings, *euler_notes(*sides), *posed.notes))


def _stems(sides: Sequence[Term]) -> set[Sym]:
    """A′ speaks of A."""
    return {replace(name, accent="") for name in names_in(*sides) if name.accent == "prime"}


def _without_blocks(facts: Sequence[Fact], values: dict[Sym, Term]) -> dict[Sym, Term]:
    """A = (α₁, α₂) with the entries of those columns."""
    result = dict(values)
    for fact in facts:
        if isinstance(fact, Value) and isinstance(row := values[fact.name], Matrix) and row.inline:
            blocks = [values.get(part) if isinstance(part, Sym) else None for part in row.rows[0]]
            vectors = [block for block in blocks if isinstance(block, Matrix) and not block.inline]
            columns = [sum(vector.rows, ()) for vector in vectors if 1 in (len(vector.rows), len(vector.rows[0]))]
            if len(columns) < len(blocks) or len(set(map(len, columns))) > 1:
                raise known.unusable(fact, "calc")
            result[fact.name] = b.matrix(zip(*columns, strict=True))
    return result


def with_readings(terms: list[Term], named: Named, declared: Collection[Sym] = ()) -> tuple[list[Term], list[Message]]:
    """I and E are the identity unless they are defined, A′ is a transpose, and nested lists are a matrix."""

    def read(term: Term) -> Term:
        match term:
            case Sym(name, sub, "prime") if Sym(name, sub) in named:
                return b.transpose(Sym(name, sub))
            case Sym(name, sub, "star" | "bar") if Sym(name, sub) in named and term not in named:
                raise InputError("calc.conjugate", name=Sym(name, sub).key)
            case Matrix((rows,), inline=True) if all(isinstance(row, Matrix) and row.inline for row in rows):
                return read(b.matrix(row.rows[0] for row in rows if isinstance(row, Matrix)))
        return rebuild(term, read)

    terms, units = with_identity(list(map(read, terms)), {*named, *declared})
    terms, notes = read_letters(terms, keep=frozenset(name.key for name in (*named, *declared)))
    return terms, [*([say("calc.reads-identity", letters=units)] if units else []), *notes]


def _require_one_reading(notes: Sequence[Message]) -> None:
    """i is not the imaginary unit in one input and a parameter in another."""

    def letters(key: str) -> set[str]:
        return {letter for note in notes if note.key == key for letter in note.args["letters"]}

    if both := letters("input.reads-imaginary") & letters("input.reads-parameter"):
        raise InputError("read.two-meanings-of-i", name=min(both))


def _fit(named: Named, broadcast: bool, **others: tuple[int, int]) -> Fit:
    shapes = {name.key: value.shape for name, value in named.items()} | others
    sizes = {key: (b.term(rows), b.term(columns)) for key, (rows, columns) in shapes.items()}
    return Fit(Known(sizes, broadcast=broadcast))


def _shapes(named: Named) -> Callable[[Term], tuple[int, int] | None]:
    """The rows and columns of a term; None if it is a scalar, or does not fit."""

    def shape(term: Term) -> tuple[int, int] | None:
        fit = _fit(named, broadcast=True)
        rows, columns = _fits(fit, [term]) and fit(term) or (None, None)
        return (rows, columns) if isinstance(rows, int) and isinstance(columns, int) else None

    return shape


def _fits(fit: Fit, terms: Sequence[Term]) -> bool:
    try:
        fit.alike(terms)
    except Misfit:
        return False
    return True


def _oriented(named: Named, facts: Sequence[Fact], fits: Callable[[Named], bool]) -> Named:
    """A vector with a small letter is a column. If only the other way round fits, that is taken.

    If nothing fits, or several ways do, the working names the operation that fails as things stand.
    """
    sizes = known.stated_shapes(facts).sizes
    usual = dict(named)
    vectors = [name for name, value in named.items() if min(value.shape) == 1 < max(value.shape)]
    for name in vectors:
        is_row = sizes[name][0] == b.ONE if name in sizes else named[name].shape[0] == 1 and not name.name.islower()
        usual[name] = named[name] if is_row == (named[name].shape[0] == 1) else named[name].transposed
    for count in range(3):
        turnings = combinations([name for name in vectors if name not in sizes], count)
        trials = (usual | {name: usual[name].transposed for name in turned} for turned in turnings)
        if fitting := list(filter(fits, trials)):
            return fitting[0] if len(fitting) == 1 else named if named in fitting else usual
    return usual


def _calculation(sides: Sequence[Term], named: Named, facts: Sequence[Fact]) -> Calculation:
    (expression,), scalars = sides, known.scalars_of(facts)
    free = [name for name in letters_of(expression) if name not in named and name not in scalars]
    if missing := [name.key for name in free if _lacks_value(name, expression, named)]:
        raise InputError("calc.undefined", names=missing)
    named = _oriented(named, facts, lambda trial: _fits(_fit(trial, broadcast=True), sides))
    notes: list[Message] = []
    bounds = [bound for bound in known.bounds_among(facts) if not _is_settled(bound, named, facts)]
    posed = Calculation(_by_shapes(expression, named, notes), named, tuple(notes), tuple(bounds))
    return replace(posed, named={name: _with_positive(value, posed.positive) for name, value in named.items()})


def _is_settled(bound: Chain, named: Named, facts: Sequence[Fact]) -> bool:
    return any(name in named or name in known.values_of(facts) for name in names_in(*bound.terms))


def _with_positive(value: Given, positive: Collection[Sym]) -> Given:
    """The entries worked out again, now that some of their letters are known to be positive."""
    if not positive:
        return value
    rows = [
        [scalar_of(entry, lambda name: symbol(name, name in positive).value()) for entry in row]
        for row in value.term.rows
    ]
    return replace(value, rows=rows)


def _lacks_value(name: Sym, expression: Term, named: Named) -> bool:
    """Whether a letter with no value is written as a matrix, a vector or an entry. The λ of det(λI − A) is not."""

    def has_matrix(term: Term) -> bool:
        return any(part in named or part == b.IDENTITY or isinstance(part, Matrix) for part in walk(term))

    calls = (part for part in walk(expression) if isinstance(part, Call) and operator_of(part).needs_matrices)
    is_operand = any(name in names_in(call.args[0]) and not has_matrix(call.args[0]) for call in calls)
    has_parent = bool(name.sub) and any(Sym(letter) in named for letter in (name.name, name.name.upper()))
    is_entry = has_parent and name not in names_in(*(value.term for value in named.values()))
    is_written_so = name.name.isupper() or name.bold or name in _after_matrices(expression, named)
    return is_written_so or is_operand or is_entry


def _after_matrices(expression: Term, named: Named) -> Iterator[Sym]:
    """The x of Ax."""
    matrices = {name for name, value in named.items() if value.shape != (1, 1)}
    for part in walk(expression):
        match part:
            case Mul((*_, before, Sym() as last)) if last.name in _USUALLY_VECTORS and matrices & set(names_in(before)):
                yield last


def _by_shapes(term: Term, named: Named, notes: list[Message]) -> Term:
    """The term without the operators whose meaning depends on a shape, and which the working does not have."""
    term = rebuild(term, lambda part: _by_shapes(part, named, notes))
    if isinstance(term, Call) and term.name == "softmax":
        if not _fits(_fit(named, broadcast=True), [term]):
            raise InputError("calc.of-matrix", name=term.name)
        notes.append(say("read.as-softmax"))
        return written_out(term)
    if isinstance(term, Call) and term.name == "adj" and _is_scalar(term.args[0], named):
        names = names_in(term)
        if not (
            any(map(is_capital, names)) and all(is_real(named[name].rows[0][0]) for name in names if name in named)
        ):
            raise InputError("calc.conjugate", name="z")
        notes.append(say("read.as-adjugate-of-one", star=term))
        return b.ONE
    return term


def _is_scalar(term: Term, named: Named) -> bool:
    fit = _fit(named, broadcast=True)
    return _fits(fit, [term]) and not fit(term)


def _equation(sides: Sequence[Term], named: Named, facts: Sequence[Fact]) -> MatrixEquation:
    sides = [b.ZERO if side == Sym("O") and side not in named else side for side in sides]
    free = [name for name in names_in(*sides) if name not in named]
    if len(free) != 1:
        raise InputError("equation.unknowns", count=len(free))
    (unknown,) = free
    if any(_is_curved(part, unknown) for side in sides for part in walk(side)):
        raise InputError("equation.not-linear", unknown=unknown.key)
    for value in named.values():
        without_symbols(value, "calc")
    stated = known.stated_shapes(facts).sizes.get(unknown, ())
    numbers = [int(size.value) for size in stated if isinstance(size, Num)]

    def shape(trial: Named) -> tuple[int, int] | None:
        """Of those that fit, a capital takes the widest and a small letter the narrowest."""
        sizes = sorted(
            {1, *(size for value in trial.values() for size in value.shape), *_written_sizes(sides)}, reverse=True
        )
        widths = sizes[::-1] if unknown.name.islower() else sizes
        shapes = [(numbers[0], numbers[1])] if len(numbers) == 2 else [pair[::-1] for pair in product(widths, sizes)]
        return next((each for each in shapes if _fits(_fit(trial, False, **{unknown.key: each}), sides)), None)

    named = _oriented(named, facts, lambda trial: shape(trial) is not None)
    if not (fitting := shape(named)):
        if len(numbers) == 2:
            raise known.contradicted(next(fact for fact in facts if isinstance(fact, Size) and fact.subject == unknown))
        raise InputError("equation.no-shape", unknown=unknown.key)
    within("elimination", max(fitting))
    notes: list[Message] = []
    sides = [_by_shapes(side, named, notes) for side in sides]
    return MatrixEquation(tuple(sides), unknown, fitting, named, tuple(notes))


def _written_sizes(sides: Sequence[Term]) -> set[int]:
    matrices = (part for side in sides for part in walk(side) if isinstance(part, Matrix))
    return {size for matrix in matrices for size in (len(matrix.rows), len(matrix.rows[0]))}


def _is_curved(term: Term, unknown: Sym) -> bool:
    """Whether this operation is not linear in the unknown."""
    match term:
        case Frac(_, bottom):
            return unknown in names_in(bottom)
        case Mul(parts) | Call("hadamard", parts):
            return sum(unknown in names_in(part) for part in parts) > 1
        case Sym() | Add() | Neg() | Group() | Call("transpose" | "tr"):
            return False
    return unknown in names_in(term)
