"""The sensible readings of a relation. It is sound if the kernel accepts any one of them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

from stepsolve.kernel.equations import implies, is_contradictory
from stepsolve.kernel.links import decide_link
from stepsolve.kernel.scope import Definition, Relation, Scope
from stepsolve.messages.errors import Undecided, Undefined
from stepsolve.model import build
from stepsolve.model import terms as t
from stepsolve.model.claims import Link
from stepsolve.model.steps import say
from stepsolve.model.terms import Sym, Term, names_in, rebuild, walk
from stepsolve.model.verdicts import Verdict
from stepsolve.notes import variants
from stepsolve.notes.context import Context, Names, is_indexed, letters, names_of, sides
from stepsolve.notes.notation import implied_meanings
from stepsolve.notes.shapes import fits, sized

_NOT_EVALUATED = ("minover", "maxover", "argmin", "argmax", "prime", "at", "set", "pm", "reals")


@dataclass(frozen=True)
class Reading:
    """``unknown`` names a function that is not defined. Its values are then free names, which can refute nothing."""

    claims: tuple[Relation, ...]
    premises: tuple[Relation, ...]
    scope: Scope
    unknown: str | None = None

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
    most: int = 10,
) -> Outcome:
    """The first reading that is sound; failing that, the plainest one."""
    first = None
    for reading in islice(readings(tuple(claims), tuple(premises), context), most):
        outcome = Outcome(decide(reading, link), reading)
        if outcome.is_sound:
            return outcome
        first = first or outcome
    assert first is not None
    return first


def decide(reading: Reading, link: Link | None = None) -> Verdict:
    scope, premises = reading.scope, list(reading.premises)
    try:
        if premises or len(reading.claims) > 1:
            verdict = implies(premises, list(reading.claims), scope)
        else:
            ((left, sign, right),) = reading.claims
            verdict = decide_link(left, link or Link(sign), right, scope)
    except (Undecided, Undefined) as error:
        verdict = Verdict("unchecked", error.message)
    if reading.unknown and verdict.status not in ("holds", "tested"):
        return Verdict("unchecked", say("value.unknown-function", name=reading.unknown))
    return verdict


def are_consistent(relations: Sequence[Relation], context: Context) -> bool:
    """False only if it is shown that nothing satisfies the relations."""
    reading = plain_reading((), tuple(relations), context)
    try:
        return not is_contradictory(list(reading.premises), reading.scope)
    except (Undecided, Undefined):
        return True


def plain_reading(claims: tuple[Relation, ...], premises: tuple[Relation, ...], context: Context) -> Reading:
    return next(readings(claims, premises, context))


def readings(claims: tuple[Relation, ...], premises: tuple[Relation, ...], context: Context) -> Iterator[Reading]:
    terms = sides((*claims, *premises))
    scope = _with_implied(context.scope, terms, context, firm=True)
    yield from shaped(claims, premises, scope, context)
    used = context.names(*terms).used
    if solved := {key for key in used if key in context.origins and context.origins[key].solved}:
        without = {key: each for key, each in scope.names.items() if key not in solved}
        yield from shaped(claims, premises, replace(scope, names=without), context)
    if (loosely := _with_implied(scope, terms, context, firm=False)).names.keys() != scope.names.keys():
        yield from shaped(claims, premises, loosely, context)
    for change in variants.applicable(terms, context):
        yield from islice(shaped(changed(claims, change), changed(premises, change), scope, context), 1)
    if len(claims) == 1 and (turned := variants.other_layout(claims[0], context)):
        yield from islice(shaped((turned,), premises, scope, context), 1)


def changed(relations: Sequence[Relation], change: Callable[[Term], Term]) -> tuple[Relation, ...]:
    return tuple((change(left), sign, change(right)) for left, sign, right in relations)


def _with_implied(scope: Scope, terms: list[Term], context: Context, firm: bool) -> Scope:
    """The scope with meanings for names such as A₁₂."""
    implied: dict[str, Definition] = {}
    for name in names_of(scope, *terms).free:
        meanings = [meaning for meaning, sure in implied_meanings(name, context) if sure or not firm]
        implied |= {name.key: Definition(meanings[-1 if not firm else 0])} if meanings else {}
    return replace(scope, names=scope.names | implied) if implied else scope


def shaped(
    claims: tuple[Relation, ...], premises: tuple[Relation, ...], scope: Scope, context: Context, scalars: bool = False
) -> Iterator[Reading]:
    """The relations as they stand, with each fitting choice of shapes for their free names."""
    atoms = _Atoms(scope)
    claims, premises = changed(claims, atoms), changed(premises, atoms)
    scope = _narrowed(scope, sides((*claims, *premises)), context)
    relations = (*claims, *premises, *scope.assumptions)
    free = names_of(scope, *sides(relations)).free
    pairs = [(left, right) for left, sign, right in relations]
    found = list(fits(pairs, free, scope, scalars)) if free else []
    unknown = atoms.unknown or next(filter(None, (_unrelated(each, scope) for each in sides(claims))), None)
    for fit in found:
        each = sized(fit, scope)
        sizes = list(dict.fromkeys(names_in(*(size for shape in each.shapes.values() for size in shape))))
        each.counts |= {size.key for size in sizes}
        if Sym("n") in free and Sym("n") not in sizes and not _bounds(relations, scope):
            for size in sizes[:3]:  # n is the order of the matrices, or one of their sizes
                named = replace(each, names=each.names | {"n": Definition(size)})
                yield Reading(claims, premises, named, unknown)
        yield Reading(claims, premises, each, unknown)
    if not found:
        shaped_names = any(each.name.isupper() or each.bold for each in free)
        yield Reading(
            claims, premises, scope, unknown or ("a shape" if shaped_names and _has_matrix_calls(claims) else None)
        )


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
    narrow = replace(scope, names=names, functions=functions, assumptions=assumptions, counts=set())
    bounds = _bounds([(each, "=", each) for each in terms], narrow)
    narrow.counts |= {each.key for each in names_in(*bounds)}
    narrow.positive = scope.positive | {each.key for each in free if each.name == "σ" and not each.sub}
    families = {
        each.name
        for term in (*terms, *(d.term for d in (*names.values(), *functions.values())))
        for each in names_in(term)
        if is_indexed(each)
    }
    for name in free:
        if (
            name.accent == "bar"
            and not name.sub
            and (name.name in families or families and name.name in "xyz" or name.name in names)
        ):
            size = bounds[0] if bounds else context.count
            member = Sym(name.name, (Sym("i"),), bold=name.bold)
            names[name.key] = Definition(t.Frac(t.Big("sum", Sym("i"), build.ONE, size, member), size))
            narrow.counts |= {each.key for each in names_in(size)}
    return narrow


def _unrelated(term: Term, scope: Scope) -> str | None:
    """A derivative by a variable that the body does not show: some name in it must depend on the variable."""
    for each in walk(term):
        if isinstance(each, t.Deriv) and each.wrt:
            free, used = names_of(scope, each.body)
            if not all(name.key in used or name.stem in {x.stem for x in free} for name in names_in(*each.wrt)):
                return min((name.name for name in free), default=None)
    return None


class _Atoms:
    """Puts a free name in place of each value that we cannot work out, such as that of an undefined function."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.found: dict[Term, Sym] = {}
        self.unknown: str | None = None

    def __call__(self, term: Term) -> Term:
        if isinstance(term, t.Num | Sym) or not (name := unknown_in(term, self.scope, deep=False)):
            return term if isinstance(term, t.Num | Sym) else rebuild(term, self)
        self.unknown = self.unknown or name
        indices = tuple(each for each in names_in(*(x for x in walk(term) if isinstance(x, Sym))) if each.key in "ijk")
        return self.found.setdefault(term, Sym(f"value{len(self.found)}", indices))


def unknown_in(term: Term, scope: Scope, deep: bool = True) -> str | None:
    """The name of something in the term that has no meaning we can compute with."""
    for each in walk(term) if deep else [term]:
        match each:
            case t.Apply(head, args) if head.key not in scope.functions or len(
                scope.functions[head.key].parameters
            ) != len(args):
                return head.name
            case t.Call(name) if name in _NOT_EVALUATED:
                return name.removesuffix("over")
            case t.Deriv(body, wrt):
                if isinstance(body, Sym) and body not in wrt and body in names_of(scope, body).free:
                    return body.name
                if inside := unknown_in(body, scope):
                    return inside
    return None


def is_readable(term: Term) -> bool:
    return not any(isinstance(each, t.Text) or each == t.Const("dots") for each in walk(term))
