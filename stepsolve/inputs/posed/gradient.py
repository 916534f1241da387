"""A function to differentiate, its variables, and perhaps a point."""

import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from stepsolve.exact.decide import is_real
from stepsolve.inputs.facts import read_facts
from stepsolve.inputs.formulas import Formulas, declared_variables, read_unknowns
from stepsolve.inputs.matrices import Given, read_matrix, read_vector
from stepsolve.inputs.posed import learning
from stepsolve.inputs.posed.array_gradient import ArrayGradient, read_arrays, read_function, wants_arrays
from stepsolve.inputs.posed.values import Named, as_term, joined, read_definitions, with_one_e
from stepsolve.limits import within
from stepsolve.meaning import facts as known
from stepsolve.meaning.agreement import open_facts
from stepsolve.meaning.arrays import SCALAR, Shaped, Stated, shape_function
from stepsolve.meaning.conventions import written_as_arrays
from stepsolve.meaning.letters import euler_notes, letters_of, put, with_identity
from stepsolve.meaning.shapes import Kind
from stepsolve.messages.errors import InputError, LimitError
from stepsolve.model import build as b
from stepsolve.model.claims import Chain, relation
from stepsolve.model.facts import Fact, Relation, Size, Value, terms_of
from stepsolve.model.operators import operator_of
from stepsolve.model.steps import Message, say
from stepsolve.model.terms import (
    Add,
    Call,
    Const,
    Frac,
    Group,
    Matrix,
    Mul,
    Neg,
    Num,
    Pow,
    Sym,
    Term,
    children,
    names_in,
    walk,
)
from stepsolve.syntax.tokens import narrow

_BEYOND_PLAIN_READINGS = (
    "facts.contradicted",
    "grad.shapes",
    "grad.point-not-scalar",
    "shape.misfit",
    "shape.not-scalar",
    "shape.matrix-product",
    "shape.abutting",
)
_NEXT_NAME = re.compile(r"[,;\s]+(?=\\?[^\W\d][\w{}]*\s*=)")


@dataclass(frozen=True, slots=True)
class Gradient:
    """By scalars. ``bounds`` are those on the letters that the point gives no value."""

    function: Term
    variables: tuple[Sym, ...]
    point: Mapping[Sym, Term]
    bounds: tuple[Chain, ...] = ()
    notes: tuple[Message, ...] = ()

    @property
    def readings(self) -> tuple[Message, ...]:
        has_bars = any(isinstance(part, Call) and part.name == "abs" for part in walk(self.function))
        return (*self.notes, *[say("grad.bars")] * has_bars, *_constants(names_in(self.function), self.variables))


@dataclass(frozen=True, slots=True)
class MatrixGradient:
    """Of a function of vectors and matrices. A ``point`` gives every letter a value of its shape."""

    shaped: Shaped
    variables: tuple[Sym, ...]
    point: Named
    symmetric: tuple[Sym, ...] = ()
    bounds: tuple[Chain, ...] = ()
    notes: tuple[Message, ...] = ()

    @property
    def sizes(self) -> dict[Sym, tuple[Term, ...]]:
        """The length of each vector, and the rows and columns of each matrix."""
        names = dict.fromkeys((*self.variables, *letters_of(self.shaped.term)))
        arrays = {name: self.shaped.sizes[name.key] for name in names if self.shaped.of(name) != SCALAR}
        return {name: size[:1] if size[1] == b.ONE else size for name, size in arrays.items()}

    @property
    def readings(self) -> tuple[Message, ...]:
        letters, notes = letters_of(self.shaped.term), list(self.notes)
        if scalars := [letter for letter in letters if letter not in self.sizes]:
            notes.append(say("grad.scalars", names=scalars))
        notes += _constants(letters, self.variables)
        norms = (part for part in walk(self.shaped.term) if isinstance(part, Call) and part.name == "norm")
        return (*notes, *[say("grad.one-norm")] * any(norm.args[1:] == (b.ONE,) for norm in norms))


