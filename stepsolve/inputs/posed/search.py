"""Goals, and the facts from which they are to be found."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, Literal

from stepsolve.exact.decide import is_real
from stepsolve.exact.scalars import scalar_of
from stepsolve.inputs.entries import entry_term
from stepsolve.inputs.facts import read_facts
from stepsolve.inputs.forms import form_matrix
from stepsolve.inputs.formulas import read_matrix_terms
from stepsolve.limits import within
from stepsolve.meaning.conventions import is_capital
from stepsolve.meaning.indexed import entries_among, place_in_matrix, without_indices
from stepsolve.meaning.letters import EULER, E, euler_notes, is_euler, put, with_identity
from stepsolve.meaning.setting import Setting, inverted, is_explicit, measured
from stepsolve.meaning.sizing import Sized, as_columns, sized
from stepsolve.messages.errors import InputError, Undecided, Undefined
from stepsolve.model import build as b
from stepsolve.model import facts as f
from stepsolve.model.claims import relation
from stepsolve.model.records import terms_in
from stepsolve.model.terms import Call, Frac, Matrix, Mul, Num, Sym, Term, children, names_in, walk
from stepsolve.questions.facts import Form, Search, Sought
from stepsolve.syntax.tokens import narrow

Aspect = Literal["value", "eigenvalues", "inertia"]

_ASPECTS: dict[Aspect, str] = {
    "eigenvalues": r"(?:eigenvalues|eig|特征值)\s*\((.+)\)|(?:the )?eigenvalues of (.+)|(.+?)\s*的(?:全部)?特征值",
    "inertia": r"inertia\s*\((.+)\)|(.+?)\s*的(?:正、?负)?惯性指数",
}
_OF_SHAPE_ONLY = ("real", "scalar", "constant", "vector", "matrix", "square")
_OWN_UNKNOWNS, _VARIABLES = "xXyYzZ", "xyzwuv"


def read_search(goals: Sequence[Any], given: Any, any_one: bool) -> Search:
    stated = list(read_facts(given, has_forms=True))
    wanted = [pair for goal in goals for pair in _read_goal(goal, stated)]
    if not wanted:
        raise InputError("find.no-goal")
    within("variables", len(wanted))
    letters = [term for _, term in wanted] + [term for fact in stated for term in f.terms_of(fact)]
    euler = {E: EULER} if is_euler(letters, [fact.name for fact in stated if isinstance(fact, f.Value)]) else {}
    stated = [_changed(fact, euler) for fact in stated] if euler else stated
    wanted = [(aspect, put(term, euler)) for aspect, term in wanted]
    forms = list(_forms(stated, wanted, {name.name for name in names_in(*letters)}))
    try:
        search = _search(as_columns(stated), wanted, forms, any_one)
    except InputError:
        if as_columns(stated) == stated:
            raise
        search = _search(stated, wanted, forms, any_one)
    return replace(search, notes=tuple(euler_notes(*(put(term, euler) for term in letters))))


def _changed(fact: f.Fact, values: dict[Sym, Any]) -> f.Fact:
    if isinstance(fact, f.Value) and fact.name not in values:
        return replace(fact, term=put(fact.term, values))
    return f.with_terms(fact, lambda term: put(term, values))


def _read_goal(source: Any, facts: Sequence[f.Fact]) -> list[tuple[Aspect, Term]]:
    if not isinstance(source, str):
        return [("value", entry_term(source))]
    text = narrow(source).strip().strip("$")
    aspect: Aspect = "value"
    for own, pattern in _ASPECTS.items():
        if said := re.fullmatch(pattern, text):
            text, aspect = next(filter(None, said.groups())), own
    defined = [fact.name for fact in facts if isinstance(fact, f.Value)]
    return [(aspect, term) for term in with_identity(read_matrix_terms(text), defined)[0]]


def _forms(facts: Sequence[f.Fact], wanted: Sequence[tuple[Aspect, Term]], taken: set[str]) -> Iterator[Form]:
    """A small letter for a formula is a quadratic form if it has a rank, an inertia or the like."""
    terms = [term for _, term in wanted] + [term for fact in facts for term in f.terms_of(fact)]
    subjects = {call.args[0] for call in measured(terms, "rank")} | {own for aspect, own in wanted if aspect != "value"}
    for fact in facts:
        if isinstance(fact, f.Pair | f.Inertia | f.Spectrum | f.Eigenvalue | f.Property):
            subjects |= set(f.terms_of(fact)[: 1 + isinstance(fact, f.Pair)])
    for fact in facts:
        if isinstance(fact, f.Value) and fact.name in subjects and fact.name.name in "fghq":
            if any(map(is_capital, names_in(fact.term))):
                raise InputError("find.form-by-matrix", fact=fact.source)
            if not isinstance(fact.term, Matrix):
                matrix = b.first_free("ABCD", taken)
                taken.add(matrix.name)
                yield Form(fact.name, fact.term, fact.variables or _variables_of(fact), matrix)


def _variables_of(form: f.Value) -> tuple[Sym, ...]:
    """x₁, …, xₙ up to the last that is written; or else x, y, z."""
    names = [name for name in names_in(form.term) if name.name in _VARIABLES]
    numbered = [name for name in names if len(name.sub) == 1 and isinstance(name.sub[0], Num)]
    if len({name.name for name in numbered}) > 1 or not names:
        raise InputError("find.form-variables", fact=form.source)
    if not numbered:
        return tuple(names)
    last = max(int(index.value) for name in numbered for index in name.sub if isinstance(index, Num))
    within("variables", last)
    every = [replace(numbered[0], sub=(b.term(k + 1),)) for k in range(last)]
    return tuple(names_in(*numbered, *every))


def _search(stated: list[f.Fact], wanted: list[tuple[Aspect, Term]], forms: list[Form], any_one: bool) -> Search:
    matrices = {form.name: form.matrix for form in forms}
    facts = [_changed(fact, matrices) for fact in stated if not (isinstance(fact, f.Value) and fact.name in matrices)]
    subjects = [put(term, matrices) for _, term in wanted]
    of_forms = [f.Value(form.matrix, form_matrix(form.term, form.variables).term) for form in forms]
    facts = [own for fact in map(without_indices, facts) for own in _with_unknown(fact, facts, subjects)]
    _require_known(subjects, [*facts, *of_forms])
    squares = [subject for subject, (aspect, _) in zip(subjects, wanted, strict=True) if aspect != "value"]
    shapes = sized([*facts, *of_forms], subjects, squares)
    facts = [f.with_terms(fact, shapes.settled) for fact in facts if not _is_of_shape(fact)]
    subjects = list(map(shapes.settled, subjects))
    terms = [*subjects, *(term for fact in facts for term in f.terms_of(fact))]
    setting = Setting(shapes.sizes, entries_among(terms, shapes.sizes))
    facts = list(map(_without_length, facts))
    for fact in facts:
        _require_usable(fact, setting)
    sought = (
        Sought(term if forms else subject, subject, aspect, setting.shape(subject))
        for (aspect, term), subject in zip(wanted, subjects, strict=True)
    )
    facts = list(dict.fromkeys([*facts, *_implied(terms, setting)]))
    shown = (*stated, *_unstated_orders(shapes, stated))
    return Search(tuple(sought), shown, tuple(facts), shapes.sizes, setting.entries, tuple(forms), any_one)


def _with_unknown(fact: f.Fact, facts: Sequence[f.Fact], goals: Sequence[Term]) -> list[f.Fact]:
    """An equation's unknown is its own. If it is also a goal, and in no other fact, its solutions are wanted."""
    if not isinstance(fact, f.Solutions):
        return [fact]
    left = fact.equation.terms[0]
    defined = {own.name for own in facts if isinstance(own, f.Value)}
    free = [name for name in names_in(*fact.equation.terms) if name not in defined]
    usual = [name for name in names_in(*fact.equation.terms) if name.name in _OWN_UNKNOWNS]
    last = [left.factors[-1]] if isinstance(left, Mul) and left.factors[-1] in free else []
    unknown = next((own[0] for own in (usual, last, free) if len(own) == 1), None)
    if not isinstance(unknown, Sym):
        raise InputError("find.which-unknown", fact=fact.source)
    elsewhere = names_in(*(term for own in facts if not isinstance(own, f.Solutions) for term in f.terms_of(own)))
    is_wanted = unknown in names_in(*goals) and unknown not in elsewhere and fact.count != "none"
    return [replace(fact, unknown=unknown), *[replace(f.related(fact.equation), source=fact.source)] * is_wanted]


