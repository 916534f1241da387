"""Decide a claim, and let it take effect on the scope."""

import importlib
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from stepsolve.exact.generators import symbol
from stepsolve.exact.projected import Projected
from stepsolve.kernel.compare import term_of
from stepsolve.kernel.evaluate import Evaluator
from stepsolve.kernel.links import decide_link
from stepsolve.kernel.roots import decide_roots
from stepsolve.kernel.rows import specialise
from stepsolve.kernel.rules import Refuted
from stepsolve.kernel.scope import Definition, Relation, Scope
from stepsolve.kernel.values import as_matrix, has_symbols
from stepsolve.messages.errors import Undecided, Undefined
from stepsolve.model import build
from stepsolve.model.claims import Assume, Chain, Claim, Conclusion, Define, Implication, Quoted, Roots, System
from stepsolve.model.steps import Projection, Vector, say
from stepsolve.model.terms import Apply, Call, Matrix, Sym, Term, names_in
from stepsolve.model.verdicts import GIVEN, HOLDS, Verdict, weakest


def decide(claim: Claim, scope: Scope) -> list[Verdict]:
    """A verdict for each link of a chain, each arrow of an implication, or the one claim."""
    try:
        match claim:
            case Chain():
                return [decide_link(*each, scope) for each in claim.relations()]
            case Define(chain):
                return _definition(chain, scope)
            case System():
                return [GIVEN]
            case Assume(system):
                for relation in relations(system):
                    assume(relation, scope)
                return [GIVEN]
            case Implication():
                return _implication(claim, scope)
            case Roots():
                return [decide_roots(claim, scope)]
            case Conclusion(rule, premises):
                return [apply_rule(rule, premises, scope)]
    except Undecided as error:
        return [Verdict("unchecked", error.message)]
    except Undefined as error:
        return [Verdict("wrong", error.message, "undefined")]


def relations(system: System) -> list[Relation]:
    return [(left, link.sign, right) for chain in system.chains for left, link, right in chain.relations()]


def define(head: Term, body: Term, scope: Scope) -> None:
    """Let a name, a vector of names, a function p(λ) or an indexed family ŷᵢ stand for the term."""
    if isinstance(head, Apply):
        scope.functions[head.head.key] = Definition(body, tuple(each for each in head.args if isinstance(each, Sym)))
        return
    if isinstance(head, Matrix):
        names, value = [each for row in head.rows for each in row], as_matrix(Evaluator(scope)(body))
        if (len(head.rows), len(head.rows[0])) != value.shape:
            raise Undefined("kernel.wrong-shape")
        for name, entry in zip(names, value, strict=True):
            define(name, term_of(entry, scope), scope)
        return
    if not isinstance(head, Sym):
        raise Undecided("kernel.not-a-name")
    indices = tuple(each for each in head.sub if isinstance(each, Sym) and each.name in "ijkl")
    if indices and indices == head.sub and any(set(indices) & set(names_in(*each.sub)) for each in names_in(body)):
        scope.families[head.stem, len(indices)] = Definition(body, indices)
        return
    evaluator, closed = Evaluator(scope), None
    with suppress(Undecided, Undefined):
        found = evaluator(body)
        closed = None if evaluator.free or has_symbols(found) else found
    scope.names[head.key] = Definition(body, (), closed, frozenset(evaluator.used - {head.key}))


def _definition(chain: Chain, scope: Scope) -> list[Verdict]:
    """The name stands for the last term of the leading run of equals signs."""
    verdicts = [GIVEN, *(decide_link(*each, scope) for each in list(chain.relations())[1:])]
    run = next((k for k, link in enumerate(chain.links) if link.sign not in ("=", ":=")), len(chain.links))
    define(chain.terms[0], chain.terms[max(run, 1)], scope)
    return verdicts


def assume(relation: Relation, scope: Scope) -> None:
    """``x = …`` for a free x binds it, ``X ∈ ℝ^{m×n}`` gives a shape, and anything else is kept as a condition."""
    left, sign, right = relation
    if isinstance(left, Sym) and sign == "in" and isinstance(right, Call) and right.name == "reals":
        indexed = any(isinstance(each, Sym) for each in left.sub)
        if right.args:
            rows, columns, *_ = *right.args, build.ONE
            scope.shapes[f"{left.stem}_" if indexed else left.key] = rows, columns
        return
    if sign == "=" and isinstance(left, Sym) and left.key not in scope.names and left not in names_in(right):
        if scope.reached:
            specialise(scope, {symbol(left): Evaluator(scope).scalar(right)})
        define(left, right, scope)
        return
    name = left if (sign, right) == (">", build.ZERO) else right if (left, sign) == (build.ZERO, "<") else None
    if isinstance(name, Sym):
        scope.positive.add(name.key)
    scope.assumptions.append(relation)


def _implication(claim: Implication, scope: Scope) -> list[Verdict]:
    from stepsolve.kernel.equations import implies

    verdicts = []
    for before, arrow, after in zip(claim.systems, claim.arrows, claim.systems[1:], strict=False):
        a, b = relations(before), relations(after)
        verdicts.append(weakest([implies(a, b, scope), *([implies(b, a, scope)] if arrow.sign == "iff" else [])]))
    if claim.binds:
        decide(Assume(claim.systems[-1]), scope)
    return verdicts


def evaluated(item: Any, scope: Scope) -> Any:
    """Premises with every term replaced by its value. A vector becomes a column."""
    if isinstance(item, Vector):
        matrix = as_matrix(Evaluator(scope)(item.term))
        return matrix if matrix.shape[1] == 1 else matrix.T
    if isinstance(item, Mapping):
        return {key: evaluated(each, scope) for key, each in item.items()}
    if isinstance(item, list | tuple):
        return [evaluated(each, scope) for each in item]
    if isinstance(item, Projection):
        data, centre, onto = (as_matrix(Evaluator(scope)(each)) for each in (item.data, item.centre, item.onto))
        return Projected(data.rows, tuple(centre), onto.rows)
    if isinstance(item, Quoted):
        return item.term
    return Evaluator(scope)(item) if isinstance(item, Term) else item


def apply_rule(rule: str, premises: Mapping[str, Any], scope: Scope) -> Verdict:
    """``rule`` is ``module.function`` of ``kernel.rules``. A rule returns nothing when it holds exactly."""
    module, _, name = rule.partition(".")
    function = getattr(importlib.import_module(f"stepsolve.kernel.rules.{module}"), name)
    try:
        return function(scope, **evaluated(premises, scope)) or HOLDS
    except Refuted as error:
        return Verdict("wrong", say("kernel.wrong-rule", rule=rule, what=str(error)), "rule")
