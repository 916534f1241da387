"""Write the start of a solution: the standard form, the Lagrangian and the KKT conditions."""

from collections.abc import Sequence

from stepsolve.methods.optimization.standard import Standard
from stepsolve.methods.optimization.writing import opened, weighted
from stepsolve.model import build as b
from stepsolve.model.claims import Chain, System, chain, define, relation
from stepsolve.model.steps import Message, say
from stepsolve.model.terms import Deriv, Term
from stepsolve.model.theorems.programs import Conditions, Lagrangian, StandardForm, Strict

_MOST_LISTED = 2  # inequalities whose conditions are each written out


def signed_name(problem: Standard) -> Term:
    """What is minimized."""
    return b.neg(problem.f_name) if problem.program.maximize else problem.f_name


def write_standard_form(problem: Standard, lagrangian: bool = True) -> None:
    """The constraints as functions, and the Lagrangian if it is wanted."""
    if not problem.gs:
        return
    kinds = (
        "both" if problem.inequalities and problem.equations else "equations" if problem.equations else "inequalities"
    )
    form = say(f"opt.standard-{kinds}" + "-one" * (len(problem.gs) == 1))
    flipped = (
        say("opt.flipped", function=problem.f_name, opposite=signed_name(problem)) if problem.program.maximize else ""
    )
    definitions = [define(name, term) for name, term in zip(problem.names, problem.terms, strict=True)]
    problem.sheet.step(
        say("opt.standard", form=form, flipped=flipped if lagrangian else ""),
        *definitions,
        StandardForm(tuple(problem.names)),
    )
    if strict := problem.constraints(k for k, sign in enumerate(problem.signs) if sign == "<"):
        problem.sheet.note(Strict(strict))
    if lagrangian:
        named = b.add(signed_name(problem), *map(b.mul, problem.multipliers, problem.names))
        opened = b.add(problem.objective, *map(weighted, problem.multipliers, problem.terms))
        problem.sheet.note(
            Lagrangian(problem.l_name, tuple(problem.multipliers)), define(problem.l_name, named, opened)
        )


def partials(problem: Standard, active: Sequence[int]) -> list[Term]:
    """The partial derivatives of the Lagrangian, with the other multipliers zero."""
    own, *normals = problem.gradients

    return [
        b.add(opened(own[j]), *(weighted(problem.multipliers[k], opened(normals[k][j])) for k in active))
        for j in range(problem.size)
    ]


def write_partials(problem: Standard, key: Message | str) -> list[Term]:
    found = partials(problem, range(len(problem.gs)))
    name = problem.l_name if problem.gs else signed_name(problem)
    problem.sheet.step(key, *(chain(Deriv(name, (x,)), each) for x, each in zip(problem.variables, found, strict=True)))
    return found


def write_conditions(problem: Standard) -> None:
    found = write_partials(problem, "kkt.differentiate" if problem.size > 1 else "kkt.differentiate-one")
    if not problem.gs:
        return
    groups: list[tuple[str, list[Chain]]] = [
        ("stationarity", [relation(each, "=", 0) for each in found if each != b.ZERO])
    ]
    limits = [(problem.multipliers[k], problem.terms[k], problem.signs[k]) for k in problem.inequalities]
    general = None
    if len(limits) > _MOST_LISTED:
        k, index = problem.inequalities[0], problem.sheet.fresh("i", "j", "k").name
        general = b.sym(problem.multipliers[k].name, index), b.sym(problem.names[k].name, index)
        limits = [(*general, "<=")]
    primal = [relation(term, sign, 0) for _, term, sign in limits]
    groups.append(("primal", [*primal, *(relation(problem.terms[k], "=", 0) for k in problem.equations)]))
    groups.append(("dual", [relation(name, ">=", 0) for name, _, _ in limits]))
    groups.append(("slackness", [relation(weighted(name, term), "=", 0) for name, term, _ in limits]))
    labels: list[Message | None] = [None if k else say(f"kkt.{key}") for key, own in groups for k in range(len(own))]
    system = System(tuple(each for _, own in groups for each in own), True, tuple(labels))
    problem.sheet.note(Conditions(system, tuple(problem.multipliers), general, bool(limits)), system)
