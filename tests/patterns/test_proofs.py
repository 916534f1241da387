"""The kernel proves a line for every order: it refuses one that is false, even if it is true at all small orders."""

from dataclasses import replace

import pytest
import sympy as sp

from stepsolve.exact.indexed import whole
from stepsolve.kernel.algebra.indexed import is_zero
from stepsolve.kernel.core.verify import FailedCheck, verify
from stepsolve.kernel.decide.naturals import UNKNOWNS, Form, for_all, holds
from stepsolve.kernel.decide.patterns import is_defined
from stepsolve.model import build as b
from stepsolve.model.claims import Chain
from stepsolve.model.terms import Sym
from stepsolve.model.theorems import patterns as said
from stepsolve.problems import all_problems
from stepsolve.syntax.reader import read_term
from tests.contract.spoiling import spoilings
from tests.patterns.exams import EXAMS

N = Sym("n")
KINDS = ["equal sums", "arrowhead, blanks", "equal roots", "cross, indexed", "companion", "antidiagonal", "corner"]
KINDS += ["vandermonde, numbers", "least"]


def posed(name):
    return all_problems()["det"].work(EXAMS[name][0], lang="zh")


def rewritings(problem):
    steps = enumerate(problem.work.steps)
    return [(k, step.text.line) for k, step in steps if isinstance(step.text, said.Rewriting | said.Induction)]


def refuses(problem, k, line):
    """Whether it is this very step that fails, with the line put into both its theorem and its display."""
    steps = problem.work.steps
    step = replace(steps[k], text=replace(steps[k].text, line=line), claims=(said.stated(line),))
    with pytest.raises(FailedCheck) as failure:
        verify("det", replace(problem, work=replace(problem.work, steps=(*steps[:k], step))))
    return failure.value.message.args["where"] == type(step.text).__name__


@pytest.mark.parametrize("name", KINDS)
def test_a_changed_number_in_a_line_is_refused_by_its_theorem(name):
    problem = posed(name)
    for k, line in rewritings(problem):
        assert not refuses(problem, k, line)
        changed = [Chain((*line.terms[:-1], own.whole), line.links) for own in spoilings(line.terms[-1])]
        assert all(refuses(problem, k, own) for own in changed[::3])


@pytest.mark.parametrize("name", KINDS)
def test_a_line_that_is_true_only_up_to_order_thirty_is_refused(name):
    problem, hidden = posed(name), b.mul(*(b.sub(N, k) for k in range(1, 31)))
    for k, line in rewritings(problem):
        assert refuses(problem, k, Chain((*line.terms[:-1], b.add(line.terms[-1], hidden)), line.links))


def test_cases_reach_a_single_far_exception():
    def is_off_the_point(first, second):
        return not (holds(first - second - 9, (0,)) and holds(first + second - 31, (0,)))

    assert not for_all(is_off_the_point, Form.from_on(0, 0), Form.from_on(0, 1))
    assert for_all(lambda count: is_off_the_point(count, count), Form.from_on(0, 0))


@pytest.mark.parametrize(
    ("latex", "is_always"),
    [
        (r"\sum_{i=2}^{n}\frac{1}{i-1}", True),
        (r"\sum_{i=2}^{n}\frac{1}{i-17}", False),
        (r"\sum_{i=2}^{n}\frac{1}{a_i-a_1}", True),
        (r"\sum_{i=2}^{n}\frac{1}{a_i-a_9}", False),
        (r"\frac{1}{\prod_{i=1}^{n}(x-i)}", True),
        (r"\frac{1}{n-20}", False),
    ],
)
def test_a_divisor_must_not_vanish_at_any_order(latex, is_always):
    assert is_defined(read_term(latex), {N: Form.from_on(5, 0)}) == is_always


def test_sums_products_and_signs_are_compared_exactly():
    n, i, a = UNKNOWNS[0] + 5, whole("i"), sp.Function("a")
    assert is_zero(sp.Product(a(n + 1 - i), (i, 1, n)) - a(1) * sp.Product(a(i + 1), (i, 1, n - 1)))
    assert not is_zero(sp.Product(a(i), (i, 1, n)) - sp.Product(a(i + 1), (i, 1, n)))
    assert not is_zero(sp.Sum(a(i), (i, 1, n)) - sp.Sum(a(i), (i, 1, n - 1)))
    assert is_zero((-1) ** (n * (n - 1) / 2) - (-1) ** (n * (n + 3) / 2))
    assert not is_zero((-1) ** (n * (n - 1) / 2) - (-1) ** (n * (n + 1) / 2))
