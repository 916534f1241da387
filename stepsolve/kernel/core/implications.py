"""Whether conditions follow from conditions: "these equations are equivalent", not "these expressions are equal"."""

from dataclasses import replace

from stepsolve.kernel.core.provisos import provisos_of
from stepsolve.kernel.decide.differentials import as_derivatives, varying
from stepsolve.kernel.decide.equations import proof_of
from stepsolve.kernel.decide.trials import tried
from stepsolve.kernel.evaluation.scope import Relation, Scope, sides
from stepsolve.messages.errors import Undecided
from stepsolve.model.claims import relation
from stepsolve.model.steps import say
from stepsolve.model.verdicts import SOUND, Verdict


def implies(premises: list[Relation], claims: list[Relation], scope: Scope) -> Verdict:
    """The claims are defined, and true, wherever the premises are. So dividing by x is never free."""
    verdict = where_defined(premises, claims, scope)
    if verdict.status not in SOUND or not (owed := unpaid(premises, claims, scope)):
        return verdict
    provisos = tuple(relation(*proviso) for proviso in owed)
    return Verdict("unchecked", say("kernel.provided"), provisos=provisos, by=verdict.by)


def unpaid(premises: list[Relation], claims: list[Relation], scope: Scope) -> list[Relation]:
    """The provisos of the claims that the premises, with their own provisos, are not shown to give."""
    scope = scope.counting(*sides((*premises, *claims)))
    given = [*premises, *provisos_of(sides((*premises, *scope.assumptions)))]
    wanted = [proviso for proviso in provisos_of(sides(claims)) if proviso not in (*given, *scope.assumptions)]
    return [proviso for proviso in wanted if not (proof_of([], [proviso], scope) or proof_of(given, [proviso], scope))]


def where_defined(premises: list[Relation], claims: list[Relation], scope: Scope) -> Verdict:
    """The claims follow wherever their terms have values. A proof gives ``holds``; trials give at most ``tested``."""
    scope = scope.counting(*sides((*premises, *claims)))
    if reason := proof_of(premises, claims, scope):
        verdict = Verdict("holds", by=reason)
    elif premises or len(claims) != 1 or not varying(claims, scope):
        verdict = tried(claims, scope, premises)
    else:
        claim, inner, certain = as_derivatives(claims[0], scope)
        if (verdict := where_defined([], [claim], inner)).status == "wrong" and not certain:
            raise Undecided("kernel.no-variable")
    return carrying_provisos(verdict, claims)


def carrying_provisos(verdict: Verdict, claims: list[Relation]) -> Verdict:
    return replace(verdict, provisos=tuple(relation(*proviso) for proviso in provisos_of(sides(claims))))
