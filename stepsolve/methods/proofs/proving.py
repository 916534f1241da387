"""Prove each sign of a chain, or refute one and look for the assumption that is missing."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations, product

from stepsolve.laws.context import Context
from stepsolve.laws.paths import LAWS, WITH_INVERSES_JOINED, Move, context_of, path_between
from stepsolve.meaning.letters import letters_of
from stepsolve.meaning.premises import Premises, premises_of
from stepsolve.meaning.setting import inverted, measured
from stepsolve.meaning.shapes import Misfit
from stepsolve.messages.errors import Undecided, Undefined
from stepsolve.methods.proofs.counterexamples import counterexample, has_example, holds_at
from stepsolve.methods.worksheet import Worksheet
from stepsolve.model import build as b
from stepsolve.model.claims import System, relation
from stepsolve.model.facts import Relation
from stepsolve.model.steps import Label, Work, say
from stepsolve.model.terms import Deriv, Mul, Sym, Term, walk
from stepsolve.model.theorems.proofs import Cancelled, Rewritten
from stepsolve.questions.proofs import Assertion, Conclusion, Counterexample, Proof, Repair

_MOST_MARKED, _MOST_REPAIRS = 2, 16
_UNMARKED = ("definition", "fact", "collect", "simplify", "identity", "zero", "distributive")


def prove(sheet: Worksheet, goal: Assertion) -> Work:
    premises = premises_of(goal)
    proofs = list(_proofs(goal, premises))
    unproved = tuple(place for place, proof in enumerate(proofs) if proof is None)
    examples = (counterexample(goal, place, premises) for place in unproved)
    example = next(filter(None, examples), None)
    for place, proof in enumerate(proofs[: example.place] if example else proofs):
        if proof and goal.claim.links[1:]:
            with sheet.inside(say("prove.sign", number=Label(place + 1))), sheet.continuing():
                _write(sheet, proof)
        elif proof:
            _write(sheet, proof)
    if example:
        sheet.answer(Conclusion("false", example, _repair(goal, premises, example)))
    else:
        sheet.answer(Conclusion("undecided" if unproved else "proved", unproved=unproved))
    return sheet.work("prove.title")


def _write(sheet: Worksheet, proof: Proof) -> None:
    if isinstance(last := proof[-1], Cancelled):
        sheet.step(say("prove.multiply-left" if last.on_left else "prove.multiply-right"))
    for step in proof:
        sheet.step(step, System((step.line,)))


def _proofs(goal: Assertion, premises: Premises) -> Iterator[Proof | None]:
    has_ties = bool(premises.sizes or premises.equations)
    contexts = [context_of(premises, backwards) for backwards in (False, True)[: 1 + has_ties]]
    for left, link, right in goal.claim.relations():
        proof = None
        with suppress(Undecided, Undefined, Misfit):
            proof = _proof(left, right, contexts) if link.sign == "=" else None
        yield proof


def _proof(left: Term, right: Term, contexts: Sequence[Context]) -> Proof | None:
    """Directly; or else with both sides multiplied by a matrix whose inverse stands in them."""
    premises = contexts[0].premises
    for laws, context in product((LAWS, WITH_INVERSES_JOINED), contexts):
        if (path := path_between(left, right, context, laws)) is not None:
            return _steps(path)
    shape = premises.shape(b.plus(left, right)) if b.ZERO not in (left, right) else premises.shape(b.add(left, right))
    sides = [premises.opened(left), premises.opened(right)]
    adjugated = filter(contexts[0].is_invertible, (call.args[0] for call in measured(sides, "adj")))
    for factor in dict.fromkeys([*inverted(sides), *adjugated]) if shape else ():
        for on_left in (True, False):
            if shape and premises.order(factor) == shape[not on_left]:
                first, second = (
                    premises.tidy(Mul((factor, side) if on_left else (side, factor))) for side in (left, right)
                )
                for context in contexts:
                    if (path := path_between(first, second, context)) is not None:
                        return (*_steps(path), Cancelled(relation(left, "=", right), factor, on_left))
    return None


def _steps(path: Sequence[Move]) -> Proof:
    """From the right side, if that is the one that most of the laws simplify."""
    if 2 * sum(move.is_reversed for move in path) > len(path):
        path = [replace(move, is_reversed=not move.is_reversed) for move in reversed(path)]
    return tuple(map(_step, path))


def _step(move: Move) -> Rewritten:
    way = -1 if move.is_reversed else 1
    start, end = (move.before, move.after)[::way]
    changes = move.changes
    is_marked = move.law not in _UNMARKED and len(changes) <= _MOST_MARKED and (move.before, move.after) not in changes
    marked = tuple(relation(old, "=", new) for old, new in changes) if is_marked else ()
    parts = tuple(relation(old, "=", new) for old, new in move.parts)
    return Rewritten(relation(start, "=", end), parts, move.law, move.facts, marked)


def _repair(goal: Assertion, premises: Premises, example: Counterexample) -> Repair | None:
    """An assumption counts only if it rules out the example, and can hold together with the facts."""
    candidates = [fact for fact in _usual_assumptions(goal, premises) if not holds_at(example, fact)]
    for fact in candidates[:_MOST_REPAIRS]:
        stronger = premises_of(goal, fact)
        proofs = list(_proofs(goal, stronger))
        if None not in proofs and has_example(goal, stronger):
            return Repair(fact, tuple(step for proof in proofs for step in proof or ()))
    return None


def _usual_assumptions(goal: Assertion, premises: Premises) -> Iterator[Relation]:
    """That matrices commute, are symmetric or have orthonormal columns; that vectors are orthogonal or of length 1;
    that a number is positive."""
    terms = list(map(premises.opened, goal.claim.terms))
    varied = {name for term in terms for part in walk(term) if isinstance(part, Deriv) for name in part.wrt}
    names: list[Sym] = [name for name in letters_of(*terms) if name in goal.sizes and name not in varied]
    squares, columns = list(filter(premises.order, names)), list(filter(premises.is_column, names))
    equations: list[tuple[Term, Term]] = []
    for first, second in combinations(squares, 2):
        equations += [(Mul((first, second)), Mul((second, first)))] * (goal.sizes[first] == goal.sizes[second])
    equations += [(b.transpose(name), name) for name in squares]
    for first, second in combinations(columns, 2):
        equations += [(Mul((b.transpose(first), second)), b.ZERO)] * (goal.sizes[first] == goal.sizes[second])
    equations += [(Mul((b.transpose(name), name)), b.ONE if name in columns else b.IDENTITY) for name in names]
    equations += [(b.power(name, 2), name) for name in squares]
    yield from (Relation(relation(left, "=", right)) for left, right in equations)
    yield from (
        Relation(relation(name, ">", 0)) for name in letters_of(*terms) if name not in (*goal.sizes, *goal.counts)
    )
