"""The sigmoid under its usual name σ, which the Problem then defines."""

from dataclasses import fields, is_dataclass, replace
from typing import Any

from stepsolve.model import build as b
from stepsolve.model.claims import define
from stepsolve.model.operators import written_out
from stepsolve.model.records import terms_in
from stepsolve.model.steps import say
from stepsolve.model.terms import Apply, Call, Sym, Term, names_in, rebuild
from stepsolve.questions.goal import Posed

SIGMA = Sym("σ")


def with_sigma(posed: Posed) -> Posed:
    """Unchanged if it has no sigmoid, or if σ is one of its letters."""
    taken = {name.name for name in names_in(*terms_in(posed.goal))}
    if SIGMA.name in taken or (work := _renamed(posed.work)) == posed.work:
        return posed
    goal, point = _renamed(posed.goal), b.first_free("tus", taken)
    meaning = define(Apply(SIGMA, (point,)), written_out(b.call("sigmoid", point)))
    notes = (note for note in goal.notes if note.key != "read.as-sigmoid")
    return Posed(replace(goal, notes=(say("grad.sigma", meaning=meaning), *notes)), work)


def _renamed(item: Any) -> Any:
    if isinstance(item, Term):
        item = rebuild(item, _renamed)
        return Apply(SIGMA, item.args) if isinstance(item, Call) and item.name == "sigmoid" else item
    if isinstance(item, tuple | list):
        return type(item)(map(_renamed, item))
    if isinstance(item, dict):
        return {key: _renamed(value) for key, value in item.items()}
    if is_dataclass(item) and not isinstance(item, type):
        return replace(item, **{own.name: _renamed(getattr(item, own.name)) for own in fields(item) if own.init})
    return item
