"""Nothing that a method prints goes unchecked.

The kernel decides claims. Whatever else a step shows (a sentence that asserts something, a number in its words,
conditions that are only stated, a name for a result) must come from a theorem that the step cites.
"""

from collections.abc import Iterator
from typing import Any

from stepsolve.kernel.core.citing import require
from stepsolve.messages import asserts
from stepsolve.model.claims import Chain, Claim, Define, Implication, Optimize, System, Theorem
from stepsolve.model.records import parts_of, terms_in
from stepsolve.model.steps import Label, Message, Step
from stepsolve.model.terms import Apply, Num, Sym, Table, Term, children, names_in, walk
from stepsolve.questions.goal import Goal


def among_words(words: Any) -> Iterator[Any]:
    """The messages, and what stands in them: text, numbers, terms, claims and theorems."""
    if not isinstance(words, list | tuple):
        yield words
    inner = words.args.values() if isinstance(words, Message) else words if isinstance(words, list | tuple) else ()
    for part in inner:
        yield from among_words(part)


def require_backing(step: Step, goal: Goal[Any], letters: frozenset[Sym]) -> None:
    """``letters`` are those of the goal, to which no step may give a value unless a theorem does."""
    said = [*among_words(step.text), *step.claims]
    theorems = [part for part in said if isinstance(part, Theorem)]
    for part in said:
        match part:
            case Message(key):
                require(not asserts(key), f"the theorem behind {key}")
            case int() if not isinstance(part, Label):
                require(False, "the theorem behind a number")
            case System(chains):
                stated = {own for own in parts_of((theorems, goal)) if isinstance(own, Chain)}
                require(set(chains) <= stated, "the theorem behind stated conditions")
            case Optimize():
                require(False, "the goal behind a problem")
            case Chain(_, ()):
                require(part in parts_of(theorems), "the theorem behind a formula")
            case Define():
                _require_result_checked(part, said, theorems, letters)
            case _ if isinstance(part, Term) and _has_number(part):
                require(_is_shown(part, step, goal), "the claim behind a formula")


def _require_result_checked(
    definition: Define, said: list[Any], theorems: list[Theorem], letters: frozenset[Sym]
) -> None:
    """An abbreviation gives a fresh name to a formula in known names. Any other definition states a result."""
    head = definition.name
    names = {head.head} if isinstance(head, Apply) else set(names_in(head))
    if names & letters:
        require(names <= _mentioned(theorems), "the theorem that gives an unknown its value")
    elif not _has_name(definition.chain.terms[1]):
        relations = [part for part in said if isinstance(part, Chain | Implication)]
        relations += [
            Chain(part.chain.terms[1:], ()) for part in said if isinstance(part, Define) and part.chain.links[1:]
        ]
        require(names <= _mentioned([*theorems, *relations]), "the check of a result")


def _mentioned(records: list[Any]) -> set[Sym]:
    terms = terms_in(records)
    return {*names_in(*terms), *(part.head for term in terms for part in walk(term) if isinstance(part, Apply))}


def _has_name(term: Term) -> bool:
    return any(isinstance(part, Sym | Apply) for part in walk(term))


def _has_number(term: Term) -> bool:
    """A subscript is part of a name."""
    return isinstance(term, Num | Table) or not isinstance(term, Sym) and any(map(_has_number, children(term)))


def _is_shown(term: Term, step: Step, goal: Goal[Any]) -> bool:
    claims = [
        claim for own in step.walk() for claim in (*among_words(own.text), *own.claims) if isinstance(claim, Claim)
    ]
    return any(term == part for whole in terms_in((claims, goal)) for part in walk(whole))
