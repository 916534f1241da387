"""What a judged chain tells us for later: definitions, conditions, and the writer's wrong values."""

from dataclasses import replace

from stepsolve.exact.numbers import symbols
from stepsolve.kernel.decide.compare import term_of
from stepsolve.kernel.evaluation.scope import Relation
from stepsolve.meaning.broadcasting import is_ones
from stepsolve.model import build
from stepsolve.model import terms as t
from stepsolve.model.claims import Chain
from stepsolve.model.terms import Sym, Term, names_in, walk
from stepsolve.notes.attempts import are_contradictory
from stepsolve.notes.interpret.context import MOST_NAMES, Context, Seen, is_indexed, letters, sides
from stepsolve.notes.interpret.indices import outside_sums
from stepsolve.notes.interpret.unknowns import is_computable, is_readable, why_unknown
from stepsolve.notes.judge.naming import is_name
from stepsolve.notes.judge.slips import note_wrong_cofactor
from stepsolve.notes.judgement import CONDITION, DEFINITION, FOLLOWS, Judged
from stepsolve.notes.read.prose import Cues
from stepsolve.notes.read.statements import has_matrix

NAMING = ("=", ":=", "approx", "gets")
_STATED = ("=", "!=", "<", "<=", ">", ">=")
_BOUNDS = ("<", "<=", ">", ">=", "in")
_STEPS = ("step", "does-not-follow", "moved-without-sign")
_FOUND_VALUES = (
    *("step", "solution", "eigenvalue", "eigenvector"),
    *("not-a-solution", "not-an-eigenvalue", "not-an-eigenvector", "other-eigenvalue"),
    *("null-vector", "not-a-null-vector", "cofactors", "cofactor"),
)


def learn(chain: Chain, found: list[Judged], cues: Cues, context: Context) -> None:
    for left, link, right in chain.relations():
        if link.sign == "in" and isinstance(left, Sym):
            _member(left, right, context)
    if found:
        _learn_from(chain, found, cues, context)
    _note_ranges(chain, context)


def _learn_from(chain: Chain, found: list[Judged], cues: Cues, context: Context) -> None:
    _remember_matrices(chain, found, context)
    if run := _leading_run(found):
        _bind(run, cues, context)
        _bind_entries(run, context)
        _bind_likelihood(run, context)
        _equate(run, cues, context)
    last, judgement = found[-1]
    names_result = found[-1] not in run and judgement is DEFINITION and context.is_new(last.right)
    if names_result and isinstance(last.left, t.Matrix):  # A → […] = U
        _define(last.right, last.left, frozenset(), True, cues, context)
    state(conditions_in(found), cues, found, context)


def conditions_in(found: list[Judged], namings: bool = False) -> list[Relation]:
    """The relations that are not identities, and so say something about their unknowns."""

    def is_condition(each: Judged) -> bool:
        site, judgement = each
        if judgement is FOLLOWS:
            return not site.in_chain or site.is_last and site.right == build.ZERO
        is_misstep = judgement.code == "sign" and not site.in_chain
        return judgement is CONDITION or judgement.code in _STEPS or is_misstep or namings and judgement is DEFINITION

    return [each.site.relation for each in found if each.site.link.sign in _STATED and is_condition(each)]


def usable(relations: list[Relation], context: Context) -> list[Relation]:
    """Those that were read, and that have an unknown."""
    readable = (relation for relation in relations if all(map(is_readable, sides([relation]))))
    return [relation for relation in readable if context.names(*sides([relation])).free]


def state(relations: list[Relation], cues: Cues, found: list[Judged], context: Context) -> None:
    """Keep conditions. What "if" supposes, and a bound or a property after "let", is also assumed."""
    if cues.denied:
        return
    relations = usable(relations, context)
    for relation in relations:
        if cues.mood == "if" and not cues.general or cues.mood in ("let", "if") and _is_property(relation, context):
            if are_contradictory([relation], context):
                context.scope = replace(context.scope, assumptions=())
            context.assume(relation, supposed=cues.mood == "if")
    derived = any(each.judgement.code in ("step", "solution") for each in found)
    context.state(relations, derived, slipped=any(each.judgement.is_spoiled for each in found))


def _is_property(relation: Relation, context: Context) -> bool:
    """An inequality, or an equation in one matrix or vector, such as WᵀW = I."""
    if relation[1] != "=":
        return True
    parts = [each for side in sides([relation]) for each in walk(side)]
    measured = any(isinstance(each, t.Call) and each.name in ("transpose", "norm") for each in parts)
    capitals = any(each.name.isupper() for part in parts if isinstance(part, t.Call | t.Pow) for each in names_in(part))
    unknowns = letters(name for name in context.names(*sides([relation])).free if not is_ones(name))
    return (measured or capitals) and len(unknowns) == 1


