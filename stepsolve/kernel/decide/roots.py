"""A list of all the roots of a polynomial, and the names that it gives them."""

from dataclasses import replace

from stepsolve.exact.generators import Root, Symbol, symbol
from stepsolve.exact.numbers import Scalar, generators, symbols
from stepsolve.exact.radicals import roots_of
from stepsolve.kernel.decide.compare import is_rounding, term_of
from stepsolve.kernel.evaluation.evaluator import Evaluator
from stepsolve.kernel.evaluation.scope import Definition, Scope
from stepsolve.messages.errors import Undecided
from stepsolve.model import build
from stepsolve.model.build import ZERO, sub
from stepsolve.model.claims import Chain, Roots
from stepsolve.model.steps import say
from stepsolve.model.terms import Mul, Sym
from stepsolve.model.verdicts import Verdict


def decide_roots(claim: Roots, scope: Scope) -> tuple[Verdict, Scope]:
    """Every root must be listed. A root that has several names must have just as many as its multiplicity.

    In the scope that is returned, the names stand for the roots.
    """
    unknown = symbol(claim.unknown)
    evaluator = Evaluator(scope).binding({claim.unknown.key: unknown.value()})
    polynomial = evaluator.scalar(claim.equation.terms[-2]) - evaluator.scalar(claim.equation.terms[-1])
    if symbols(polynomial) != {unknown}:
        raise Undecided("value.not-polynomial")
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
        root = Definition(chain.terms[len(names)], value=value)
        scope = scope.plus(names={name.key: root for name in names if name != claim.unknown})
        for part in generators(value):
            if isinstance(part, Root) and part.value() == value and part not in scope.root_names:
                scope = replace(scope, root_names={**scope.root_names, part: names[0]})
    if sound and (listed == actual or listed == dict.fromkeys(actual, 1)):
        return Verdict("holds", by="roots"), scope
    truth = build.side_by_side(*(term_of(each, scope) for each, count in actual.items() for _ in range(count)))
    return Verdict("wrong", say("kernel.wrong-solutions"), "solutions", truth), scope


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