def _constants(letters: Sequence[Sym], variables: Sequence[Sym]) -> list[Message]:
    constants = [letter for letter in letters if letter not in variables]
    return [say("grad.constants", names=constants)] if constants else []


def read_gradient(source: Any, wrt: Sequence[Any], at: Any, given: Any) -> Gradient | MatrixGradient | ArrayGradient:
    variables = [name for word in wrt for name in read_unknowns(word if isinstance(word, str) else [word], [])]
    if len(set(variables)) < len(variables):
        raise InputError("input.bad-variables", names=", ".join(name.spelling for name in variables))
    variables, point = variables or declared_variables(source), _named_point(at)
    facts = read_facts(given, point)
    values, constants = known.values_of(facts), known.constants_of(facts, variables)
    declared = {*variables, *point, *known.declared_by(facts)}
    formulas = read_function(source, declared)
    known.require_relevant(
        facts, {*variables, *names_in(*formulas.terms), *map(learning.data_name, names_in(*formulas.terms))}
    )
    _require_usable_values(facts, variables, has_point=bool(at))
    function = put(formulas.terms[0], known.formulas_among(values))
    (function,), point = with_one_e([function], point, declared)
    has_matrices = _has_matrices(function, facts)
    if not variables:
        variables = [name for name in letters_of(function) if name not in values and name not in constants]
        is_special = has_matrices or learning.has_learning_notation(function)
        if not variables or len(variables) > 1 and is_special:
            raise InputError("grad.which-variable")
    if at:
        point = point or _listed_point(at, variables, has_matrices)
        if set(names_in(*(value.term for value in point.values()))) & {*variables, *point}:
            raise InputError("grad.point-has-variables")
        point = joined(point, values)
        (function,), point = with_one_e([function], point, {*declared, *variables})
        if missing := [name.spelling for name in variables if name not in point]:
            raise InputError("grad.point-missing", names=missing)
    notes = (*formulas.notes, *euler_notes(function))
    formulas = replace(formulas, function=function, notes=notes)
    if wants_arrays(function, has_matrices):
        return read_arrays(formulas, variables, point, facts, has_matrices)
    try:
        plain = (_of_matrices if has_matrices else _of_scalars)(formulas, variables, point, facts)
    except InputError as error:
        if error.message.key not in _BEYOND_PLAIN_READINGS:
            raise
        try:
            return read_arrays(formulas, variables, point, facts, has_matrices=True)
        except InputError as second:
            raise (error if second.message.key in ("grad.shapes", "grad.square") else second) from None
    if isinstance(plain, MatrixGradient) and plain.symmetric:  # the chain rule uses symmetry from its first line
        with suppress(InputError):
            return read_arrays(formulas, variables, point, facts, has_matrices)
    return plain


def _require_usable_values(facts: Sequence[Fact], variables: Sequence[Sym], has_point: bool) -> None:
    """A variable's value belongs to the point, and a matrix of numbers is put in only there."""
    for fact in facts:
        match fact:
            case Value(name, _) if name in variables:
                raise known.unusable(fact, "grad")
            case Value(_, Matrix(inline=inline)) if inline or not has_point:
                raise known.unusable(fact, "grad")


def _has_matrices(function: Term, facts: Sequence[Fact]) -> bool:
    has_operators = any(isinstance(part, Call) and operator_of(part).needs_matrices for part in walk(function))
    has_stated = set(known.stated_shapes(facts).kinds.values()) - {"scalar"}
    return bool(has_operators or has_stated or written_as_arrays([function], known.scalars_of(facts)))


def _named_point(at: Any) -> dict[Sym, Given]:
    if isinstance(at, Mapping):
        return read_definitions(at)
    if all(isinstance(word, str) and "=" in narrow(word) for word in at):
        return read_definitions([part for word in at for part in _NEXT_NAME.split(narrow(word))])
    return {}