def _member(name: Sym, domain: Term, context: Context) -> None:
    """x ∈ ℝⁿ gives a shape."""
    match domain:
        case Sym("R"):
            sizes: tuple[Term, ...] = ()
        case t.Pow(Sym("R"), size):
            sizes = size.factors if isinstance(size, t.Mul) else (size,)
        case t.Call("reals", args):
            sizes = args
        case _:
            return
    if name.key not in context.scope.names and len(sizes) < 3 and len(context.scope.shapes) < MOST_NAMES:
        context.assume((name, "in", t.Call("reals", sizes)))


def _remember_matrices(chain: Chain, found: list[Judged], context: Context) -> None:
    first, end = chain.terms[0], chain.terms[-1]
    if not isinstance(end, t.Matrix | t.Mul) or not (last := context.matrix(end)):
        return
    context.topics.add("matrix")
    is_reduced = any(link.sign in ("to", "sim") for link in chain.links)
    if is_reduced and any(
        each.judgement.verdict == "wrong" or each.judgement.code == "inferred-operation" for each in found
    ):
        context.spoiled = [last, *context.spoiled[:3]]
        context.slip(build.call("rank", first), build.call("rank", end))
    is_shifted = any(isinstance(part, t.Add) for part in walk(first))  # A − λE is no new subject
    if symbols(*last):
        context.latest = None
    elif min(last.shape) > 1:
        context.see(Seen(last, context.clock), is_subject=not is_reduced and not is_shifted)


def _leading_run(found: list[Judged]) -> list[Judged]:
    """The first sign, if it can name something, and the equals signs that go on from it."""
    run = found[:1] if found[0].site.link.sign in NAMING else []
    for before, each in zip(found, found[1:], strict=False):
        if {before.site.link.sign, each.site.link.sign} - {"=", ":="} or each.site.left != before.site.right:
            break
        run.append(each)
    return run


def _bind(run: list[Judged], cues: Cues, context: Context) -> None:
    """The new names in the run stand for its true value. After a slip, the writer's own value is kept apart."""
    terms = [run[0].site.left, *(each.site.right for each in run)]
    slip = next((k for k, each in enumerate(run) if each.judgement.is_spoiled), None)
    heads = _heads(run, context)
    body = _value(terms[: slip + 1] if slip else terms, run[-1], heads, context)
    sources = context.names(*(each for each in terms if each not in heads)).used
    for head in heads:
        _define(head, body, sources, len(terms) == len(heads) + 1, cues, context)
    written = terms[-2] if run[-1].judgement is CONDITION else terms[-1]
    if slip is not None and is_computable(written, context.scope):
        note_wrong_cofactor(terms[0], written, context)
        for term in filter(names_in, terms[: slip + 1]):
            context.slip(term, written)


def _heads(run: list[Judged], context: Context) -> list[Term]:
    """The names that get a value: the first term, and any new name that a later sign brings in."""
    (site, first), heads = run[0], []
    is_free = site.left in context.names(site.left).free and first is not CONDITION
    is_copy = first is FOLLOWS and has_matrix(site.right)
    is_unknown = not first.is_spoiled or is_copy or bool(context.letters(site.left) & context.unknowns)
    if is_name(site.left) and (first is DEFINITION or first.code in _FOUND_VALUES or is_free and is_unknown):
        heads.append(site.left)
    has_first = bool(heads)
    for site, judgement in run:
        is_value = site.is_last and has_first and not has_matrix(site.left)  # the y of x = y
        if judgement is DEFINITION and context.is_new(site.right) and not is_value:
            heads.append(site.right)
    return heads


def _value(terms: list[Term], last: Judged, heads: list[Term], context: Context) -> Term | None:
    """The last term that was read. In f(x) = x² − 1 = 0, the zero is not what f stands for."""
    if len(terms) > 2 and terms[-1] == last.site.right and last.judgement.verdict != "holds":
        is_set = terms[-1] == build.ZERO or isinstance(terms[0], t.Apply) and not names_in(terms[-1])
        terms = terms[:-1] if is_set and terms[-2] not in heads and context.names(terms[-2]).free else terms
    return next((each for each in reversed(terms) if each not in heads and is_readable(each)), None)


