"""A derivative by a general entry, such as wⱼ, is tried at one entry: by w₁, in sums that are long enough."""

from dataclasses import replace
from typing import TypeGuard

from stepsolve.kernel.evaluation.scope import Relation
from stepsolve.model import build
from stepsolve.model.terms import Big, Deriv, Num, Sym, Term, children, names_in, rebuild
from stepsolve.notes.interpret.context import is_indexed, sides


def is_index(part: Term) -> TypeGuard[Sym]:
    """Of a part of a subscript: whether it is a letter that counts, and no label."""
    return isinstance(part, Sym) and not part.accent and not part.bold


def free_indices(claims: tuple[Relation, ...]) -> dict[Term, Term]:
    """A different number for each index outside the sums, if a derivative is taken by a name that has one."""
    outside = [part for side in sides(claims) for part in outside_sums(side)]
    variables = [name for each in outside if isinstance(each, Deriv) for name in names_in(*each.wrt)]
    if not any(map(is_indexed, variables)):
        return {}
    names = [*variables, *(each for each in outside if isinstance(each, Sym))]
    indices = dict.fromkeys(index for name in names if is_indexed(name) for index in names_in(*name.sub))
    return {index: build.term(number) for number, index in enumerate(indices, 1)}


def outside_sums(term: Term) -> list[Term]:
    """The term and those of its parts that stand in no sum."""
    parts = [] if isinstance(term, Big | Sym | Num) else children(term)
    return [term, *(each for part in parts for each in outside_sums(part))]


def at_indices(term: Term, numbers: dict[Term, Term]) -> Term:
    """The term with numbers for its indices, except in a sum over one of them."""
    if isinstance(term, Sym):
        return replace(term, sub=tuple(numbers.get(each, each) for each in term.sub))
    inner = {index: each for index, each in numbers.items() if not isinstance(term, Big) or index != term.index}
    return rebuild(term, lambda part: at_indices(part, inner))
