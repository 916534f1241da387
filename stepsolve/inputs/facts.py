"""The one reader of facts, for ``--given`` and for ``stepsolve-assume`` in notes."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any, cast, get_args

from stepsolve.inputs.entries import entry_term
from stepsolve.inputs.formulas import read_formulas, read_matrix_relations, read_matrix_terms, read_unknowns
from stepsolve.inputs.matrices import cells_of
from stepsolve.inputs.typed import refuse_dressed_cells
from stepsolve.meaning.conventions import is_capital, written_as_arrays
from stepsolve.meaning.letters import put, with_identity
from stepsolve.meaning.phrases import Phrase, has_words, nearest_form, read_phrase, usual_form
from stepsolve.messages.errors import InputError, LimitError
from stepsolve.model import build as b
from stepsolve.model import facts as f
from stepsolve.model.claims import Sign, relation
from stepsolve.model.terms import Matrix, Mul, Sym, Term, names_in
from stepsolve.syntax.tokens import narrow

_LISTING = re.compile(r"(eigenvalues?|inertia)\s*\((.+?)\)\s*=(.+)")
_FORM = re.compile(r"([fghq])\s*\(((?:\s*[a-z]_?\{?\d*\}?\s*,)+\s*[a-z]_?\{?\d*\}?\s*)\)\s*=([^=<>]+)")
_SIGNS: dict[str, Sign] = {"positive": ">", "negative": "<", "nonnegative": ">=", "nonzero": "!="}
_ZERO = Sym("O")
_MOST, _LONGEST = 60, 4_000  # facts, and characters in one


def read_facts(
    sources: Iterable[Any] | Mapping[Any, Any], declared: Collection[Sym] = (), has_forms: bool = False
) -> tuple[f.Fact, ...]:
    """Facts from text or SymPy relations, or a dict of values. The ``declared`` names have values elsewhere.

    Where the problem ``has_forms``, f(x, y) = … names a quadratic form and its variables.
    """
    if isinstance(sources, Mapping):
        sources = sources.items()
    facts: list[f.Fact] = []
    for source in sources:
        shown = " ".join((f"{source[0]}={source[1]}" if isinstance(source, tuple) else str(source)).split())
        facts += (replace(fact, source=shown[:80]) for fact in _read(source, shown[:80], has_forms))
        if len(facts) > _MOST:
            raise LimitError("facts.too-many", most=_MOST)
    defined = {*declared, *(fact.name for fact in facts if isinstance(fact, f.Value))}
    return tuple(dict.fromkeys(_with_constants(fact, defined) for fact in facts))


def _read(source: Any, shown: str, has_forms: bool) -> list[f.Fact]:
    if isinstance(source, tuple) and len(source) == 2:
        return [_equation(read_matrix_terms(str(source[0]))[0], _value(cells_of(source[1])))]
    if not isinstance(source, str):
        return _relations(source)
    if len(source) > _LONGEST:
        raise LimitError("facts.too-long", fact=shown, most=_LONGEST)
    refuse_dressed_cells(source)
    text = usual_form(narrow(source))
    if listing := _LISTING.fullmatch(text):
        return [_listed(listing[1], listing[2], listing[3], shown)]
    if has_forms and (head := _FORM.fullmatch(text)):
        variables = tuple(read_unknowns(head[2], ()))
        return [f.Value(Sym(head[1]), read_formulas(head[3], (), variables).terms[0], variables)]
    if has_words(text):
        if facts := (phrase := read_phrase(text)) and _said(phrase, shown):
            return facts
    elif re.search(r"[=<>≠≤≥⩽⩾]|\\[lgn][et]", text):
        return _typed_matrix(text) or _relations(text)
    raise InputError("facts.unknown", fact=shown, nearest=nearest_form(text))


def _listed(what: str, subject: str, listed: str, shown: str) -> f.Fact:
    subjects = read_matrix_terms(subject)
    listed = re.sub(r",?\s+and\s+|[和、]", ",", listed.strip())
    values = [entry_term(cell) for row in cells_of(listed) for cell in row]
    if len(subjects) == 1 and what == "eigenvalues":
        return f.Spectrum(subjects[0], tuple(values))
    if len(subjects) == len(values) == 1 and what == "eigenvalue":
        return f.Eigenvalue(subjects[0], values[0])
    if len(subjects) == 1 and len(values) == 2 and what == "inertia":
        return f.Inertia(subjects[0], *values)
    example = "inertia(f)=2,0" if what == "inertia" else "eigenvalues(A)=1,1,0"
    raise InputError("facts.unknown", fact=shown, nearest=example)


def _said(phrase: Phrase, shown: str) -> list[f.Fact]:
    """Empty if the words do not go with such subjects."""
    if "=" in phrase.subjects:
        equations = read_matrix_relations(phrase.subjects)
        is_homogeneous = equations[0].terms[1] in (b.ZERO, _ZERO)
        counts: dict[str, f.Count] = {count: count for count in get_args(f.Count)}
        counts |= {"trivial": "one", "nontrivial": "infinite"} if is_homogeneous else {}
        match phrase.meanings, equations:
            case [(meaning, True)], [equation] if meaning in counts and equation.links[0].sign == "=":
                return [] if phrase.size else [f.Solutions(equation, counts[meaning])]
        return []
    subjects = read_matrix_terms(phrase.subjects)
    facts: list[f.Fact] = [f.Size(subject, *phrase.size) for subject in subjects] if phrase.size else []
    for meaning, holds in phrase.meanings:
        if meaning == "independent":
            facts.append(f.Independence(tuple(subjects), holds))
        elif meaning in ("similar", "congruent") and len(subjects) == 2:
            facts.append(f.Pair(subjects[0], subjects[1], "similar" if meaning == "similar" else "congruent", holds))
        elif meaning in _SIGNS and holds:
            facts += (f.Relation(relation(subject, _SIGNS[meaning], 0)) for subject in subjects)
        elif meaning == "orthogonal" and not all(any(map(is_capital, names_in(subject))) for subject in subjects):
            raise InputError("facts.unknown", fact=shown, nearest="α^T β=0")  # said of vectors, it is another fact
        elif meaning in get_args(f.Quality):
            facts += (f.Property(subject, cast(f.Quality, meaning), holds) for subject in subjects)
        else:
            return []
    return facts


def _typed_matrix(text: str) -> list[f.Fact]:
    """An equation whose right side is typed as a matrix is: 1 2; 3 4. Empty for any other."""
    left, _, right = text.partition("=")
    if re.search(r"[=<>≠≤≥]", right) or re.search(r"[<>!:]$|[<>≠≤≥]", left) or not right.strip():
        return []
    has_rows = bool(re.search(r"[;\n]", right.strip()))
    try:
        value = _value(cells_of(right))
    except LimitError:
        raise
    except InputError:
        if has_rows:
            raise
        return []
    if not isinstance(value, Matrix):
        return []
    if len(value.rows) == 1 and _names_arrays(value):
        return []  # a product, or blocks side by side
    subjects = read_matrix_terms(left)
    if not has_rows and isinstance(subjects[0], Mul) and re.search(r"\\[A-Za-z]+ +[A-Za-z]", right):
        return []  # in Ax=\lambda x, the space only ends the command
    return [_equation(subjects[0], value)] if len(subjects) == 1 else []


def _names_arrays(row: Matrix) -> bool:
    names = [name for name in names_in(row) if name != Sym("I")]
    return bool(written_as_arrays(row.rows[0])) or any(is_capital(name) or name.name in "αβξη" for name in names)


def _value(cells: list[list[Any]]) -> Term:
    matrix = b.matrix(map(entry_term, row) for row in cells)
    return matrix.rows[0][0] if len(cells) == len(cells[0]) == 1 else matrix


def _relations(source: Any) -> list[f.Fact]:
    return list(map(f.related, read_matrix_relations(source)))


def _equation(left: Term, right: Term) -> f.Fact:
    return f.related(relation(left, "=", right))


def _with_constants(fact: f.Fact, defined: Collection[Sym]) -> f.Fact:
    """Beside matrices, E and I are the identity and O is the zero matrix. In an entry they are not."""
    terms = f.terms_of(fact)
    others = [name for name in names_in(*terms) if name.name not in "EIO"]
    if not (any(map(is_capital, others)) or written_as_arrays(terms)):
        return fact

    def read(term: Term) -> Term:
        if isinstance(term, Matrix) and not term.inline:
            return term
        return put(with_identity([term], defined)[0][0], {} if _ZERO in defined else {_ZERO: b.ZERO_MATRIX})

    def of_subject(term: Term) -> Term:
        lists_numbers = isinstance(fact, f.Spectrum | f.Eigenvalue | f.Inertia)
        return term if lists_numbers and term is not terms[0] else read(term)

    return replace(fact, term=read(fact.term)) if isinstance(fact, f.Value) else f.with_terms(fact, of_subject)