def _define(head: Term, body: Term | None, sources: frozenset[str], bare: bool, cues: Cues, context: Context) -> None:
    """``bare``: the value was only stated, not worked out."""
    name = head.head if isinstance(head, t.Apply) else head
    assert isinstance(name, Sym)
    if body and name.key in context.names(body).used and not context.names(body).free:
        value = context.value(body)  # an update, such as w = w − 0.1g
        body = None if value is None else term_of(value, context.scope)
    is_one_value = isinstance(head, t.Apply) and not (body and names_in(body))  # dim(V) = 3
    if body is None or cues.denied or is_one_value or not _can_stand_for(name, body, context):
        context.forget(name)
        return
    is_scalar = isinstance(head, Sym) and not context.matrix(body)
    is_unknown = (not name.sub or name.name in "xyz") and not name.name.isupper()
    supposed = is_scalar and cues.mood == "if"
    loose = is_scalar and bare and not names_in(body) and is_unknown or supposed and not name.sub
    if cues.governed and name.name.isupper() and not name.sub:  # "when a = 1, A = …" ends with that value of a
        sources |= frozenset(context.suppositions())
    context.define(head, body, sources, loose, supposed, _is_tentative(head, body, cues, context))


def _is_tentative(head: Term, body: Term, cues: Cues, context: Context) -> bool:
    """f(ξ) = 1 − ξ is about one point, and "Y = 0 when X = 1" about one case."""
    if isinstance(head, t.Apply):
        return len(head.args) == 1 and any(map(_is_a_point, names_in(*head.args)))
    return cues.governed and cues.mood not in ("if", "let") and not cues.is_claim and not context.matrix(body)


def _note_ranges(chain: Chain, context: Context) -> None:
    """A bound on x, just before or after a formula in x, may be the range on which that formula holds."""
    if chain.links and all(link.sign in _BOUNDS for link in chain.links):
        context.bounded = context.formula, tuple((left, link.sign, right) for left, link, right in chain.relations())
    formula, bounds = context.bounded
    names = [side for side in sides(bounds) if isinstance(side, Sym)]
    for key, origin in context.origins.items() if context.formula - formula <= 1 else ():
        definition = context.scope.functions.get(key) or context.scope.names.get(key)
        if abs(origin.formula - formula) <= 1 and definition and not set(names).isdisjoint(names_in(definition.term)):
            context.origins[key] = origin._replace(bounds=bounds)


def _is_a_point(argument: Sym) -> bool:
    return argument.name in "abcξηζ" or any(isinstance(index, t.Num) for index in argument.sub)


def _can_stand_for(name: Sym, body: Term, context: Context) -> bool:
    """Not if the name would stand for itself, nor in A = (aᵢⱼ), which only names the entries."""
    free, used = context.names(body)
    is_circular = name in free or bool({name.key, f"{name.key}()"} & used)
    is_circular = is_circular or not name.sub and f"{name.stem}_" in letters(free)  # αᵢ would be an entry of α
    return not is_circular and (
        is_indexed(name) or not any(isinstance(x, Sym) and is_indexed(x) for x in outside_sums(body))
    )


def _equate(run: list[Judged], cues: Cues, context: Context) -> None:
    """What we cannot work out, such as p(y|m) or E[X], stands from now on for what the chain made of it."""
    first, terms = run[0].site.left, [judged.site.right for judged in run]
    is_unknown = (
        isinstance(first, t.Apply) or not isinstance(first, Sym | t.Add) and why_unknown([first], context.scope)
    )
    is_set = len(terms) > 1 and terms[-1] == build.ZERO or isinstance(first, t.Deriv) and terms == [build.ZERO]
    values = list(filter(is_readable, terms[: len(terms) - is_set]))
    is_defined = isinstance(first, t.Apply) and is_computable(first, context.scope)
    if is_unknown and not is_defined and values and not cues.denied and run[0].judgement.code != "exact":
        context.equate(first, values[-1])


def _bind_likelihood(run: list[Judged], context: Context) -> None:
    """ln L = … says what L is, if nothing else has."""
    match run[0].site.left:
        case t.Call("ln" | "log", (Sym("L") | t.Apply(Sym("L")) as head,)) if (
            is_name(head) and "L" not in context.origins
        ):
            value = run[-1].site.right
            if is_computable(value, context.scope) and context.letters(value) and "L" not in context.letters(value):
                context.define(head, build.call("exp", value), context.names(value).used)


def _bind_entries(run: list[Judged], context: Context) -> None:
    """(x, y) = (1, 2) gives each name its value."""
    head = run[0].site.left
    if not isinstance(head, t.Matrix) or run[0].judgement.verdict == "wrong":
        return
    names, value = t.children(head), context.matrix(run[-1].site.right)
    if value and not symbols(*value) and len(names) == len(list(value)) and all(map(context.is_new, names)):
        for name, entry in zip(names, value, strict=True):
            context.define(name, term_of(entry, context.scope))
