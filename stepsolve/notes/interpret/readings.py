"""The sensible readings of a relation, the plainest first."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, partial
from itertools import islice

from stepsolve.kernel.evaluation.scope import Definition, Relation, Scope, without
from stepsolve.limits import spend
from stepsolve.meaning.shapes import Fit
from stepsolve.model import build
from stepsolve.model import terms as t
from stepsolve.model.operators import operator_of
from stepsolve.model.steps import Message, say
from stepsolve.model.terms import Sym, Term, names_in, substitute, walk
from stepsolve.notes.interpret import ellipses, variants
from stepsolve.notes.interpret.context import Context, Names, definition_of, letters, names_of, sides
from stepsolve.notes.interpret.entries import implied_meanings
from stepsolve.notes.interpret.indices import at_indices, free_indices
from stepsolve.notes.interpret.scopes import narrowed, upper_bounds
from stepsolve.notes.interpret.shapes import fits, sized
from stepsolve.notes.interpret.unknowns import is_activation, is_moment, why_unknown

Change = Callable[[Term], Term]
Relations = tuple[Relation, ...]

NO_SHAPES = say("check.no-shapes")
_SMALL_SIZES = ((3, 4, 3), (4, 3, 5))  # for the letters at which ellipses end
_READING = 150  # units of work
_OF_ORDER = ("abs", "det", "adj", "rank", "tr")
_OF_MATRICES = ("transpose", "tr", "norm", "det", "adj", "rank", "inner")


@dataclass(frozen=True)
class Reading:
    """The relations, rewritten if this reading calls for that, and what their names mean.

    ``formal``: integrals and limits are not worked out. ``lines`` state the facts that were put in.
    ``larger`` is the same reading with its ellipses written out at other sizes, and must hold too.
    """

    claims: Relations
    premises: Relations
    scope: Scope
    is_rewritten: bool = False
    has_shapes: bool = True
    is_guess: bool = False
    formal: bool = False
    independent: bool = False
    lines: tuple[int, ...] = ()
    larger: "Reading | None" = None

    @cached_property
    def names(self) -> Names:
        return names_of(self.scope, *sides(self.claims))

    @cached_property
    def parts(self) -> list[Term]:
        """Everything in the claims, and in the definitions that they use."""
        tables = (self.scope.names, self.scope.functions, self.scope.families)
        opened = [definition.term for table in tables for definition in table.values() if definition.value is None]
        return [part for term in (*sides(self.claims), *opened) for part in walk(term)]

    @cached_property
    def unknown(self) -> Message | None:
        """Why a difference between the sides refutes nothing."""
        if not self.has_shapes:
            return NO_SHAPES
        reason = why_unknown(sides((*self.claims, *self.premises)), self.scope)
        return reason or (say("check.rests-on-a-range") if self.formal else None)

    def letters(self, *terms: Term) -> frozenset[str]:
        """The free letters, but for the sizes. An entry counts as its matrix."""
        scope = self.scope
        free = [scope.entries.get(name.stem, name) if name.sub else name for name in names_of(scope, *terms).free]
        return letters(name for name in free if name.key not in scope.counts and name.key not in scope.names)

    def changed(self, change: Change) -> "Reading":
        claims, premises = (
            tuple((change(left), sign, change(right)) for left, sign, right in relations)
            for relations in (self.claims, self.premises)
        )
        return replace(self, claims=claims, premises=premises, is_rewritten=True)


def plain_reading(claims: Sequence[Relation], context: Context, premises: Sequence[Relation] = ()) -> Reading:
    return next(readings(claims, context, premises))


def readings(claims: Sequence[Relation], context: Context, premises: Sequence[Relation] = ()) -> Iterator[Reading]:
    terms = sides((*claims, *premises))
    scope = _through_layers(_with_implied(context.scope, terms, context, firm=True), terms)
    written = Reading(tuple(claims), tuple(premises), scope)
    used = names_of(scope, *terms).used
    dependent = _dependent(terms, scope) if used else frozenset()
    bare = replace(written, scope=replace(_without_definitions(scope, used - dependent), assumptions=()))
    has_values = any(scope.names[key].value is not None for key in used & scope.names.keys())
    is_bare_first = not has_values and _are_in_the_same_names(claims, premises)
    is_bare_apart = bool(used or narrowed(scope, terms, context).assumptions) if used or scope.assumptions else False
    yield from shaped(bare, context) if is_bare_apart and is_bare_first else ()
    unopened = list(dict.fromkeys(keys - dependent for keys in _unopened(claims, terms, scope, context)))
    first = unopened.index(frozenset()) + 1
    for keys in unopened[:first]:
        if not (is_bare_apart and is_bare_first and keys >= used and not scope.assumptions):
            yield from shaped(replace(written, scope=_without_definitions(scope, keys)), context)
    for known in _known_in(terms, context):
        values = {term: context.known[term].value for term in known}
        lines = tuple(sorted({context.known[term].line for term in known}))
        yield from islice(shaped(replace(written.changed(partial(_put_in, values)), lines=lines), context), 2)
    for keys in unopened[first:]:
        yield from shaped(replace(written, scope=_without_definitions(scope, keys)), context)
    yield from shaped(bare, context) if is_bare_apart and not is_bare_first else ()
    if (loosely := _with_implied(scope, terms, context, firm=False)).names.keys() != scope.names.keys():
        yield from shaped(replace(written, scope=loosely, is_guess=True), context)
    for change in variants.applicable(terms, context):
        yield from islice(shaped(replace(written.changed(change), is_guess=True), context), 2)
    if len(claims) == 1 and (turned := variants.other_layout(claims[0])):
        for reading in islice(shaped(replace(written, claims=(turned,), is_rewritten=True, is_guess=True), context), 1):
            yield from [] if by_a_matrix(reading) else [reading]


def _through_layers(scope: Scope, terms: list[Term]) -> Scope:
    """After z = Xw, a derivative by z varies Xw wherever that stands in a definition."""
    derivatives = (part for term in terms for part in walk(term) if isinstance(part, t.Deriv))
    layers = [name for part in derivatives for name in names_in(*part.wrt) if _formula_key(name, scope) == name.key]
    if not layers:
        return scope
    formulas = {key: own for key, own in scope.names.items() if own.value is None}
    opened: dict[Term, Term] = {}
    for key, own in formulas.items():
        opened[Sym.from_key(key)] = substitute(own.term, opened)
    named: dict[Term, Term] = {
        formula: name
        for name in layers
        for formula in (formulas[name.key].term, opened.get(name, name))
        if isinstance(formula, t.Add | t.Mul)
    }
    others = {key: own for key, own in formulas.items() if key not in {name.key for name in layers}}
    return scope.plus(names={key: replace(own, term=substitute(own.term, named)) for key, own in others.items()})


def _dependent(terms: list[Term], scope: Scope) -> frozenset[str]:
    """The names in a total derivative that stand for formulas in its variable alone, and so are no constants."""
    totals = (part for term in terms for part in walk(term) if isinstance(part, t.Deriv) and part.style == "d")
    inside = ((name, total) for total in totals for name in names_in(total.body) if name.key in scope.names)
    return frozenset(name.key for name, total in inside if names_of(scope, name).free == set(total.wrt))


def _unopened(claims: Sequence[Relation], terms: list[Term], scope: Scope, context: Context) -> list[frozenset[str]]:
    """The definitions that each reading leaves shut. A formula whose name a step carries over is first left shut."""
    used = names_of(scope, *terms).used
    carried = {key for name in _left_standing(claims) if (key := _formula_key(name, scope))}
    solved = {key for key in used if key in context.origins and context.origins[key].solved}
    named = {key for term in terms for part in walk(term) if (key := _formula_key(part, scope))}
    inner = {key for key in used - named if key.endswith("_") or _formula_key(Sym.from_key(key), scope)}
    return list(dict.fromkeys(map(frozenset, (carried, (), solved | carried, inner | carried))))


def _are_in_the_same_names(claims: Sequence[Relation], premises: Sequence[Relation]) -> bool:
    """Such a step most likely only rewrites what it has, and needs no definition and no assumption."""
    if premises:
        return set(names_in(*sides(premises))) == set(names_in(*sides(claims)))
    return all(
        set(names_in(left)) == set(names_in(right)) and not isinstance(left, Sym | t.Apply) for left, _, right in claims
    )


def _formula_key(term: Term, scope: Scope) -> str:
    """The key of a name that stands for a formula in free names, other than a matrix that is written out."""
    key, definition = definition_of(term, scope)
    if not isinstance(term, Sym) or not definition or definition.value is not None:
        return ""
    return key if not isinstance(definition.term, t.Matrix) and names_of(scope, term).free else ""


def _without_definitions(scope: Scope, keys: frozenset[str]) -> Scope:
    families = [family for family in scope.families if f"{family[0]}_" in keys]
    functions = without(scope.functions, *(key.removesuffix("()") for key in keys if key.endswith("()")))
    return replace(
        scope, names=without(scope.names, *keys), functions=functions, families=without(scope.families, *families)
    )


def _left_standing(claims: Sequence[Relation]) -> set[Sym]:
    """The names that a step carries over as they are. In a derivative, y = Xβ + ε is then not put in for y."""
    found: set[Sym] = set()
    for left, _, right in claims:
        if isinstance(left, t.Deriv):
            found |= set(names_in(right) if isinstance(left.body, Sym | t.Apply) else names_in(right, left.body))
        else:
            found |= set(names_in(left)) & set(names_in(right))
    return found


def _known_in(terms: list[Term], context: Context) -> list[list[Term]]:
    """Terms that the notes have equated with something: all of them together, and then each alone."""
    if not context.known:
        return []
    kinds = set(map(type, context.known))
    parts = (part for term in terms for part in walk(term) if type(part) in kinds)
    found = list(dict.fromkeys(part for part in parts if part in context.known))
    return [found, *([term] for term in found[:3] if len(found) > 1)] if found else []


def _put_in(values: dict[Term, Term], term: Term) -> Term:
    return substitute(term, values)


def by_a_matrix(reading: Reading) -> bool:
    """Whether a side is a derivative by a matrix, which nearly everyone lays out like that matrix."""
    variables = (variable for part in reading.parts if isinstance(part, t.Deriv) for variable in part.wrt)
    shapes = (reading.scope.shapes.get(variable.key) for variable in variables if isinstance(variable, Sym))
    return any(shape and build.ONE not in shape for shape in shapes)


def _with_implied(scope: Scope, terms: list[Term], context: Context, firm: bool) -> Scope:
    """The scope with meanings for names such as A₁₂."""
    implied: dict[str, Definition] = {}
    for name in (name for name in names_in(*terms) if name.sub and name.key not in scope.names):
        meanings = [meaning.term for meaning in implied_meanings(name, context) if meaning.is_sure or not firm]
        implied |= {name.key: Definition(meanings[0])} if meanings else {}
    return scope.plus(names=implied) if implied else scope


def shaped(reading: Reading, context: Context) -> Iterator[Reading]:
    """The reading with each fitting choice of shapes for its free names."""
    if numbers := free_indices(reading.claims):
        reading = reading.changed(partial(at_indices, numbers=numbers))
    scope = narrowed(reading.scope, sides((*reading.claims, *reading.premises)), context)
    long_enough: list[Relation] = [(Sym.from_key(key), ">=", build.term(len(numbers))) for key in sorted(scope.counts)]
    scope = scope.plus(assumptions=[*(long_enough if len(numbers) > 2 else ()), *_domains(reading.claims)])
    reading = replace(reading, scope=scope)
    if any(map(ellipses.run_of, reading.parts)):
        small, large = (_fitted(_at_small_sizes(reading, sizes), context) for sizes in _SMALL_SIZES)
        found: Iterator[Reading] = (replace(first, larger=second) for first, second in zip(small, large, strict=False))
    else:
        found = _fitted(reading, context)
    is_analysis = any(map(_is_analysis, reading.parts))
    for fitted in found:
        yield from (fitted, replace(fitted, formal=True)) if is_analysis else (fitted,)


def _is_analysis(term: Term) -> bool:
    return isinstance(term, t.Integral | t.Limit) or isinstance(term, t.Big) and term.upper == build.INFINITY


def _at_small_sizes(reading: Reading, choices: tuple[int, ...]) -> Reading:
    scope = reading.scope
    runs = [part for part in reading.parts if ellipses.run_of(part)]
    counts = dict.fromkeys(name.name for run in runs for name in ellipses.counts_in(run))
    sizes = {name: choices[k % len(choices)] for k, name in enumerate(counts)}
    expand = partial(ellipses.written_out, sizes=sizes)

    def expanded(definition: Definition) -> Definition:
        return replace(definition, term=expand(definition.term)) if definition.value is None else definition

    values = {name: Definition(build.term(size), (), Fraction(size)) for name, size in sizes.items()}
    scope = scope.plus(
        names={key: expanded(definition) for key, definition in scope.names.items()} | values,
        functions={key: expanded(definition) for key, definition in scope.functions.items()},
        families={key: expanded(definition) for key, definition in scope.families.items()},
    )
    return replace(reading.changed(expand), scope=replace(scope, counts=scope.counts - sizes.keys()))


def _fitted(reading: Reading, context: Context) -> Iterator[Reading]:
    """Capitals are matrices or numbers, whichever the formula suggests first."""
    scope = reading.scope
    spend(_READING + 4 * len(reading.parts))
    relations = (*reading.claims, *reading.premises, *scope.assumptions)
    free = names_of(scope, *sides(relations)).free
    has_arrays = any(isinstance(part, t.Call) and part.name in _OF_MATRICES for part in reading.parts)
    capitals = [name for name in free if name.name.isupper()]
    has_entries = any(name.sub and name.stem in scope.names for name in free)
    if not free or not (has_arrays or has_entries or capitals or scope.shapes or any(map(_is_array, reading.parts))):
        yield reading
        return
    is_random = any(map(is_moment, reading.parts))
    are_matrices = (
        has_arrays or any(name.bold for name in capitals) or not is_random and _suggests_matrices(capitals, context)
    )
    pairs = [(left, right) for left, _, right in relations]
    found, by_entries = list[Fit](), list[Fit]()
    for shapes_said in (scope.shapes, {})[: 1 + bool(scope.shapes)]:  # they may be another example's, or fit by a fact
        scope = replace(scope, shapes=shapes_said)
        found = fits(pairs, free, scope, scalars=not are_matrices)
        if (are_matrices or shapes_said) and _may_go_by_entries(reading, has_other_reading=bool(found)):
            by_entries = fits(pairs, free, replace(scope, entrywise=True))
        if found or by_entries:
            break
    has_order = any(isinstance(part, t.Call) and part.name in _OF_ORDER for part in reading.parts)
    for fit in found:
        fitted, sizes = _with_shapes(reading, fit, scope, is_guess=len(found) > 1)
        if has_order and Sym("n") in free and Sym("n") not in sizes and Sym("n") not in upper_bounds(reading.parts):
            for size in sizes[:3]:  # n is the order of the matrices, or one of their sizes
                yield replace(fitted, scope=fitted.scope.plus(names={"n": Definition(size)}))
        yield fitted
    is_stated = bool(scope.shapes) and not found and len(by_entries) == 1
    if by_entries and is_stated:
        yield _with_shapes(reading, by_entries[0], replace(scope, entrywise=True), is_guess=False)[0]
        return
    if not found:
        yield replace(reading, has_shapes=not has_arrays or not any(name.name.isupper() or name.bold for name in free))

    for fit in by_entries:
        yield _with_shapes(reading, fit, replace(scope, entrywise=True), is_guess=True)[0]


def _with_shapes(reading: Reading, fit: Fit, scope: Scope, is_guess: bool) -> tuple[Reading, list[Sym]]:
    """The reading, and the letters of its sizes."""
    scope = sized(fit, scope)
    sizes = names_in(*(size for shape in scope.shapes.values() for size in shape))
    scope = scope.plus(counts=[size.key for size in sizes])
    return replace(reading, scope=scope, is_guess=reading.is_guess or is_guess), sizes


def _may_go_by_entries(reading: Reading, has_other_reading: bool) -> bool:
    """The other reading takes the value of an unknown function for a number."""
    if any(isinstance(part, t.Apply) and is_activation(part) for part in reading.parts):
        return not has_other_reading or any(_is_entrywise_sign(part) for part in reading.parts)
    operators = (operator_of(part) for part in reading.parts if isinstance(part, t.Call))
    return not has_other_reading and any(own.shape in ("function", "diagonal", "paired") for own in operators)


def _is_entrywise_sign(term: Term) -> bool:
    name = term.head.name if isinstance(term, t.Apply) else term.name if isinstance(term, t.Call) else ""
    return name in ("hadamard", "diag", "softmax", "σ")


def _is_array(term: Term) -> bool:
    return isinstance(term, t.Matrix | t.Const) or isinstance(term, Sym) and (term.bold or term.name.isupper())


def _suggests_matrices(capitals: list[Sym], context: Context) -> bool:
    return "matrix" in context.topics or any(name.name in "AB" for name in capitals)


def _domains(claims: Sequence[Relation]) -> list[Relation]:
    """A likelihood is meant where its logarithms are defined: ln p and ln(1 − p) put p between 0 and 1."""
    parts = [part for side in sides(claims) for part in walk(side)]
    if not any(isinstance(part, t.Big) and part.op == "prod" for part in parts):
        return []
    insides = [part.args[0] for part in parts if isinstance(part, t.Call) and part.name in ("ln", "log")]
    simple = [inside for inside in insides if isinstance(inside, Sym | t.Add) and len(names_in(inside)) == 1]
    return [(inside, ">", build.ZERO) for inside in simple if not names_in(inside)[0].sub]
