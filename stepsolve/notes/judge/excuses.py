"""Reasons why a relation that fails in general may still be what the writer rightly meant."""

from collections.abc import Iterator
from dataclasses import replace

from stepsolve.kernel.evaluation.scope import Definition, Relation
from stepsolve.model import build
from stepsolve.model import terms as t
from stepsolve.model.steps import Message, say
from stepsolve.model.terms import Sym, Term, names_in, walk
from stepsolve.notes.explain.differences import one_edit
from stepsolve.notes.interpret.context import Context, is_indexed, names_of, sides
from stepsolve.notes.interpret.readings import Outcome, Reading, attempt, by_a_matrix, guess, shaped
from stepsolve.notes.judge.judgement import Judgement, Site, judged, undecided

_ORDERS = ("order2", "order3", "order4", "order5")
_OF_DATA, _MEAN = ("normalised", "averaged"), Sym("μ")
_PROPERTIES = ("symmetric", "orthonormal", "idempotent", "commuting", "positive", "invertible", "centred", *_ORDERS)


def holding_if(topic: str, outcome: Outcome) -> tuple[Outcome, Message] | None:
    """The outcome and the assumption in words, if the relation holds when some names have the property."""
    reading = outcome.reading
    for names, assumed in _assumptions(topic, reading):
        scope = reading.scope.plus(assumptions=assumed)
        if topic in _ORDERS:
            scope = scope.plus(
                names={key: Definition(build.term(int(topic[-1]))) for key in scope.counts if "#" in key}
            )
        elif topic == "positive":
            families = [f"{name.stem}_i" for name in names if is_indexed(name)]
            scope = scope.plus(positive=[*(name.key for name in names), *families])
        narrower = replace(reading, scope=scope)
        if (found := Outcome(guess(narrower), narrower)).is_sound:
            key = "check.is-order" if topic in _ORDERS else f"check.is-{topic}"
            return found, say(key, names=names, order=topic[-1])
    return None


def _assumptions(topic: str, reading: Reading) -> Iterator[tuple[list[Sym], list[Relation]]]:
    scope = reading.scope
    terms = sides((*reading.claims, *reading.premises))
    free = sorted(
        (each for each in names_of(scope, *terms).free if each.key not in scope.counts), key=lambda each: each.order
    )
    arrays = [each for each in free if each.key in scope.shapes]
    matrices = [each for each in arrays if scope.shapes[each.key][1] != build.ONE]
    squares = [each for each in matrices if len(set(scope.shapes[each.key])) == 1]
    scalars = [each for each in free if each not in arrays]

    def property_of(name: Sym) -> Relation:
        flipped = build.transpose(name)
        if topic == "orthonormal":
            return t.Mul((flipped, name)), "=", build.IDENTITY if name in matrices else build.ONE
        return (flipped, "=", name) if topic == "symmetric" else (t.Mul((name, name)), "=", name)

    if topic in ("symmetric", "orthonormal", "idempotent"):
        pool = arrays if topic == "orthonormal" else squares
        for names in [
            *([each] for each in pool[:4]),
            *([matrices] if len(matrices) > 1 and set(matrices) <= set(pool) else []),
        ]:
            yield names, list(map(property_of, names))
    elif topic == "commuting" and len(squares) == 2:
        yield squares, [(t.Mul(tuple(squares)), "=", t.Mul(tuple(squares[::-1])))]
    elif topic == "positive" and scalars:
        yield scalars, []
    elif topic == "invertible" and free:
        plain = [each for each in scalars if not is_indexed(each)]
        nonzero = [*plain, *(build.det(t.Mul((build.transpose(each), each))) for each in arrays)]
        yield [*plain, *arrays], [(each, "!=", build.ZERO) for each in nonzero]
    elif topic in ("centred", *_OF_DATA) and (data := [each for each in scalars if is_indexed(each)]) and scope.counts:
        size = Sym.from_key(min(scope.counts, key=lambda key: "#" in key))
        sums = [t.Big("sum", Sym("i"), build.ONE, size, Sym(each.name, (Sym("i"),), each.accent)) for each in data]
        if topic == "centred":
            yield data, [(each, "=", build.ZERO) for each in sums]
        for name, total in zip(data, sums, strict=True):
            if topic == "normalised" and name.name in "pqywαγ":
                yield [name], [(total, "=", build.ONE)]
            elif topic == "averaged" and name.name == "x" and _MEAN in scalars:
                yield [_MEAN], [(total, "=", t.Mul((size, _MEAN)))]
    elif topic in _ORDERS and squares:
        yield squares, []


