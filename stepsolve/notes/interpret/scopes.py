"""The part of what is known that bears on some terms, and what their letters are by convention."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from stepsolve.kernel.evaluation.scope import Definition, Scope
from stepsolve.model import build
from stepsolve.model import terms as t
from stepsolve.model.terms import Sym, Term, names_in, walk
from stepsolve.notes.interpret.context import Context, is_indexed, letters, names_of, sides
from stepsolve.notes.interpret.indices import is_index


def narrowed(scope: Scope, terms: list[Term], context: Context) -> Scope:
    """Just what bears on the terms. Bounds and indices are whole, σ is positive, and x̄ is the mean of the xᵢ."""
    free, used = names_of(scope, *terms)
    own = letters(free)
    assumptions = [fact for fact in scope.assumptions if letters(names_of(scope, *sides([fact])).free) & own]
    shapes = {key: shape for key, shape in scope.shapes.items() if key in own or assumptions}
    if more := [*sides(assumptions), *(size for shape in shapes.values() for size in shape)]:
        terms = [*terms, *more]
        free, used = names_of(scope, *terms)
    used = _with_sources(used, scope)
    listed = {name.stem for term in terms for name in walk(term) if isinstance(name, Sym) and is_indexed(name)}
    listed |= {name.stem for name in free if name.sub} | {name.name for name in free if name.accent == "bar"}
    listed |= {stem.upper() for stem in listed}
    narrow = replace(
        scope,
        names={key: meaning for key, meaning in scope.names.items() if key in used or key.partition("_")[0] in listed},
        functions={key: meaning for key, meaning in scope.functions.items() if f"{key}()" in used},
        families={key: meaning for key, meaning in scope.families.items() if f"{key[0]}_" in used},
        shapes=shapes,
        assumptions=tuple(assumptions),
        counts=frozenset(),
    )
    tables = (narrow.names, narrow.functions, narrow.families)
    opened = [meaning.term for table in tables for meaning in table.values() if meaning.value is None]
    parts = [part for term in (*terms, *opened) for part in walk(term)]
    means = _means(free, parts, narrow, context)
    counts = _whole_numbers([*parts, *(part for mean in means.values() for part in walk(mean.term))])
    positive = {name.key for name in free if name.name == "σ"}
    return narrow.plus(names=means, counts=counts - narrow.names.keys(), positive=positive)


def _with_sources(used: frozenset[str], scope: Scope) -> frozenset[str]:
    """A name with a value may still be varied through the names that it was made from."""
    pending = set(used)
    while pending:
        definition = scope.names.get(pending.pop())
        more = names_of(scope, definition.term).used - used if definition and definition.uses else frozenset()
        used, pending = used | more, pending | more
    return used


def upper_bounds(parts: Iterable[Term]) -> list[Term]:
    return [part.upper for part in parts if isinstance(part, t.Big) and part.upper and part.upper != build.INFINITY]


def _whole_numbers(parts: list[Term]) -> set[str]:
    return {name.key for term in _counted(parts) for name in names_in(term)}


def _counted(parts: list[Term]) -> Iterator[Term]:
    summed = {part.index for part in parts if isinstance(part, t.Big)}
    for part in parts:
        match part:
            case Sym(sub=indices) | t.Apply(Sym(sub=indices)) if indices:
                yield from (name for name in names_in(*indices) if is_index(name) and name not in summed)
            case t.Big(lower=lower, upper=upper):
                yield from filter(None, (lower, upper))
            case t.Call("entry", (_, *indices)):
                yield from indices
            case t.Pow(base, exponent) if build.is_negative(base) or _is_written_as_matrix(base):
                yield exponent
            case t.Pow(base, Sym("n") as exponent) if not names_in(base) and not isinstance(base, t.Num):
                yield exponent


def _is_written_as_matrix(term: Term) -> bool:
    return isinstance(term, t.Matrix) or any(name.name.isupper() for name in names_in(term))


def _means(free: Iterable[Sym], parts: list[Term], scope: Scope, context: Context) -> dict[str, Definition]:
    if not (barred := [name for name in free if name.accent == "bar" and not name.sub]):
        return {}
    families = {part.name for part in parts if isinstance(part, Sym) and is_indexed(part)}
    families |= {letter[:-1] for letter in context.unknowns if letter.endswith("_")}
    size = next(iter(upper_bounds(parts)), context.count)

    def mean(name: Sym) -> Definition:
        member = Sym(name.name, (Sym("i"),), bold=name.bold)
        return Definition(t.Frac(t.Big("sum", Sym("i"), build.ONE, size, member), size))

    has_data = (name for name in barred if name.name in (*families, *scope.names) or families and name.name in "xyz")
    return {name.key: mean(name) for name in has_data}