def _listed_point(at: Any, variables: Sequence[Sym], matrices: bool) -> dict[Sym, Given]:
    """From values in the order of the variables."""
    source = at[0] if len(at) == 1 else at
    if matrices and len(variables) == 1:
        return {variables[0]: read_matrix(source)}
    values = read_vector(source)
    if len(values.rows) != len(variables):
        raise InputError("grad.point-length", length=len(values.rows), names=[name.spelling for name in variables])
    rows = zip(variables, values.term.rows, values.rows, strict=True)
    return {name: Given(Matrix((term,)), [value]) for name, term, value in rows}


def _open_facts(facts: Sequence[Fact], point: Named) -> list[Fact]:
    return open_facts(facts, known.values_of(facts) | {name: as_term(value) for name, value in point.items()})


def _of_scalars(formulas: Formulas, variables: Sequence[Sym], point: Named, facts: Sequence[Fact]) -> Gradient:
    within("variables", len(variables))
    for name, value in point.items():
        if value.shape != SCALAR or not is_real(value.rows[0][0]):
            raise InputError("grad.point-not-scalar", name=name.spelling)
    (function,) = formulas.in_scalars(variables, {*known.scalars_of(facts), *point}).terms
    _require_fixed_subscripts(names_in(function), {*variables, *point})
    values = {name: as_term(value) for name, value in point.items()}
    unsettled = _open_facts(facts, point)
    for fact in unsettled:
        if not (known.bounded_name(fact) or known.says_scalar(fact)):
            raise known.unusable(fact, "grad")
    bounds = tuple(known.bounds_among(unsettled))
    return Gradient(function, tuple(variables), values, bounds, (*known.restated(facts, bounds), *formulas.notes))


def _of_matrices(
    formulas: Formulas, variables: Sequence[Sym], point: Named, facts: Sequence[Fact]
) -> Gradient | MatrixGradient:
    (function,), units = with_identity(formulas.terms, {*variables, *point, *known.declared_by(facts)})
    shaped = _shaped(function, variables, point, facts)
    arrays = [name for name in dict.fromkeys([*variables, *letters_of(shaped.term)]) if shaped.of(name) != SCALAR]
    if not arrays and not units:
        return _of_scalars(replace(formulas, function=shaped.term), variables, point, facts)
    _require_rules(shaped.term, shaped)
    _require_fixed_subscripts([name for name in letters_of(shaped.term) if name not in arrays], point)
    point = _oriented(point, shaped) if point else point
    nonzero = [Relation(relation(name, "!=", 0)) for name in arrays]
    unsettled = [fact for fact in _open_facts(facts, point) if fact not in nonzero]
    for fact in unsettled:
        if not _is_used(fact, shaped.term) or known.bounded_name(fact) in arrays:
            raise known.unusable(fact, "grad")
    _require_sizes(point, shaped)
    labels: dict[Sym, Sym] = {name: learning.labelled(name) for name in arrays}
    symmetric = [terms_of(fact)[0] for fact in facts if known.is_about_a_name(fact, "symmetric", "positive-definite")]
    bounds = tuple(known.bounds_among(unsettled))
    notes = [say("grad.identity", letters=units)] if units else []
    notes += [say("grad.independent-entries", name=name) for name in variables if name in symmetric]
    return MatrixGradient(
        replace(shaped, term=put(shaped.term, labels)),
        tuple(labels.get(name, name) for name in variables),
        {labels.get(name, name): value for name, value in point.items()},
        tuple(labels[name] for name in arrays if name in symmetric and name not in variables),
        bounds,
        (*known.restated(facts, bounds), *formulas.notes, *notes),
    )


