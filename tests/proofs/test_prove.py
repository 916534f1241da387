"""``prove`` on textbook identities and false laws, and the kernel on false proofs."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import stepsolve
from stepsolve.inputs.posed.claim import read_claim
from stepsolve.kernel.core.verify import FailedCheck, verify
from stepsolve.model import build as b
from stepsolve.model.claims import System, relation
from stepsolve.model.facts import Relation
from stepsolve.model.steps import Answered, Step, Work, say
from stepsolve.model.terms import Sym
from stepsolve.model.theorems.proofs import Cancelled, Rewritten
from stepsolve.questions.goal import Posed
from stepsolve.questions.proofs import Conclusion
from tests.examples import posed, with_answer

LINES = Path(__file__).with_name("claims.txt").read_text(encoding="utf-8").splitlines()
A, B = Sym("A"), Sym("B")


@pytest.mark.parametrize("line", [line for line in LINES if not line.startswith("#")])
def test_claims(line):
    status, claim, *given = line.split(" :: ")
    solution = stepsolve.prove(claim, given=given, lang="zh")
    assert json.loads(solution.json())["answer"]["status"] == status
    assert all(step.verdict != "tested" for top in solution.steps for step in top.walk())


def test_a_counterexample_is_small_and_true_and_the_assumption_is_named():
    answer = stepsolve.prove("(A+B)(A-B)=A^2-B^2").answer
    first, second = (np.array(answer["counterexample"][name], dtype=float) for name in "AB")
    assert (first.shape, np.abs(first).sum(), np.abs(second).sum()) == ((2, 2), 1, 1)
    assert np.array_equal((first + second) @ (first - second), np.array(answer["left"], dtype=float))
    assert np.array_equal(first @ first - second @ second, np.array(answer["right"], dtype=float))
    assert answer["missing"] == "AB=BA"


@pytest.mark.parametrize(
    ("claim", "missing"),
    [(r"\nabla_x (x^TAx)=2Ax", r"A^{\top}=A"), (r"\|x+y\|^2=\|x\|^2+\|y\|^2", r"x^{\top}y=0"), ("|A+B|=|A|+|B|", None)],
)
def test_the_missing_assumption(claim, missing):
    assert stepsolve.prove(claim, lang="en").answer.get("missing") == missing


@pytest.mark.parametrize(("claim", "status"), [("(AB)^T=B^TA^T", 0), ("(AB)^T=A^TB^T", 1), ("r(A^TA)=r(A)", 3)])
def test_exit_status(cli, claim, status):
    assert cli("prove", claim)[0] == status


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("A+B", []),
        ("a=b, c=d", []),
        ("A+1=A", []),
        ("A=B", ["A is similar to B"]),
        ("A^2=A", ["A=1 0; 0 0"]),
        (r"\frac{d}{dx}y=0", []),
        (r"\frac{d}{dx}x^2=0", ["x^2=1"]),
        (r"\sum_{i=0}^n 1=n", []),
        (r"\|A\|^2=tr(A^TA)", []),
        (r"x^Tx=\sum_{i=1}^n x_i^2", []),
        (r"\bar x=0", []),
    ],
)
def test_what_is_out_of_reach_is_refused(claim, given):
    with pytest.raises(stepsolve.InputError):
        stepsolve.prove(claim, given=given)


def claimed(claim, given, steps):
    """The steps, each cited with its line, and then the word that the claim is proved."""
    goal = read_claim(claim, given)
    written = [Step(step, (System((step.line,)),)) for step in steps(goal.claim)]
    return Posed(goal, Work(None, say("prove.title"), (*written, Step(Answered(Conclusion("proved")), role="answer"))))


def at_once(line):
    return [Rewritten(line, (line,), "simplify")]


@pytest.mark.parametrize(
    "line", [line for line in LINES if line.startswith("false") and line.split(" :: ")[1].count("=") < 3]
)
def test_the_kernel_takes_no_false_law_as_a_step(line):
    _, claim, *given = line.split(" :: ")
    with pytest.raises(FailedCheck):
        verify("prove", claimed(claim, given, at_once))


def test_the_kernel_needs_every_step_and_an_invertible_factor():
    verify("prove", claimed("(AB)^T=B^TA^T", [], at_once))
    with pytest.raises(FailedCheck):
        verify("prove", claimed("(AB)^T=B^TA^T", [], lambda _: []))

    def cancelling(line):
        return [*at_once(relation(b.mul(A, B), "=", b.mul(A, Sym("C")))), Cancelled(line, A, True)]

    verify("prove", claimed("B=C", ["AB=AC", "A is invertible"], cancelling))
    with pytest.raises(FailedCheck):
        verify("prove", claimed("B=C", ["AB=AC", "A is n x n"], cancelling))


def test_a_proof_may_not_pass_through_an_inverse_that_need_not_exist():
    def detour(line):
        middle = b.mul(b.inverse(A), A, B)
        return [*at_once(relation(B, "=", middle)), *at_once(relation(middle, "=", b.mul(b.IDENTITY, B)))]

    verify("prove", claimed("B=IB", ["A, B are n x n", "A is invertible"], detour))
    with pytest.raises(FailedCheck):
        verify("prove", claimed("B=IB", ["A, B are n x n"], detour))


def test_the_kernel_checks_a_counterexample_and_an_assumption():
    problem = posed('prove "(A+B)(A-B)=A^2-B^2"')
    answer = problem.answer
    other = replace(answer.repair, fact=Relation(relation(b.transpose(A), "=", A)))
    assert "missing" not in verify("prove", with_answer(problem, lambda _: replace(answer, repair=other))).answer
    for spoiled in (
        replace(answer, counterexample=replace(answer.counterexample, left=answer.counterexample.right)),
        Conclusion("false"),
    ):
        with pytest.raises(FailedCheck):
            verify("prove", with_answer(problem, lambda _, own=spoiled: own))
    with pytest.raises(FailedCheck):
        verify("prove", replace(problem, goal=read_claim("(A+B)(A-B)=A^2-B^2", ["AB=BA"])))


def test_verbose_check_names_the_law():
    report = stepsolve.check(r"$(AB)^T=B^TA^T$ and $\frac{d}{dx}\sin(x^2)=2x\cos(x^2)$", lang="en")
    assert "by the transpose of a product" in report.text(verbose=True)
    assert "by the chain rule" in report.text(verbose=True)
    assert "chain rule" not in report.text() + report.json()
