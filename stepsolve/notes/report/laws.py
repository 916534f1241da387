"""The laws behind a step that holds. They are looked for only when a report is to name them."""

from contextlib import suppress

from stepsolve.laws.paths import context_of, path_between
from stepsolve.limits import work_budget
from stepsolve.meaning.premises import Premises
from stepsolve.meaning.shapes import Misfit
from stepsolve.messages.errors import StepsolveError
from stepsolve.model import build as b
from stepsolve.model.claims import relation
from stepsolve.model.facts import Fact, Property, Relation
from stepsolve.model.steps import Message, say
from stepsolve.model.terms import Apply, Call, Integral, Limit, Matrix, Pow, Sym, Table, Term, Text, walk
from stepsolve.notes.judgement import Shown

_WORK, _MOST_NAMED = 30_000, 4
_ROUTINE = ("reorder", "collect", "simplify", "identity", "zero")
_LAWLESS = Matrix | Table | Apply | Integral | Limit | Text


def laws_behind(step: Shown) -> list[Message]:
    """Empty if the laws of ``prove`` do not lead from one side to the other."""
    parts = [*walk(step.left), *walk(step.right)]
    if any(isinstance(part, _LAWLESS) for part in parts):
        return []
    with suppress(StepsolveError, Misfit), work_budget(_WORK):
        premises = Premises({Sym.from_key(key): shape for key, shape in step.shapes}, _facts(step, parts))
        left, right = (premises.tidy(premises.settled(side)) for side in (step.left, step.right))
        laws = list(dict.fromkeys(move.law for move in path_between(left, right, context_of(premises)) or ()))
        telling = [law for law in laws if law not in _ROUTINE] or laws
        return [say(f"named-law.{'assumption' if law == 'fact' else law}") for law in telling[:_MOST_NAMED]]
    return []


def _facts(step: Shown, parts: list[Term]) -> list[Fact]:
    """What was assumed; and that each inverse and logarithm exists."""
    usable = (
        own for own in step.assumptions if not any(isinstance(part, _LAWLESS) for part in walk(b.plus(*own[::2])))
    )
    facts: list[Fact] = [Relation(relation(*own)) for own in usable if own[1] in ("=", "!=", "<", ">")]
    for part in parts:
        if isinstance(part, Pow) and part.exponent == b.MINUS_ONE:
            facts.append(Property(part.base, "invertible"))
        elif isinstance(part, Call) and part.name == "ln":
            facts.append(Relation(relation(part.args[0], ">", 0)))
    return facts