def granted(site: Site, outcome: Outcome, context: Context) -> Judgement | None:
    """The relation holds under a property that the words of this section state."""
    if site.cues.is_claim or not site.in_chain and isinstance(site.left, Sym):
        return None
    if site.cues.mood == "let" and site.link.sign != "=":  # a range that is supposed must be kept as a condition
        return None
    capitals = {each.name for each in outcome.reading.names.free if each.name.isupper()}
    topics = context.topics | {"symmetric"} if capitals == {"Σ"} else context.topics  # a covariance
    for topic in _PROPERTIES:
        if topic in topics and (found := holding_if(topic, outcome)):
            return judged(found[0].verdict.status, "assumed", assumption=found[1])
    return None


def doubted(site: Site, outcome: Outcome, context: Context, law: Judgement | None) -> Judgement | None:
    """A false claim that is only ``suspect``, because something unsaid or unread may make it true."""
    if site.cues.is_claim:
        return None
    if site.in_chain and not isinstance(site.left, t.Deriv) and (excused := _by_a_fact(site, outcome, context)):
        return excused
    own = outcome.reading.letters(site.left, site.right)
    if own & context.restricted:
        return judged("suspect", "needs-assumption", assumption=say("check.is-restricted"))
    if law or site.cues.for_all is not None:
        return None
    if isinstance(site.left, t.Deriv) and site.left.style != "nabla" and by_a_matrix(outcome.reading):
        turned = build.transpose(site.right)
        if attempt([(site.left, "=", turned)], context, most=1).is_sound:
            return judged("suspect", "derivative-transposed", fix=turned)
    names = names_in(site.left, site.right)
    usually_orthogonal = any(each.name in "QUVW" for each in names)
    for topic in ("symmetric", "positive", *(["orthonormal"] * usually_orthogonal), *_ORDERS[:3]):
        if (topic not in _ORDERS or _has_determinant(site.left)) and (found := holding_if(topic, outcome)):
            return judged("suspect", "needs-assumption", assumption=found[1])
    if "matrix" not in context.topics and not any(each.name in "AB" or each.bold for each in names):
        as_numbers = next(shaped((site.relation,), (), context.scope, context, scalars=True))
        if not as_numbers.scope.shapes and (verdict := guess(as_numbers)).status in ("holds", "tested"):
            return judged(verdict.status, "assumed", assumption=say("check.is-scalar"))
    is_fitted = any(each.accent == "hat" and is_indexed(each) for each in outcome.reading.names.free)
    if site.link.sign != "=" or is_fitted and not one_edit(site, context):  # fitted values meet the normal equations
        return judged("suspect", "needs-assumption", assumption=say("check.is-restricted"))
    return None


def _by_a_fact(site: Site, outcome: Outcome, context: Context) -> Judgement | None:
    """A link that may use what the words say, or what the letters suggest: Σpᵢ = 1, or that μ is the mean."""
    if site.cues.appeals:
        found = undecided(say("check.in-words"))
    elif holding := next(filter(None, (holding_if(topic, outcome) for topic in _OF_DATA)), None):
        found = judged("suspect", "needs-assumption", assumption=holding[1])
    else:
        return None
    return None if one_edit(site, context) else found


def _has_determinant(term: Term) -> bool:
    return any(isinstance(each, t.Call) and each.name in ("abs", "det", "adj", "tr") for each in walk(term))
