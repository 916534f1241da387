"""The way from one term to another: both are rewritten, one law a line, until they meet."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache

from stepsolve.laws import analysis, equations, matrices, measures
from stepsolve.laws.context import Context, Law, Use
from stepsolve.limits import spend
from stepsolve.meaning.premises import Premises
from stepsolve.meaning.products import replaced, unit
from stepsolve.meaning.shapes import Misfit
from stepsolve.messages.errors import Undecided, Undefined
from stepsolve.model import build as b
from stepsolve.model import terms as t
from stepsolve.model.facts import Fact
from stepsolve.model.terms import Sym, Term

_OF_WORDS: tuple[Law, ...] = (matrices.units, matrices.cancelling, equations.facts, matrices.transposing)
LAWS: tuple[Law, ...] = (  # in the order in which they are tried
    equations.definitions,
    *_OF_WORDS,
    measures.norms,
    matrices.adjugating,
    matrices.inverting,
    matrices.conjugating,
    measures.determinants,
    matrices.numbers_first,
    matrices.distributing,
    measures.traces,
    analysis.sigmoids,
    analysis.logarithms,
    analysis.derivatives,
    analysis.sums,
    analysis.expanding_summands,
    measures.turning,
    measures.shifted_determinants,
    equations.collecting,
    equations.inverted_sums,
    analysis.factoring_logarithms,
    analysis.hyperbolics,
    analysis.powers,
    matrices.clearing_inverses,
    measures.factored_determinants,
)
WITH_INVERSES_JOINED = tuple(matrices.joining_inverses if law is matrices.inverting else law for law in LAWS)
_MOST_LINES, _LONGEST_LINE = 60, 2_000


@dataclass(frozen=True, slots=True)
class Move:
    """One law, used on the ``parts`` of a line. A move that ``is_reversed`` is read from after to before."""

    law: str
    before: Term
    after: Term
    parts: tuple[tuple[Term, Term], ...]
    facts: tuple[Fact, ...] = ()
    changes: tuple[tuple[Term, Term], ...] = ()  # the parts, narrowed to what differs
    is_reversed: bool = False


def context_of(premises: Premises, backwards: bool = False) -> Context:
    """With a rule for each equation, for its transpose, and for the inverse of a matrix that is replaced."""
    context = Context(premises, backwards)
    context.simplest = lambda term: simplest(term, context, _OF_WORDS)
    for (left, right), fact in premises.equations.items():
        turned = [(b.transpose(left), b.transpose(right))] if premises.shape(left) and right != b.ZERO else []
        for sides in ((left, right), *turned):
            with suppress(Undecided, Undefined):
                equations.learn(simplest(sides[0], context), simplest(sides[1], context), fact, context)
    context.invertible += [simplest(matrix, context) for matrix in premises.invertible]
    context.bounds += [(simplest(left, context), sign, right) for left, sign, right in premises.bounds]
    context.simplest = cache(context.simplest)
    return context


def simplest(term: Term, context: Context, laws: Sequence[Law] = LAWS) -> Term:
    term = context.premises.tidy(term)
    return [term, *(move.after for move in moves_from(term, context, laws))][-1]


def moves_from(term: Term, context: Context, laws: Sequence[Law] = LAWS) -> Iterator[Move]:
    seen = {term}
    while len(seen) < _MOST_LINES and sum(1 for _ in t.walk(term)) < _LONGEST_LINE:
        options = (_move(law, term, context) for law in laws)
        if not (move := next((own for own in options if own and own.after not in seen), None)):
            return
        yield move
        seen.add(term := move.after)


def _move(law: Law, term: Term, context: Context) -> Move | None:
    """The law at its outermost places. Where it goes by several names, the first that is met is taken."""
    uses: dict[Term, Use] = {}

    def visit(part: Term) -> None:
        spend(1)
        if part in uses or isinstance(part, t.Num):
            return
        use = None
        with suppress(Undecided, Undefined, Misfit):
            use = None if isinstance(part, t.Neg) and law not in _OF_SIGNS else law(part, context)
        if use and all(use.law == other.law for other in uses.values()):
            uses[part] = use
        elif not isinstance(part, Sym):
            for inner in t.children(part):
                visit(inner)

    visit(term)
    if not uses:
        return None
    tidy = context.premises.tidy
    parts = _with_orders(term, {old: tidy(use.term) for old, use in uses.items()}, context)
    facts = tuple(dict.fromkeys(use.fact for use in uses.values() if use.fact))
    changes = tuple(dict.fromkeys(use.stretch or (old, tidy(use.term)) for old, use in uses.items()))
    name = next(iter(uses.values())).law
    return Move(name, term, tidy(replaced(term, parts)), tuple(parts.items()), facts, changes)


_OF_SIGNS = (matrices.distributing, matrices.units)


def _with_orders(term: Term, parts: dict[Term, Term], context: Context) -> dict[Term, Term]:
    """In a trace or a determinant that would be left with no matrix but I, that is written Iₙ."""
    whole = {}
    for part in t.walk(term):
        if isinstance(part, t.Call) and part.name in ("tr", "det", "norm") and part not in parts:
            new = replaced(part.args[0], parts)
            if not context.premises.arrays_in(*_outside_numbers(new, context)) and (
                order := context.order(part.args[0])
            ):
                whole[part] = t.Call(
                    part.name, (context.premises.tidy(replaced(new, {b.IDENTITY: unit(order)})), *part.args[1:])
                )
    return whole | {
        old: new for old, new in parts.items() if old in t.walk(replaced(term, dict.fromkeys(whole, b.ONE)))
    }


def _outside_numbers(term: Term, context: Context) -> list[Term]:
    if not context.shape(term):
        return []
    return (
        [term]
        if isinstance(term, Sym)
        else [own for part in t.children(term) for own in _outside_numbers(part, context)]
    )


def path_between(left: Term, right: Term, context: Context, laws: Sequence[Law] = LAWS) -> list[Move] | None:
    """The fewest moves that join the two; where they meet, collecting may be needed."""
    sources = moves_from(left, context, laws), moves_from(right, context, laws)
    made: tuple[list[Move], list[Move]] = [], []
    lines = [left], [right]
    if (joint := _joint(left, right, context)) is not None:
        return joint
    moving = [0, 1]
    while moving:
        for side in list(moving):
            if not (move := next(sources[side], None)):
                moving.remove(side)
                continue
            made[side].append(move)
            lines[side].append(move.after)
            for place, other in enumerate(lines[1 - side]):
                ends = (move.after, other) if side == 0 else (other, move.after)
                if (joint := _joint(*ends, context)) is not None:
                    del made[1 - side][place:]
                    back = [replace(own, is_reversed=True) for own in made[1]]
                    return [*made[0], *joint, *reversed(back)]
    return None


def _joint(left: Term, right: Term, context: Context) -> list[Move] | None:
    """Brackets about matrices are opened by a step of their own."""
    if left == right:
        return []
    if not context.values.are_equal(left, right) or any(
        _move(matrices.distributing, side, context) for side in (left, right)
    ):
        return None
    return [Move(equations.collecting_law(left, right), left, right, ((left, right),))]
