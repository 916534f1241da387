"""The sensible readings of a relation. It is sound if the kernel accepts any one of them."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import islice

from stepsolve.kernel.core.implications import implies, where_defined
from stepsolve.kernel.core.links import decide_link
from stepsolve.kernel.decide.equations import is_contradictory, is_proved
from stepsolve.kernel.decide.trials import tried
from stepsolve.kernel.evaluation.scope import Definition, Relation, Scope
from stepsolve.limits import work_budget
from stepsolve.messages.errors import LimitError, Undecided, Undefined
from stepsolve.model import build
from stepsolve.model import terms as t
from stepsolve.model.claims import Link
from stepsolve.model.steps import Message, say
from stepsolve.model.terms import Sym, Term, names_in, walk
from stepsolve.model.verdicts import Verdict
from stepsolve.notes.interpret import variants
from stepsolve.notes.interpret.context import Context, Names, is_indexed, letters, names_of, sides
from stepsolve.notes.interpret.indices import at_indices, free_indices
from stepsolve.notes.interpret.notation import implied_meanings
from stepsolve.notes.interpret.shapes import fits, sized
from stepsolve.notes.interpret.unknowns import Atoms, hidden_dependence

ALL = 10  # readings of one relation
_GUESS = 40_000  # units of work for a reading that is only a guess
_SCREENING = range(10)
_NO_SHAPES = say("check.no-shapes")


@dataclass(frozen=True)
class Reading:
    """``unknown`` says why the reading can refute nothing: the values of an undefined function are just free names."""

    claims: tuple[Relation, ...]
    premises: tuple[Relation, ...]
    scope: Scope
    unknown: Message | None = None
    plainer: bool = False  # it opens fewer definitions than the first reading, so it shows a failure better

    @cached_property
    def names(self) -> Names:
        return names_of(self.scope, *sides(self.claims))

    def letters(self, *terms: Term) -> frozenset[str]:
        """The free letters, but for the sizes. An entry counts as its matrix."""
        scope = self.scope
        free = [scope.entries.get(each.stem, each) if each.sub else each for each in names_of(scope, *terms).free]
        return letters(each for each in free if each.key not in scope.counts and each.key not in scope.names)


@dataclass(frozen=True)
class Outcome:
    verdict: Verdict
    reading: Reading

    @property
    def is_sound(self) -> bool:
        return self.verdict.status in ("holds", "tested")

    @property
    def is_refuted(self) -> bool:
        return self.verdict.status == "wrong"

    @property
    def is_closed(self) -> bool:
        """Whether every name has a value."""
        scope = self.reading.scope
        return all(
            each.sub and each.stem in scope.entries and scope.entries[each.stem].key in scope.names
            for each in self.reading.names.free
        )


def attempt(
    claims: Sequence[Relation],
    context: Context,
    premises: Sequence[Relation] = (),
    link: Link | None = None,
    most: int = ALL,
) -> Outcome:
    """The first reading that is sound; failing that, the plainest one."""
    first = None
    for reading in islice(readings(tuple(claims), tuple(premises), context), most):
        outcome = Outcome(decide(reading, link) if most == ALL and not first else guess(reading, link), reading)
        if outcome.is_sound:
            return outcome
        first = outcome if not first or reading.plainer and outcome.is_refuted and first.is_refuted else first
    assert first is not None
    return first


def guess(reading: Reading, link: Link | None = None) -> Verdict:
    """Decide with a small budget of its own, so that a search for an excuse or a name never costs the verdict."""
    try:
        with work_budget(_GUESS):
            if (
                not (link and link.operations)
                and reading.claims
                and reading.claims[0][1] != "to"
                and reading.names.free
                and (quick := _screened(reading))
            ):
                return quick
        with work_budget(_GUESS):
            return decide(reading, link)
    except LimitError as error:
        return Verdict("unchecked", error.message)


def _screened(reading: Reading) -> Verdict | None:
    """Most guesses are false, and a few trials show that sooner than a search for a proof. None if they pass."""
    claims, premises = list(reading.claims), list(reading.premises)
    with suppress(Undecided, Undefined):
        verdict = tried(claims, reading.scope, premises, _SCREENING)
        if verdict.status == "wrong":
            return Verdict("unchecked", reading.unknown) if reading.unknown else verdict
        if verdict.status == "unchecked" and not is_proved(premises, claims, reading.scope):
            return verdict
    return None


def decide(reading: Reading, link: Link | None = None) -> Verdict:
    scope, premises = reading.scope, list(reading.premises)
    if reading.unknown == _NO_SHAPES:
        return Verdict("unchecked", _NO_SHAPES)
    try:
        if any(map(_is_series, (each for side in sides(reading.claims) for each in walk(side)))):
            verdict = tried(list(reading.claims), scope, premises)
        elif premises or len(reading.claims) > 1:
            verdict = _follows(reading)
        else:
            ((left, sign, right),) = reading.claims
            verdict, _ = decide_link(left, link or Link(sign), right, scope)
    except (Undecided, Undefined) as error:
        verdict = Verdict("unchecked", error.message)
    if reading.unknown and verdict.status not in ("holds", "tested"):
        return Verdict("unchecked", reading.unknown)
    return verdict


def _follows(reading: Reading) -> Verdict:
    """A writer who divides by a coefficient means that it is not zero. Dividing by the one unknown is never free."""
    premises, claims = list(reading.premises), list(reading.claims)
    has_one_unknown = len(reading.letters(*sides(premises))) == 1 and not reading.scope.shapes
    return (implies if has_one_unknown else where_defined)(premises, claims, reading.scope)


def _is_series(term: Term) -> bool:
    """A sum to a symbolic bound with its index in an exponent or a denominator, which has a value only in trials."""
    if not isinstance(term, t.Big) or not names_in(term.upper or build.ONE):
        return False
    parts = (t.children(each)[1] for each in walk(term.body) if isinstance(each, t.Pow | t.Frac))
    return any(term.index in names_in(each) for each in parts)


def are_consistent(relations: Sequence[Relation], context: Context) -> bool:
    """False only if it is shown that nothing satisfies the relations."""
    reading = plain_reading((), tuple(relations), context)
    try:
        with work_budget(_GUESS):
            return not is_contradictory(list(reading.premises), reading.scope)
    except (Undecided, Undefined, LimitError):
        return True


def plain_reading(claims: tuple[Relation, ...], premises: tuple[Relation, ...], context: Context) -> Reading:
    return next(readings(claims, premises, context))


def readings(claims: tuple[Relation, ...], premises: tuple[Relation, ...], context: Context) -> Iterator[Reading]:
    terms = sides((*claims, *premises))
    scope = _with_implied(context.scope, terms, context, firm=True)
    yield from shaped(claims, premises, scope, context)
    used = context.names(*terms).used
    solved = {key for key in used if key in context.origins and context.origins[key].solved}
    kept = {name.key for name in _left_standing(claims) if name.key in scope.names and context.names(name).free}
    for closed in dict.fromkeys(filter(None, map(frozenset, (solved, solved | kept)))):
        without = replace(scope, names={key: each for key, each in scope.names.items() if key not in closed})
        for reading in shaped(claims, premises, without, context):
            yield replace(reading, plainer=bool(kept) and kept <= closed)
    if (loosely := _with_implied(scope, terms, context, firm=False)).names.keys() != scope.names.keys():
        yield from shaped(claims, premises, loosely, context)
    for change in variants.applicable(terms, context):
        yield from islice(shaped(changed(claims, change), changed(premises, change), scope, context), 1)
    if len(claims) == 1 and (turned := variants.other_layout(claims[0], context)):
        for reading in islice(shaped((turned,), premises, scope, context), 1):
            yield from [] if by_a_matrix(reading) else [reading]


def by_a_matrix(reading: Reading) -> bool:
    """Whether a side is a derivative by a matrix, which nearly everyone lays out like that matrix."""
    variables = (
        x for side in sides(reading.claims) for each in walk(side) if isinstance(each, t.Deriv) for x in each.wrt
    )
    shapes = (reading.scope.shapes.get(each.key) for each in variables if isinstance(each, Sym))
    return any(shape and build.ONE not in shape for shape in shapes)


def _left_standing(claims: Sequence[Relation]) -> set[Sym]:
    """The names that a step carries over as they are. In a derivative, y = Xβ + ε is then not put in for y."""
    found: set[Sym] = set()
    for left, _, right in claims:
        if isinstance(left, t.Deriv):
            found |= set(names_in(right) if isinstance(left.body, Sym) else names_in(right, left.body))
        else:
            found |= set(names_in(left)) & set(names_in(right))
    return found


def changed(relations: Sequence[Relation], change: Callable[[Term], Term]) -> tuple[Relation, ...]:
    return tuple((change(left), sign, change(right)) for left, sign, right in relations)


def _with_implied(scope: Scope, terms: list[Term], context: Context, firm: bool) -> Scope:
    """The scope with meanings for names such as A₁₂."""
    implied: dict[str, Definition] = {}
    for name in names_of(scope, *terms).free:
        meanings = [meaning for meaning, sure in implied_meanings(name, context) if sure or not firm]
        implied |= {name.key: Definition(meanings[-1 if not firm else 0])} if meanings else {}
    return scope.plus(names=implied) if implied else scope


def shaped(
    claims: tuple[Relation, ...], premises: tuple[Relation, ...], scope: Scope, context: Context, scalars: bool = False
) -> Iterator[Reading]:
    """The relations as they stand, with each fitting choice of shapes for their free names."""
    atoms, numbers = Atoms(scope), free_indices(claims)
    claims = changed(claims, partial(at_indices, numbers=numbers)) if numbers else claims
    claims, premises = changed(claims, atoms), changed(premises, atoms)
    scope = _narrowed(scope, sides((*claims, *premises)), context)
    long_enough: list[Relation] = [(Sym.from_key(key), ">=", build.term(len(numbers))) for key in sorted(scope.counts)]
    scope = scope.plus(assumptions=[*(long_enough if len(numbers) > 1 else ()), *_domains(claims)])
    relations = (*claims, *premises, *scope.assumptions)
    free = names_of(scope, *sides(relations)).free
    pairs = [(left, right) for left, sign, right in relations]
    found = fits(pairs, free, scope, scalars) if free else []
    unknown = atoms.unknown or next(filter(None, (hidden_dependence(each, scope) for each in sides(claims))), None)
    unknown = unknown or (say("check.guessed-shapes") if found[1:] else None)
    for fit in found:
        each = sized(fit, scope)
        sizes = list(dict.fromkeys(names_in(*(size for shape in each.shapes.values() for size in shape))))
        each = each.plus(counts=[size.key for size in sizes])
        if Sym("n") in free and Sym("n") not in sizes and not _bounds(relations, scope):
            for size in sizes[:3]:  # n is the order of the matrices, or one of their sizes
                named = each.plus(names={"n": Definition(size)})
                yield Reading(claims, premises, named, unknown)
        yield Reading(claims, premises, each, unknown)
    if not found:
        shaped_names = any(each.name.isupper() or each.bold for each in free)
        yield Reading(
            claims,
            premises,
            scope,
            unknown or (_NO_SHAPES if shaped_names and _has_matrix_calls(claims) else None),
        )


def _domains(claims: Sequence[Relation]) -> list[Relation]:
    """A likelihood is meant where its logarithms are defined: ln p and ln(1 − p) put p between 0 and 1."""
    parts = [each for side in sides(claims) for each in walk(side)]
    if not any(isinstance(each, t.Big) and each.op == "prod" for each in parts):
        return []
    insides = [each.args[0] for each in parts if isinstance(each, t.Call) and each.name in ("ln", "log")]
    simple = [each for each in insides if isinstance(each, Sym | t.Add) and len(names_in(each)) == 1]
    return [(each, ">", build.ZERO) for each in simple if not names_in(each)[0].sub]


def _has_matrix_calls(claims: Sequence[Relation]) -> bool:
    return any(
        isinstance(each, t.Call) and each.name in ("transpose", "tr", "norm") for x in sides(claims) for each in walk(x)
    )


def _bounds(relations: Sequence[Relation], scope: Scope) -> list[Term]:
    terms = [*sides(relations), *(each.term for kind in (scope.names, scope.functions) for each in kind.values())]
    return [each.upper for term in terms for each in walk(term) if isinstance(each, t.Big) and each.upper]


def _narrowed(scope: Scope, terms: list[Term], context: Context) -> Scope:
    """Just what bears on the terms, with x̄ as the mean of the xᵢ."""
    own = letters(names_of(scope, *terms).free)
    assumptions = [each for each in scope.assumptions if letters(names_of(scope, *sides([each])).free) & own]
    terms = [*terms, *sides(assumptions), *(size for key in own for size in scope.shapes.get(key, ()))]
    free, used = names_of(scope, *terms)
    pending = set(used)
    while pending:  # a name with a value may still be varied through the names that it was made from
        definition = scope.names.get(pending.pop())
        more = names_of(scope, definition.term).used - used if definition and definition.uses else frozenset()
        used, pending = used | more, pending | more
    stems = {each.stem for term in terms for each in names_in(term) if each.sub} | {each.stem for each in free}
    stems |= {each.upper() for each in stems}
    names = {key: each for key, each in scope.names.items() if key in used or key.partition("_")[0] in stems}
    functions = {key: each for key, each in scope.functions.items() if f"{key}()" in used}
    narrow = replace(scope, names=names, functions=functions, assumptions=tuple(assumptions), counts=frozenset())
    bounds = _bounds([(each, "=", each) for each in terms], narrow)
    counts = {each.key for each in names_in(*bounds)}
    positive = {each.key for each in free if each.name == "σ" and not each.sub}
    families = {
        each.name
        for term in (*terms, *(d.term for d in (*names.values(), *functions.values())))
        for each in names_in(term)
        if is_indexed(each)
    }
    families |= {each[:-1] for each in context.unknowns if each.endswith("_")}
    for name in free:
        if (
            name.accent == "bar"
            and not name.sub
            and (name.name in families or families and name.name in "xyz" or name.name in names)
        ):
            size = bounds[0] if bounds else context.count
            member = Sym(name.name, (Sym("i"),), bold=name.bold)
            names[name.key] = Definition(t.Frac(t.Big("sum", Sym("i"), build.ONE, size, member), size))
            counts |= {each.key for each in names_in(size)}
    return narrow.plus(names=names, counts=counts, positive=positive)
