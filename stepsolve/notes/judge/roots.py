"""An equation in one unknown, and the list of its roots after an arrow."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from stepsolve.exact.decide import is_real, sign
from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import Scalar, numerator
from stepsolve.exact.radicals import roots_of
from stepsolve.kernel.decide.compare import is_rounding, places_of, term_of
from stepsolve.kernel.decide.roots import decide_roots
from stepsolve.kernel.evaluation.evaluator import Evaluator
from stepsolve.kernel.evaluation.scope import Relation
from stepsolve.messages.errors import Undecided, Undefined
from stepsolve.model.claims import Chain, Link, Roots
from stepsolve.model.steps import say
from stepsolve.model.terms import Sym
from stepsolve.notes.attempts import attempt
from stepsolve.notes.interpret.context import Context, Origin, sides
from stepsolve.notes.interpret.rewriting import alternatives
from stepsolve.notes.judgement import Judgement, counterexample, judged


def listed_roots(chains: list[Chain], unknown: Sym) -> list[Chain] | None:
    """Each root as names = value, with ± and lists opened. None if the chains say anything else."""
    found: list[Chain] = []
    for chain in chains:
        names = [
            each
            for each in chain.terms
            if isinstance(each, Sym) and each.name == unknown.name and each.accent == unknown.accent
        ]
        if not names or chain.terms[: len(names)] != tuple(names) or len(names) == len(chain.terms):
            return None
        if any(link.sign not in ("=", "approx") for link in chain.links):
            return None
        values = alternatives(chain.terms[-1])
        several = [replace(names[0], sub=(each,)) for each in names[0].sub] if len(names[0].sub) > 1 else []
        if len(values) > 1:
            heads = several if len(several) == len(values) else [unknown] * len(values)
            found += [Chain((a, b), chain.links[-1:]) for a, b in zip(heads, values, strict=True)]
        elif several:
            found.append(Chain((*several, *values), (Link("="),) * len(several)))
        else:
            rounded = replace(chain.links[-1], sign="approx") if places_of(values[0]) else chain.links[-1]
            found.append(replace(chain, links=(*chain.links[:-1], rounded)))
    return found


def judge_roots(equation: Relation, unknown: Sym, roots: list[Chain], complete: bool, context: Context) -> Judgement:
    """Binds each name to its root. ``complete``: the list is surely meant to have every root.

    Raises Undecided if the equation is not polynomial.
    """
    left, _, right = equation
    names = [
        each
        for chain in roots
        for each in chain.terms
        if isinstance(each, Sym) and each != unknown and each.name == unknown.name
    ]
    for name in names:
        context.forget(name)
    verdict, context.scope = decide_roots(
        Roots(Chain((left, right), (Link("="),)), unknown, tuple(roots)), context.scope
    )
    for name in names:
        context.record(name, Origin(context.line, context.paragraph, context.formula, is_number=True))
    if verdict.status == "holds":
        return judged("holds", "roots")
    evaluator = Evaluator(context.scope)
    actual = dict(
        roots_of(
            numerator(evaluator.scalar(left) - evaluator.scalar(right)),
            symbol(unknown, unknown.key in context.scope.positive),
        )
    )
    truth = say(
        "check.roots", values=[term_of(each, context.scope) for each, count in actual.items() for _ in range(count)]
    )
    listed: list[Scalar] = []
    for chain in roots:
        value = chain.terms[-1]
        matches = [each for each in actual if not each - evaluator.scalar(value) or is_rounding(each, value, evaluator)]
        if not matches:
            tried = context.copy()
            tried.define(unknown, value)
            outcome = attempt([equation], tried)
            details = [counterexample(outcome)] if outcome.is_refuted else []
            return judged("wrong", "not-a-root", *details, *[truth] * bool(actual), value=value)
        listed += matches[:1] * sum(isinstance(each, Sym) for each in chain.terms[:-1])
    missing = [each for each in actual if each not in listed and is_real(each) and _is_allowed(each, unknown, context)]
    if missing:
        lost = [term_of(each, context.scope) for each in missing]
        unsigned = all(sign(each) <= 0 for each in missing) and all(is_real(each) and sign(each) > 0 for each in listed)
        if unsigned and context.topics & {"positive"} or not any(missing) and "invertible" in context.topics:
            return judged("holds", "assumed", assumption=say("check.is-positive", names=[unknown]))
        if unknown.name in "pθ" and all(each in (0, 1) for each in missing) and all(map(_is_a_chance, listed)):
            return judged("holds", "solution", lines=[context.line])  # a likelihood is zero at the ends
        return judged(
            "wrong" if complete else "suspect", "lost-root", values=lost
        )  # the others may be ruled out elsewhere
    if len(listed) == sum(actual.values()) and any(listed.count(each) != count for each, count in actual.items()):
        return judged("wrong", "multiplicity", truth)
    return judged("holds", "roots")


def with_parameters(
    equation: Relation, letters: Iterable[Sym], chains: list[Chain], context: Context
) -> Judgement | None:
    """Numbered roots that are formulas in other letters. Only a list that multiplies out rightly is judged here."""
    for unknown in letters:
        listed = listed_roots(chains, unknown)
        if listed and all(chain.terms[0] != unknown for chain in listed):
            with suppress(Undecided, Undefined):
                judge_roots(equation, unknown, listed, True, context.copy())
                return judge_roots(equation, unknown, listed, True, context)
    return None


def _is_a_chance(value: Scalar) -> bool:
    return is_real(value) and sign(value) > 0 > sign(value - 1)


def _is_allowed(root: Scalar, unknown: Sym, context: Context) -> bool:
    """Whether the inequalities that were stated leave this root."""
    if unknown.name == "σ" and sign(root) < 0:
        return False
    tried = context.copy()
    tried.scope = replace(tried.scope, assumptions=(), positive=frozenset())
    tried.define(unknown, term_of(root, context.scope))
    stated = [*context.scope.assumptions, *(each for condition in context.conditions for each in condition.relations)]
    bounds = [each for each in stated if each[1] != "=" and context.letters(*sides([each])) == {unknown.key}]
    return not any(attempt([each], tried).is_refuted for each in bounds)


def by_substitution(equation: Relation, unknown: Sym, roots: list[Chain], context: Context) -> Judgement:
    """For an equation that is not polynomial, a listed value can be refuted, but the list is never shown complete."""
    for chain in roots:
        tried = context.copy()
        tried.define(unknown, chain.terms[-1])
        outcome = attempt([equation], tried)
        if outcome.is_refuted and outcome.verdict.failure == "value" and not places_of(chain.terms[-1]):
            return judged("wrong", "not-a-root", counterexample(outcome), value=chain.terms[-1])
        if not outcome.is_sound:
            raise Undecided("value.not-polynomial")
    return judged("tested", "solution", lines=[context.line])