def _require_known(goals: Sequence[Term], facts: Sequence[f.Fact]) -> None:
    """A goal that is a name is in some fact, unless it is an entry or a cofactor."""
    known = names_in(*terms_in(facts))
    for goal in goals:
        if isinstance(goal, Sym) and goal not in known and not place_in_matrix(goal, known):
            raise InputError("find.unknown-goal", name=goal.spelling)


def _is_of_shape(fact: f.Fact) -> bool:
    return isinstance(fact, f.Size) or isinstance(fact, f.Property) and fact.holds and fact.quality in _OF_SHAPE_ONLY


def _without_length(fact: f.Fact) -> f.Fact:
    """‖α‖ = 2 is αᵀα = 4."""
    match f.terms_of(fact):
        case Call("sqrt", (square,)), Num(length) if isinstance(fact, f.Relation) and length >= 0:
            return replace(fact, chain=replace(fact.chain, terms=(square, Num(length**2))))
    return fact


def _require_usable(fact: f.Fact, setting: Setting) -> None:
    is_ordered = isinstance(fact, f.Relation) and fact.chain.links[0].sign not in ("=", "!=")
    is_denied_shape = isinstance(fact, f.Property) and fact.quality in _OF_SHAPE_ONLY
    if is_ordered and not setting.is_scalar(fact) or is_denied_shape:
        raise InputError("find.unusable", fact=fact.source)
    parts = [part for term in f.terms_of(fact) for part in walk(term)]
    entries = [entry for part in filter(is_explicit, parts) for entry in children(part)]
    entries += f.terms_of(fact)[1:] if isinstance(fact, f.Spectrum | f.Eigenvalue) else ()
    if {Sym("i"), Sym("I")} & set(names_in(*entries)) or not all(_is_real(own, fact) for own in entries):
        raise InputError("find.complex", fact=fact.source)