def _is_used(fact: Fact, function: Term) -> bool:
    """Sizes, kinds and symmetry shape the result. That a matrix is invertible lets its inverse or ln det be written."""
    if known.is_about_a_name(fact, "invertible"):
        inverted = (children(part)[0] for part in walk(function) if _inverts(part))
        return terms_of(fact)[0] in inverted
    is_size = isinstance(fact, Size) and isinstance(fact.subject, Sym)
    is_kind = known.is_about_a_name(fact, "vector", "matrix", "square", "symmetric", "positive-definite")
    return is_size or is_kind or known.says_scalar(fact) or bool(known.bounded_name(fact))


def _inverts(term: Term) -> bool:
    return isinstance(term, Pow) and term.exponent == b.MINUS_ONE or isinstance(term, Call) and term.name == "det"


def _require_fixed_subscripts(scalars: Sequence[Sym], varied: Collection[Sym]) -> None:
    """In x_t, with t a variable, x may be a function of t."""
    for name in scalars:
        if index := next((index for index in names_in(*name.sub) if index in varied), None):
            raise InputError("grad.subscript", name=name.key, index=index.key)


def _shaped(function: Term, variables: Sequence[Sym], point: Named, facts: Sequence[Fact]) -> Shaped:
    """If the function has a reading only without one of the facts, that fact is named."""
    of_values: dict[Sym, Kind] = {
        name: "scalar" if value.shape == SCALAR else "vector" if 1 in value.shape else "matrix"
        for name, value in point.items()
    }

    def shaped(kept: Sequence[Fact]) -> Shaped:
        stated = known.stated_shapes(kept)
        return shape_function(function, variables, Stated(stated.sizes, {**of_values, **stated.kinds}, stated.square))

    try:
        return shaped(facts)
    except InputError as error:
        if error.message.key not in ("shape.misfit", "shape.not-scalar"):
            raise
        for fact in reversed(facts):
            try:
                shaped([other for other in facts if other != fact])
            except LimitError:
                raise
            except InputError:
                continue
            raise known.contradicted(fact) from None
        raise


def _require_rules(term: Term, shaped: Shaped) -> None:
    """Refuse an operation on vectors or matrices for which the method has no rule."""
    match term:
        case Sym() | Num() | Const():
            return
        case Call("norm", (body, *order)):
            orders = [[], [b.term(2)], [b.ONE]] if 1 in shaped.of(body) else [[Sym("F")]]
            if order not in orders:
                raise InputError("grad.shapes")
            _require_rules(body, shaped)
            return
        case Add() | Neg() | Group() | Mul() | Frac() | Call("transpose" | "tr" | "det" | "sign"):
            pass
        case Pow(_, Num(exponent)) if exponent in (-1, 2, 3, 4):
            pass
        case Pow() | Call() if all(shaped.of(part) == SCALAR for part in (term, *children(term))):
            if isinstance(term, Call) and operator_of(term).needs_matrices:
                raise InputError("grad.shapes")
        case _:
            raise InputError("grad.shapes")
    for part in children(term):
        _require_rules(part, shaped)


def _oriented(point: Named, shaped: Shaped) -> Named:
    """A vector is a column, unless it is said to be a row."""
    if missing := [name.spelling for name in letters_of(shaped.term) if name not in point]:
        raise InputError("grad.point-missing", names=missing)
    if any(value.has_symbols for value in point.values()):
        raise InputError("grad.point-has-variables")

    def is_turned(name: Sym, value: Given) -> bool:
        return name.key in shaped.sizes and 1 in value.shape and (value.shape[0] == 1) != (shaped.of(name)[0] == 1)

    return {name: value.transposed if is_turned(name, value) else value for name, value in point.items()}


def _require_sizes(point: Named, shaped: Shaped) -> None:
    numbers: dict[Term, int] = {}
    for name, value in point.items():
        for size, number in zip(shaped.sizes.get(name.key, ()), value.shape, strict=False):
            if number != (size.value if isinstance(size, Num) else numbers.setdefault(size, number)):
                raise InputError("grad.point-shapes")
