"""Every way to change one number, or one status, in what a method hands to the kernel."""

import typing
from collections.abc import Mapping
from dataclasses import dataclass, fields, is_dataclass, replace
from fractions import Fraction
from functools import cache

from stepsolve.model import certificates
from stepsolve.model.claims import Chain, Link, System, Theorem
from stepsolve.model.steps import Answered, Label, Step, Work
from stepsolve.model.terms import Matrix, Mul, Num, Sym, Table, Term, walk
from stepsolve.model.theorems.convexity import Curved
from stepsolve.model.theorems.derivations import Square
from stepsolve.model.theorems.optimality import GlobalOptimum
from stepsolve.model.theorems.programs import Point
from stepsolve.model.theorems.spectral import Definite, Definiteness
from stepsolve.questions.calculations import Evaluated

# Fields that choose a layout, or which of several sound arguments is given; and pictures, which claim nothing.
NOT_MATHEMATICS = {
    Matrix: {"bar", "pivots", "inline"},
    Link: {"at"},
    System: {"braced"},
    Step: {"role", "detail"},
    Work: {"method", "figures"},
    Point: {"rounded"},
    Definite: {"by"},
    Curved: {"test"},
    Square: {"is_vector"},
    GlobalOptimum: {"by"},
}
# What these say when false follows from what they say when true, as "convex" does from "strictly convex".
STRENGTHENERS = {"strict", "strictly", "only", "positive", "whole"}
# A step's theorem prints nothing of these; tests/optimization spoils them.
EVIDENCE = certificates.Convexity | certificates.Certificate | certificates.Minimizer | certificates.Primal
OPPOSITES = {"<": ">", ">": "<", "<=": ">", ">=": "<", "!=": "="}


@dataclass(frozen=True)
class Spoiled:
    """``path`` holds, from the outside in, each part that was changed: (as it was, as it is)."""

    path: tuple

    @property
    def whole(self):
        return self.path[0][1]

    def innermost(self, kind):
        return next((pair for pair in reversed(self.path) if isinstance(pair[0], kind)), None)

    def outermost(self, kind):
        return next((pair for pair in self.path if isinstance(pair[0], kind)), None)


def spoilings(node, in_answer=False):
    for changed, path in _changes(node, in_answer):
        yield Spoiled(((node, changed), *path))


def _has_number(term):
    return any(isinstance(part, Num) for part in walk(term))


def _changes(node, in_answer):
    if isinstance(node, Label | Sym) or isinstance(node, EVIDENCE) and not in_answer:
        return
    if in_answer and isinstance(node, Chain) and node.links and not _has_number(node.terms[-1]):
        doubled = Mul((Num(Fraction(2)), node.terms[-1]))  # so that a formula of letters alone can fail too
        yield replace(node, terms=(*node.terms[:-1], doubled)), ((node.terms[-1], doubled),)
    if isinstance(node, bool):
        yield not node, ()
    elif isinstance(node, int):
        yield node + 1, ()
    elif isinstance(node, Num):
        yield replace(node, value=node.value + Fraction(1, 10 ** (node.places or 0))), ()
    elif isinstance(node, Table):
        yield Table(((node.rows[0][0] + 1, *node.rows[0][1:]), *node.rows[1:])), ()
    elif isinstance(node, list | tuple):
        for k, part in enumerate(node):
            yield from (
                (type(node)([*node[:k], own.whole, *node[k + 1 :]]), own.path) for own in spoilings(part, in_answer)
            )
    elif isinstance(node, Mapping):
        for key, part in node.items():
            yield from (({**node, key: own.whole}, own.path) for own in spoilings(part, in_answer))
    elif is_dataclass(node):
        yield from _changed_fields(node, in_answer or isinstance(node, Answered))


def _changed_fields(node, in_answer):
    for field in fields(node):
        value = getattr(node, field.name)
        if (
            field.name in (*NOT_MATHEMATICS.get(type(node), ()), "wording", "lemmas")
            or field.name in STRENGTHENERS
            and value is True
        ):
            continue
        for own in spoilings(value, in_answer):
            yield replace(node, **{field.name: own.whole}), own.path
        for status in _other_statuses(node, field.name, value):
            yield replace(node, **{field.name: status}), ((value, status),)


def _other_statuses(node, name, value):
    """The other words that a field may hold; "there is none" for an answer; and a relation turned round."""
    if isinstance(node, Link):
        return [OPPOSITES[value]] if name == "sign" and value in OPPOSITES else []
    if isinstance(node, Answered):
        options = typing.get_args(Definiteness) if isinstance(value, str) else [None]
    elif isinstance(node, Term) or type(node).__module__.endswith(("model.claims", "model.steps")):
        options = ()
    else:
        options = _options(type(node), name)
    return [option for option in options if option != value]


@cache
def _options(kind, name):
    hint = typing.get_type_hints(kind)[name]
    members = [hint] if typing.get_origin(hint) is typing.Literal else typing.get_args(hint)
    words = [word for own in members if typing.get_origin(own) is typing.Literal for word in typing.get_args(own)]
    says_only_less = name == "proof" or (kind, name) == (Evaluated, "name")
    may_be_absent = type(None) in members and not issubclass(kind, Theorem) and not says_only_less
    return [*words, *([None] if may_be_absent else [])]