def _is_real(entry: Term, fact: f.Fact) -> bool:
    try:
        return bool(names_in(entry)) or is_real(scalar_of(entry))
    except Undefined as error:
        raise InputError("find.no-value", fact=fact.source, why=error.message) from None
    except Undecided:
        return True


def _implied(terms: Sequence[Term], setting: Setting) -> Iterator[f.Fact]:
    """What is written exists."""
    divisors = [part.bottom for term in terms for part in walk(term) if isinstance(part, Frac)]
    for base in (*inverted(terms), *divisors):
        if setting.shape(base):
            yield f.Property(base, "invertible")
        elif names_in(base):
            yield f.Relation(relation(base, "!=", 0))
    for root in measured(terms, "sqrt"):
        if names_in(root) and not setting.arrays_in(root):
            yield f.Relation(relation(root.args[0], ">=", 0))


def _unstated_orders(shapes: Sized, stated: Sequence[f.Fact]) -> Iterator[f.Fact]:
    """An order that we gave a letter is stated, since the answer may have it."""
    said = set(names_in(*(size for fact in stated if isinstance(fact, f.Size) for size in (fact.rows, fact.columns))))
    for name, (rows, columns) in shapes.sizes.items():
        if rows == columns and isinstance(rows, Sym) and rows not in said:
            said.add(rows)
            yield f.Size(name, rows, columns)
