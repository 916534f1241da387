"""The kernel takes nothing on trust: a fault in a step, or in any key of an answer, stops the solution."""

from collections.abc import Mapping
from dataclasses import replace

import pytest

from stepsolve.kernel.core.verify import verify
from stepsolve.messages.errors import StepsolveError
from stepsolve.model import build
from stepsolve.model.claims import Chain, Define
from stepsolve.model.steps import Formula, Outcome, Vector
from stepsolve.model.terms import Matrix, Mul, Term
from stepsolve.problems import all_problems
from stepsolve.problems.commands import read_command
from tests.examples import EXAMPLES

UNJUDGED_KEYS = {"variables"}  # the names of the unknowns, which are part of the question


def work_of(command):
    read = read_command(command)
    return read.problem.work(*read.inputs, **read.options)


def spoiled(item):
    """A wrong value in place of a right one, or None where there is nothing to spoil."""
    match item:
        case bool():
            return not item
        case int():
            return item + 1
        case str():
            return "something else"
        case Vector(term):
            return Vector(spoiled(term))
        case Matrix(rows):
            shifted = [
                [build.add(each, build.frac(j + 2 * i + 1, 7)) for j, each in enumerate(r)] for i, r in enumerate(rows)
            ]
            return build.matrix(shifted)
        case Mapping() if item:
            key = next(iter(item))
            return (wrong := spoiled(item[key])) is not None and {**item, key: wrong} or None
        case [first, *rest]:
            return (wrong := spoiled(first)) is not None and [wrong, *rest] or None
        case Outcome(when, answer):
            return Outcome(when, spoiled(answer))
        case Formula():
            return None
    return build.add(Mul((build.term(2), item)), 1) if isinstance(item, Term) else None


@pytest.mark.parametrize("command", EXAMPLES)
def test_a_wrong_value_under_any_key_is_refused(command):
    work = work_of(command)
    verify("example", work)
    for key in work.answer.keys() - UNJUDGED_KEYS:
        if (wrong := spoiled(work.answer[key])) is not None:
            with pytest.raises(StepsolveError):
                verify("example", replace(work, answer={**work.answer, key: wrong}))
                pytest.fail(f"a wrong {key} was accepted")


def with_last_equality_spoiled(steps):
    """The steps with the last claimed equality made false, or None if they have none."""
    for k, step in reversed(list(enumerate(steps))):
        changed = None
        if inner := with_last_equality_spoiled(step.steps):
            changed = replace(step, steps=inner)
        for j, claim in reversed(list(enumerate(step.claims))):
            chain = claim.chain if isinstance(claim, Define) else claim
            links = list(enumerate(chain.links, 1))[isinstance(claim, Define) :] if isinstance(chain, Chain) else []
            if not changed and (places := [at for at, link in links if link.sign in ("=", "to", "approx")]):
                at = places[-1]
                chain = Chain((*chain.terms[:at], spoiled(chain.terms[at]), *chain.terms[at + 1 :]), chain.links)
                wrong = Define(chain) if isinstance(claim, Define) else chain
                changed = replace(step, claims=(*step.claims[:j], wrong, *step.claims[j + 1 :]))
        if changed:
            return (*steps[:k], changed, *steps[k + 1 :])
    return None


@pytest.mark.parametrize("command", EXAMPLES)
def test_a_wrong_step_is_refused(command):
    work = work_of(command)
    with pytest.raises(StepsolveError):
        verify("example", replace(work, steps=with_last_equality_spoiled(work.steps)))


@pytest.mark.parametrize("problem", all_problems().values(), ids=all_problems())
def test_every_method_has_an_example(problem):
    for parameter in problem.parameters:
        if parameter.name == "method":
            used = {work_of(f"{problem.name} {each}").method for each in problem.examples}
            assert used >= set(parameter.choices)
