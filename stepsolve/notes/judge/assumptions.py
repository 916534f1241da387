"""The ordinary assumptions under which a relation that is false in general may be true."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

from stepsolve.kernel.evaluation.scope import Definition, Relation
from stepsolve.model import build
from stepsolve.model import terms as t
from stepsolve.model.steps import Message, say
from stepsolve.model.terms import Sym
from stepsolve.notes.attempts import Outcome, decide, has_kinks, searching
from stepsolve.notes.interpret.context import Context, is_indexed, names_of, sides
from stepsolve.notes.interpret.readings import Reading
from stepsolve.notes.interpret.unknowns import is_moment
from stepsolve.notes.judgement import Judgement, Site, judged

ORDERS = ("order2", "order3", "order4", "order5")
USUAL = ("symmetric", "positive", "orthonormal", "commuting", "independent", *ORDERS)
"""Writers often leave these unsaid."""
OF_SQUARES = ("idempotent",)
OF_DATA = ("normalised", "averaged")
_STATED = (*USUAL, "idempotent", "invertible", "centred")
_SEARCH = 20_000  # units of work
_MEAN = Sym("μ")


def holding_if(topics: Iterable[str], outcome: Outcome, most: int = 2) -> tuple[Outcome, Message] | None:
    """The first property of some names under which the relation holds, and that assumption in words."""
    for topic in topics:
        for reading in outcome.failures[:most]:
            for names, narrower in _narrowed(topic, reading):
                if (found := Outcome(decide(narrower), narrower)).is_sound:
                    key = "check.is-order" if topic in ORDERS else f"check.is-{topic}"
                    return found, say(key, names=names, order=topic[-1])
    return None


def granted(site: Site, outcome: Outcome, context: Context) -> Judgement | None:
    """The relation holds under a property that the words of this section state. Σ is a covariance."""
    if site.cues.is_alone or not site.in_chain and isinstance(site.left, Sym):
        return None
    if site.cues.mood == "let" and site.link.sign != "=":  # a range that is supposed must be kept as a condition
        return None
    is_covariance = {name.name for name in outcome.reading.names.free if name.name.isupper()} == {"Σ"}
    stated = (topic for topic in _STATED if topic in context.topics or topic == "symmetric" and is_covariance)
    found = searching(partial(holding_if, stated, outcome), _SEARCH)
    return found and judged(found[0].verdict.status, "assumed", assumption=found[1])


def as_stated(outcome: Outcome, context: Context) -> list[Reading]:
    """The plainest reading, with each property that the words state given to all that can have it.

    A derivative that is one edit from the formula for symmetric matrices is right for none.
    """
    is_derivative = isinstance(outcome.reading.claims[0][0], t.Deriv)
    topics = context.topics | ({"symmetric"} if is_derivative else set())
    stated = (topic for topic in ("symmetric", "independent") if topic in topics)
    return [reading for topic in stated for _, reading in list(_narrowed(topic, outcome.failures[0]))[-1:]]


def _narrowed(topic: str, reading: Reading) -> Iterator[tuple[list[Sym], Reading]]:
    scope = reading.scope
    free = names_of(scope, *sides((*reading.claims, *reading.premises))).free
    names = sorted((name for name in free if name.key not in scope.counts), key=lambda name: name.order)
    arrays = [name for name in names if name.key in scope.shapes or name.sub and f"{name.stem}_" in scope.shapes]
    scalars = [name for name in names if name not in arrays]
    if topic == "independent":
        moments = [part.head.name for part in reading.parts if isinstance(part, t.Apply) and is_moment(part)]
        is_beside_variances = "Cov" in moments and len(set(moments)) > 1  # so the writer does not take it for zero
        yield from [(names, replace(reading, independent=True))] if moments and not is_beside_variances else []
    elif topic == "positive":
        keys = [*(name.key for name in scalars), *(f"{name.stem}_i" for name in scalars if name.sub)]
        is_identity = not reading.premises and all(sign == "=" for _, sign, _ in reading.claims)
        if scalars and (not is_identity or has_kinks(reading) or _has_roots(reading)):
            yield scalars, replace(reading, scope=scope.plus(positive=keys))
    elif topic in ORDERS:
        sizes = {key: Definition(build.term(int(topic[-1]))) for key in scope.counts if "#" in key}
        if sizes and any(
            isinstance(part, t.Call) and part.name in ("abs", "det", "adj", "tr") for part in reading.parts
        ):
            yield arrays, replace(reading, scope=scope.plus(names=sizes))
    else:
        found = (
            _of_arrays(topic, arrays, reading) if topic in _OF_ARRAYS else _of_scalars(topic, scalars, arrays, reading)
        )
        yield from ((chosen, replace(reading, scope=scope.plus(assumptions=facts))) for chosen, facts in found)


def _has_roots(reading: Reading) -> bool:
    """A negative factor cannot be taken under a root."""
    powers = (part.exponent for part in reading.parts if isinstance(part, t.Pow))
    has_fractions = any(isinstance(power, t.Frac) or isinstance(power, t.Num) and power.value % 1 for power in powers)
    return has_fractions or any(isinstance(part, t.Call) and part.name in ("sqrt", "root") for part in reading.parts)


_OF_ARRAYS = ("symmetric", "orthonormal", "idempotent", "commuting")


def _of_arrays(topic: str, arrays: list[Sym], reading: Reading) -> Iterator[tuple[list[Sym], list[Relation]]]:
    shapes = {name: reading.scope.shapes.get(name.key) or reading.scope.shapes[f"{name.stem}_"] for name in arrays}
    matrices = [name for name in arrays if shapes[name][1] != build.ONE]
    squares = [name for name in matrices if len(set(shapes[name])) == 1]
    if topic == "commuting":
        if len(squares) == 2:
            yield squares, [(t.Mul(tuple(squares)), "=", t.Mul(tuple(squares[::-1])))]
        return

    def property_of(name: Sym) -> Relation:
        flipped = build.transpose(name)
        if topic == "orthonormal":
            return t.Mul((flipped, name)), "=", build.IDENTITY if name in matrices else build.ONE
        return (flipped, "=", name) if topic == "symmetric" else (t.Mul((name, name)), "=", name)

    pool = [name for name in arrays if _is_paired(name, reading)] if topic == "orthonormal" else squares
    for names in [*([name] for name in pool[:3]), *([pool] if len(pool) > 1 else [])]:
        yield names, list(map(property_of, names))


def _is_paired(name: Sym, reading: Reading) -> bool:
    """Whether its length or its angles can matter: it is measured, or occurs twice."""
    measures = (part for part in reading.parts if isinstance(part, t.Call) and part.name in ("norm", "abs", "det"))
    return reading.parts.count(name) > 1 or any(name in part.args for part in measures)


def _of_scalars(
    topic: str, scalars: list[Sym], arrays: list[Sym], reading: Reading
) -> Iterator[tuple[list[Sym], list[Relation]]]:
    data = list(filter(is_indexed, scalars))
    bounds = (part.upper for part in reading.parts if isinstance(part, t.Big) and part.upper)
    size = next(bounds, None)

    def adds_up(name: Sym, total: t.Term) -> Relation:
        return t.Big("sum", Sym("i"), build.ONE, size, Sym(name.name, (Sym("i"),), name.accent)), "=", total

    if topic == "invertible" and reading.premises:
        plain = [name for name in scalars if name not in data]
        nonzero = [*plain, *(build.det(t.Mul((build.transpose(name), name))) for name in arrays)]
        yield [*plain, *arrays], [(term, "!=", build.ZERO) for term in nonzero]
    elif topic == "centred" and data and size:
        yield data, [adds_up(name, build.ZERO) for name in data]
    elif topic == "normalised" and size:
        yield from (([name], [adds_up(name, build.ONE)]) for name in data if name.name in "pqywαγ")
    elif topic == "averaged" and size and _MEAN in scalars:
        yield from (([_MEAN], [adds_up(name, t.Mul((size, _MEAN)))]) for name in data if name.name == "x")
