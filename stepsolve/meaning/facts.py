"""What facts say of values, shapes and signs; how they are restated; and their refusal by name."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from stepsolve.limits import within
from stepsolve.meaning.arrays import Stated
from stepsolve.meaning.letters import put
from stepsolve.meaning.shapes import Kind
from stepsolve.messages.errors import InputError
from stepsolve.model import build as b
from stepsolve.model import facts as f
from stepsolve.model.claims import Chain
from stepsolve.model.steps import Message, say
from stepsolve.model.terms import Matrix, Sym, Term, children, names_in

_OF_ANY_MATRIX = ("matrix", "full-row-rank", "full-column-rank")
_KINDS: dict[str, Kind] = {"scalar": "scalar", "constant": "scalar", "vector": "vector"}
_KINDS |= dict.fromkeys(_OF_ANY_MATRIX, "matrix")


def unusable(fact: f.Fact, problem: str) -> InputError:
    return InputError("facts.unusable", fact=fact.source, problem=problem, takes=say(f"facts.taken-by-{problem}"))


def contradicted(fact: f.Fact) -> InputError:
    return InputError("facts.contradicted", fact=fact.source)


def restated(facts: Iterable[f.Fact], assumed: Collection[Chain] = ()) -> list[Message]:
    """The sentence that says how each fact was read, but for the relations that the solution states as ``assumed``."""
    said = [f.in_words(fact) for fact in facts if not (isinstance(fact, f.Relation) and fact.chain in assumed)]
    return [say("facts.given", facts=said)] if said else []


def values_of(facts: Iterable[f.Fact]) -> dict[Sym, Term]:
    """The defined names. A name for a number or a formula is written out wherever another definition has it."""
    definitions: dict[Sym, f.Value] = {}
    for fact in facts:
        if isinstance(fact, f.Value) and definitions.setdefault(fact.name, fact) != fact:
            raise InputError("facts.conflict", fact=fact.source, other=definitions[fact.name].source)
    values: dict[Sym, Term] = {}
    sizes: dict[Term, int] = {}

    def size(term: Term) -> int:
        return sizes.get(term) or 1 + sum(map(size, children(term)))

    while waiting := [fact for name, fact in definitions.items() if name not in values]:
        ready = [fact for fact in waiting if not set(names_in(fact.term)) & {other.name for other in waiting}]
        if not ready:
            raise InputError("facts.circular", fact=waiting[0].source)
        for fact in ready:
            sizes[fact.name] = size(fact.term)
            within("formula", sizes[fact.name])
            values[fact.name] = put(fact.term, formulas_among(values))
            within("nesting", _depth(values[fact.name]))
    return values


def _depth(term: Term) -> int:
    return 1 + max(map(_depth, children(term)), default=0)


def formulas_among(values: Mapping[Sym, Term]) -> dict[Sym, Term]:
    """The values that are put in for their names. A matrix keeps its name."""
    return {name: term for name, term in values.items() if not isinstance(term, Matrix)}


def require_relevant(facts: Sequence[f.Fact], names: Collection[Sym]) -> None:
    """Each fact speaks only of the problem's names, or of those that their definitions bring in."""
    reached = set(names)
    for _ in facts:
        brought = (fact.term for fact in facts if isinstance(fact, f.Value) and fact.name in reached)
        reached |= set(names_in(*brought))
    for fact in facts:
        subjects = [fact.name] if isinstance(fact, f.Value) else names_in(*f.terms_of(fact))
        if foreign := [name.spelling for name in subjects if name not in reached]:
            raise InputError("facts.foreign", fact=fact.source, names=foreign)


def bounded_name(fact: f.Fact) -> Sym | None:
    """The letter of a fact such as a > 0, which compares one letter with a number."""
    if not isinstance(fact, f.Relation) or fact.chain.links[0].sign == "=":
        return None
    for name, bound in (fact.chain.terms, fact.chain.terms[::-1]):
        if isinstance(name, Sym) and not names_in(bound) and not isinstance(bound, Matrix) and bound != b.ZERO_MATRIX:
            return name
    return None


def bounds_among(facts: Iterable[f.Fact]) -> list[Chain]:
    return [fact.chain for fact in facts if isinstance(fact, f.Relation) and bounded_name(fact)]


def says_scalar(fact: f.Fact) -> bool:
    """Whether the fact only says that a letter is a number, or real."""
    return is_about_a_name(fact, "scalar", "constant", "real")


def constants_of(facts: Iterable[f.Fact], variables: Collection[Sym]) -> set[Term]:
    """The letters that are said to be constants. None may be among the variables that the user named."""
    said = {f.terms_of(fact)[0]: fact for fact in facts if is_about_a_name(fact, "constant")}
    for name in variables:
        if name in said:
            raise contradicted(said[name])
    return set(said)


def is_about_a_name(fact: f.Fact, *qualities: f.Quality) -> bool:
    """Whether the fact says that a single name has one of the qualities."""
    is_affirmed = isinstance(fact, f.Property) and fact.holds and fact.quality in qualities
    return is_affirmed and isinstance(f.terms_of(fact)[0], Sym)


def stated_shapes(facts: Iterable[f.Fact]) -> Stated:
    """A matrix that is symmetric or the like is square. A sign says nothing, since A > 0 is said of matrices too."""
    sizes: dict[Sym, tuple[Term, Term]] = {}
    kinds: dict[Sym, Kind] = {}
    square: set[Sym] = set()
    for fact in facts:
        kind: Kind
        match fact:
            case f.Size(Sym() as name, rows, columns):
                kind = "matrix" if b.ONE not in (rows, columns) else "scalar" if rows == columns else "vector"
                if sizes.setdefault(name, (rows, columns)) != (rows, columns):
                    raise contradicted(fact)
            case f.Property(Sym() as name, quality, True) if quality != "real":
                kind = _KINDS.get(quality, "matrix")
                square |= set() if quality in _KINDS else {name}
            case _:
                continue
        is_oblong = name in square and len(set(sizes.get(name, ()))) > 1
        if kinds.setdefault(name, kind) != kind or is_oblong:
            raise contradicted(fact)
    return Stated(sizes, kinds, frozenset(square))


def declared_by(facts: Sequence[f.Fact]) -> set[Sym]:
    """The names that have a value, a kind or a bound, and so are no functions and no constants of ours."""
    return {*values_of(facts), *stated_shapes(facts).kinds, *filter(None, map(bounded_name, facts))}


def scalars_of(facts: Iterable[f.Fact]) -> set[Sym]:
    return {name for name, kind in stated_shapes(facts).kinds.items() if kind == "scalar"}
