"""``find --answer``."""

import pytest

import stepsolve

ROOTS = "a | A=a 1 1; 1 a 1; 1 1 a | |A|=0"
PAIRS = "a d | A=1 1 1; 1 2 a; 1 4 a^2 | b=1;d;d^2 | Ax=b 有无穷多解"
SWAPPED = "x y | x+y=3 | x*y=2"
RANGE = "t | f=x1^2+4x2^2+2t*x1x2 | f is positive definite"
FAMILY = "x | A=1 1; 2 2 | b=1;2 | Ax=b"
FORMULA = "(A+3E)^{-1} | A^2+2A-5E=O"
ANY = "P --any | A=4 1; 2 3 | P^{-1}AP=diag(5,2)"
SPECTRUM = "eigenvalues(A^2) | eigenvalues(A)=3,-2,2"
NONE = "|A| | eigenvalues(A)=1,2,3 | tr(A)=7"


def is_right(question, *answer):
    goals, *given = question.split(" | ")
    wanted = goals.removesuffix(" --any").split()
    return stepsolve.grade("find", *wanted, given=given, any="--any" in goals, answer=answer).ok


@pytest.mark.parametrize(
    ("question", "right", "wrong"),
    [
        (ROOTS, ["a=1 or -2"], ["a=1"]),
        (ROOTS, ["a=-2 或 a=1"], ["a=1 或 a=3"]),
        (ROOTS, ["a=1,-2"], ["none"]),
        (ROOTS, ["1 or -2"], ["a=±1"]),
        (PAIRS, ["a=1 or 2", "d=1 or 2"], ["a=1", "d=1 or 2"]),
        (SWAPPED, ["x=1 or 2", "y=2 or 1"], ["x=1 or 2", "y=1 or 2"]),
        (RANGE, ["-2<t<2"], ["-2<=t<2"]),
        (RANGE, ["t^2<4"], ["t=0"]),
        (FAMILY, ["x=c; 1-c"], ["x=1;0"]),
        (FAMILY, ["x=(0,1)^T+k(1,-1)^T"], ["x=(0,1)^T+k(1,1)^T"]),
        (FORMULA, ["(A+3E)^{-1}=(A-E)/2"], ["(A+3E)^{-1}=(A+3E)^{-1}"]),
        (FORMULA, ["A/2-E/2"], ["A-E"]),
        (ANY, ["P=2 1; 2 -2"], ["P=1 1; -2 1"]),
        (ANY, ["P=1 -1; 1 2"], ["P=1 0; 1 0"]),
        (SPECTRUM, ["eigenvalues(A^2)=4,9,4"], ["eigenvalues(A^2)=4,9,9"]),
        (NONE, ["无解"], ["|A|=6"]),
    ],
)
def test_an_answer_is_marked(question, right, wrong):
    assert is_right(question, *right) and not is_right(question, *wrong)


@pytest.mark.parametrize(
    ("question", "answer"),
    [(ROOTS, "b=2"), ("r(A) | A=1 k; 1 1", "r(A)=2"), ("r(A) | A is 3x4", "r(A)=3")],
)
def test_what_cannot_be_judged_is_not_called_wrong(question, answer):
    with pytest.raises((stepsolve.InputError, stepsolve.NoAnswer)):
        is_right(question, answer)
