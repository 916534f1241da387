"""Decide a claim, and give the scope that comes after it."""

from contextlib import suppress
from dataclasses import replace

from stepsolve.exact.generators import symbol
from stepsolve.kernel.algebra.echelon import specialised
from stepsolve.kernel.algebra.values import as_matrix, has_symbols
from stepsolve.kernel.core.implications import implies
from stepsolve.kernel.core.links import decide_link
from stepsolve.kernel.decide.compare import term_of
from stepsolve.kernel.decide.roots import decide_roots
from stepsolve.kernel.evaluation.evaluator import Evaluator
from stepsolve.kernel.evaluation.scope import Definition, Relation, Scope
from stepsolve.messages.errors import Undecided, Undefined
from stepsolve.model import build
from stepsolve.model.claims import Assume, Chain, Claim, Define, Implication, Optimize, Roots, System
from stepsolve.model.terms import Apply, Call, Matrix, Sym, Term, children, names_in
from stepsolve.model.verdicts import GIVEN, Verdict, weakest


def decide(claim: Claim, scope: Scope) -> tuple[list[Verdict], Scope]:
    """A verdict for each link of a chain, each arrow of an implication, or the one claim."""
    try:
        match claim:
            case Chain():
                return _links(claim, scope)
            case Define(chain):
                return _definition(chain, scope)
            case System():
                return [GIVEN], scope
            case Optimize(objective=objective):
                return _definition(objective, scope) if objective.links else ([GIVEN], scope)
            case Assume(system):
                return [GIVEN], assume(relations(system), scope)
            case Implication():
                return _implication(claim, scope)
            case Roots():
                verdict, scope = decide_roots(claim, scope)
                return [verdict], scope
        raise Undecided("kernel.sign")  # a theorem is cited, not decided
    except Undecided as error:
        return [Verdict("unchecked", error.message)], scope
    except Undefined as error:
        return [Verdict("wrong", error.message, "undefined")], scope


def relations(system: System) -> list[Relation]:
    return [(left, link.sign, right) for chain in system.chains for left, link, right in chain.relations()]


def _links(chain: Chain, scope: Scope) -> tuple[list[Verdict], Scope]:
    verdicts = []
    for left, link, right in chain.relations():
        verdict, scope = decide_link(left, link, right, scope)
        verdicts.append(verdict)
    return verdicts, scope


def define(head: Term, body: Term, scope: Scope, has_unknowns: bool = False) -> Scope:
    """Let a name, a vector of names, a function p(λ) or an indexed family ŷᵢ stand for the term.

    A term that ``has_unknowns`` has no value to keep, and is not worked out.
    """
    scope = scope.counting(body)
    if isinstance(head, Apply):
        parameters = tuple(argument for argument in head.args if isinstance(argument, Sym))
        return scope.plus(functions={head.head.key: Definition(body, parameters)})
    if isinstance(head, Matrix):
        value = as_matrix(Evaluator(scope)(body))
        if (len(head.rows), len(head.rows[0])) != value.shape:
            raise Undefined("kernel.wrong-shape")
        for name, entry in zip(children(head), value, strict=True):
            scope = define(name, term_of(entry, scope), scope)
        return scope
    if not isinstance(head, Sym):
        raise Undecided("kernel.not-a-name")
    indices = tuple(index for index in head.sub if isinstance(index, Sym) and index.name in "ijkl")
    if indices and indices == head.sub and any(set(indices) & set(names_in(*name.sub)) for name in names_in(body)):
        return scope.plus(families={(head.stem, len(indices)): Definition(body, indices)})
    if has_unknowns or scope.entrywise and names_in(body):
        return scope.plus(names={head.key: Definition(body, uses=frozenset(name.key for name in names_in(body)))})
    evaluator, closed = Evaluator(scope), None
    with suppress(Undecided, Undefined):
        worth = evaluator(body)
        closed = None if evaluator.free or has_symbols(worth) else worth
    return scope.plus(names={head.key: Definition(body, (), closed, frozenset(evaluator.used - {head.key}))})


def is_defined(head: Term, scope: Scope) -> bool:
    if isinstance(head, Apply):
        return head.head.key in scope.functions
    return all(name.key in scope.names for name in names_in(head))


def _definition(chain: Chain, scope: Scope) -> tuple[list[Verdict], Scope]:
    """The name stands for the last term of the leading run of equals signs."""
    verdicts, scope = _links(Chain(chain.terms[1:], chain.links[1:]), scope.counting(*chain.terms))
    run = next((k for k, link in enumerate(chain.links) if link.sign not in ("=", ":=")), len(chain.links))
    return [GIVEN, *verdicts], define(chain.terms[0], chain.terms[max(run, 1)], scope)


def assume(conditions: list[Relation], scope: Scope) -> Scope:
    for condition in conditions:
        scope = _assume(condition, scope)
    return scope


def _assume(condition: Relation, scope: Scope) -> Scope:
    """``x = …`` for a free x binds it, ``X ∈ ℝ^{m×n}`` gives a shape, and anything else is kept as a condition."""
    left, sign, right = condition
    if isinstance(left, Sym) and sign == "in" and isinstance(right, Call) and right.name == "reals":
        if not right.args:
            return scope
        rows, columns, *_ = *right.args, build.ONE
        is_indexed = any(isinstance(index, Sym) for index in left.sub)
        return scope.plus(shapes={f"{left.stem}_" if is_indexed else left.key: (rows, columns)})
    if sign == "=" and isinstance(left, Sym) and left.key not in scope.names and left not in names_in(right):
        if scope.reached:
            scope = replace(scope, reached=specialised(scope.reached, {symbol(left): Evaluator(scope).scalar(right)}))
        return define(left, right, scope)
    name = left if (sign, right) == (">", build.ZERO) else right if (left, sign) == (build.ZERO, "<") else None
    return scope.plus(assumptions=[condition], positive=[name.key] if isinstance(name, Sym) else [])


def _implication(claim: Implication, scope: Scope) -> tuple[list[Verdict], Scope]:
    verdicts = []
    for before, arrow, after in zip(claim.systems, claim.arrows, claim.systems[1:], strict=False):
        a, b = relations(before), relations(after)
        verdicts.append(weakest([implies(a, b, scope), *([implies(b, a, scope)] if arrow.sign == "iff" else [])]))
    return verdicts, assume(relations(claim.systems[-1]), scope) if claim.binds else scope
