"""A list of all the roots of a polynomial, and the names that it gives them."""

from dataclasses import replace

from stepsolve.exact.generators import Root, Symbol, symbol
from stepsolve.exact.numbers import Scalar, coefficients, denominator, generators, symbols
from stepsolve.exact.radicals import roots_of
from stepsolve.kernel.decide.compare import is_rounding, term_of
from stepsolve.kernel.evaluation.evaluator import Evaluator
from stepsolve.kernel.evaluation.scope import Definition, Scope
from stepsolve.messages.errors import Undecided
from stepsolve.model import build
from stepsolve.model.build import ZERO, sub
from stepsolve.model.claims import Chain, Roots
from stepsolve.model.steps import say
from stepsolve.model.terms import Mul, Sym, names_in
from stepsolve.model.verdicts import Verdict


def decide_roots(claim: Roots, scope: Scope) -> tuple[Verdict, Scope]:
    """Every root must be listed. A root that has several names must have just as many as its multiplicity.

    In the scope that is returned, the names stand for the roots.
    """
    unknown = symbol(claim.unknown)
    evaluator = Evaluator(scope).binding({claim.unknown.key: unknown.value()})
    polynomial = evaluator.scalar(claim.equation.terms[-2]) - evaluator.scalar(claim.equation.terms[-1])
    if unknown not in symbols(polynomial):
        raise Undecided("value.not-polynomial")
    if len(symbols(polynomial)) > 1:
        return _with_parameters(claim, polynomial, scope)
    try:
        actual = dict(roots_of(polynomial, unknown))
    except Undecided:
        actual = _by_factors(claim.equation, unknown, evaluator)
    listed: dict[Scalar, int] = {}
    sound = True
    for chain in claim.roots:
        names = [each for each in chain.terms[:-1] if isinstance(each, Sym)]
        found = _matching(chain, len(names), list(actual), Evaluator(scope))
        sound = sound and len(found) == 1
        value = found[0] if len(found) == 1 else Evaluator(scope).scalar(chain.terms[len(names)])
        listed[value] = listed.get(value, 0) + len(names)
        shown, is_exact = chain.terms[len(names)], chain.links[len(names) - 1].sign == "="
        root = Definition(shown, value=Evaluator(scope).scalar(shown) if is_exact else value)  # sin 1, not √(1 − cos²1)
        scope = scope.plus(names={name.key: root for name in names if name != claim.unknown})
        for part in generators(value):
            if isinstance(part, Root) and part.value() == value and part not in scope.root_names:
                scope = replace(scope, root_names={**scope.root_names, part: names[0]})
    if sound and (listed == actual or listed == dict.fromkeys(actual, 1)):
        return Verdict("holds", by="roots"), scope
    truth = build.side_by_side(*(term_of(each, scope) for each, count in actual.items() for _ in range(count)))
    return Verdict("wrong", say("kernel.wrong-solutions"), "solutions", truth), scope


def _with_parameters(claim: Roots, polynomial: Scalar, scope: Scope) -> tuple[Verdict, Scope]:
    """The roots must multiply out to the polynomial. For some values of the parameters, they may coincide."""
    unknown, evaluator = symbol(claim.unknown), Evaluator(scope)
    names: dict[str, Definition] = {}
    multiplied = coefficients(polynomial, unknown)[-1]
    is_sound = evaluator.known.is_nonzero(multiplied) and unknown not in symbols(multiplied, denominator(polynomial))
    for chain in claim.roots:
        *heads, last = chain.terms
        value = evaluator.scalar(last)
        is_sound &= all(link.sign == "=" for link in chain.links) and all(isinstance(head, Sym) for head in heads)
        is_sound &= unknown not in symbols(value) and evaluator.known.is_defined(value)
        multiplied *= (unknown.value() - value) ** len(heads)
        root = Definition(last, uses=frozenset(name.key for name in names_in(last)))
        names |= {name.key: root for name in names_in(*heads) if name != claim.unknown}
    if not is_sound or polynomial - multiplied:
        raise Undecided("value.not-polynomial")
    return Verdict("holds", by="roots"), scope.plus(names=names)


def _by_factors(equation: Chain, unknown: Symbol, evaluator: Evaluator) -> dict[Scalar, int]:
    """The roots of a product that is equal to zero. Multiplied out, nested square roots can hide them."""
    product, zero = equation.terms[-2:]
    if not isinstance(product, Mul) or zero != ZERO:
        product = Mul((sub(product, zero),))
    roots: dict[Scalar, int] = {}
    for factor in filter(symbols, map(evaluator.scalar, product.factors)):
        for root, count in roots_of(factor, unknown):
            same = next((known for known in roots if not known - root), root)
            roots[same] = roots.get(same, 0) + count
    return roots


def _matching(chain: Chain, start: int, actual: list[Scalar], evaluator: Evaluator) -> list[Scalar]:
    """The roots that agree with every value in the chain."""
    for link, term in zip(chain.links[start - 1 :], chain.terms[start:], strict=True):
        if link.sign == "approx":
            actual = [each for each in actual if is_rounding(each, term, evaluator)]
        else:
            actual = [each for each in actual if not each - evaluator.scalar(term)]
    return actual
