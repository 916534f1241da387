import json

import numpy as np
import pytest

import stepsolve
from stepsolve.model.results import Result
from stepsolve.problems.commands import read_command, split_words
from tests.examples import EXAMPLES, solved
from tests.oracles import random_matrix

CASES = """
right | det "a 1; 1 a" --answer "det=(a - 1)(a + 1)"
wrong | det "1 2; 3 4" --answer det=2
right | norm "1 2 3" --ord 2 --answer norm=3.742
wrong | norm "1 2 3" --ord 2 --answer norm=3.741
wrong | norm "1 2 3" --ord 2 --answer norm=4
right | inverse "1 2; 2 4" --answer invertible=false --answer inverse=none
wrong | inverse "1 2; 2 4" --answer "inverse=1 0; 0 1"
right | inverse "3 0; 0 1" --answer "inverse=0.33 0; 0 1"
wrong | rank "1 2; 2 4" --answer rank=2
right | solve "1 2 3" 6 --answer "particular=1 1 1" --answer "basis=1 1 -1; 3 0 -1" --answer status=infinite
wrong | solve "1 2 3" 6 --answer "particular=1 1 0"
wrong | solve "1 2 3" --answer "basis=1 1 -1"
wrong | solve "1 2 3" --answer "basis=1 1 -1; 2 2 -2"
right | eigen "2 1; 1 2" --answer "values=1 3" --answer "basis=5 -5; 0.707 0.707"
right | solve "1 1; 1 1" "1 2" --answer particular=none --answer status=无解
wrong | solve "1 0; 0 1" "1 2" --answer particular=none
right | solve "2x+y=3" "x+3y=5" --answer x=4/5 --answer y=1.4 --answer "basis=[]"
right | diagonalize "2 1; 1 2" --answer "D=diag(1,3)"
right | definite "2 1; 1 2" --answer kind=正定
wrong | definite "2 1; 1 2" --answer "kind=positive semidefinite"
wrong | det "0.000001 0; 0 0.000001" --answer det=3e-12
right | det 1234567 --answer det=1.23e6
right | calc "AX=0" --let "A=1 1; 1 1" --answer "value=s t; -s -t"
wrong | calc "AX=0" --let "A=1 1; 1 1" --answer "value=s s; -s -s"
right | power "0 -1; 1 0" --n n --answer "value=cos(n*pi/2) -sin(n*pi/2); sin(n*pi/2) cos(n*pi/2)"
wrong | power "0 -1; 1 0" --n n --answer "value=cos(n*pi/2) sin(n*pi/2); sin(n*pi/2) cos(n*pi/2)"
right | eigen "0 1 0; 0 0 1; 2 0 0" --answer "value=2^(1/3)"
right | eigen "2 1; 1 2" --answer value=3 --answer "basis=2 2"
wrong | eigen "2 1; 1 2" --answer value=3 --answer "basis=1 -1"
wrong | eigen "2 1; 1 2" --answer "values=3 3"
right | diagonalize "2 1; 1 2" --answer "P=-3 2; 3 2" --answer "D=1 0; 0 3"
wrong | diagonalize "2 1; 1 2" --answer "P=-3 2; 3 2" --answer "D=3 0; 0 1"
wrong | diagonalize "2 1; 1 2" --orthogonal --answer "P=1 1; 1 -1"
wrong | diagonalize "1 0; 0 1" --answer "P=0.3 1; 0.9 3"
right | diagonalize "1 10; 0 2" --answer "P=1 1; 0 0.1" --answer "D=1 2"
right | diagonalize "1 30; 0 2" --answer "P=1 1; 0 0.03"
wrong | diagonalize "2 1; 1 2" --orthogonal --answer "P=0.70 -0.71; 0.72 0.71" --answer "D=3 1"
wrong | diagonalize "2 1; 1 2" --orthogonal --answer "P=0.70 -0.71; 0.71 0.71"
right | solve "1 1 1" --answer "basis=0.5 -0.5 0; 0.5 -0.4 -0.1"
wrong | lu "2 4; 1 3" --answer "L=1 0; 0.5 1" --answer "U=2 4; 0 1.3"
wrong | lu "2 4; 1 3" --answer "L=1 0; 0.5 1" --answer "U=2 4; 0 1.1"
wrong | det "1 0; 0 1/30" --answer "det=-0.1^2"
right | det "1 0; 0 -1/100" --answer "det=-0.1^2"
right | det "e 1; 1 e" --answer "det=e^2-1"
right | det "e^2 0; 0 1/e^2+e^2" --answer "det=1 + e^4"
right | det "i a; 1 i" --answer "det=i^2-a"
right | det "1+i 0; 0 1/3" --answer "det=0.33+0.33i"
wrong | det "1+i 0; 0 1/3" --answer "det=0.33+0.34i"
right | power "1 2 3; -2 -4 -6; 3 6 9" --n n --answer "value=6^(n-1)A"
wrong | power "1 2 3; -2 -4 -6; 3 6 9" --n n --answer "value=6^n A"
right | inverse "2 1; 1 2" --answer "inverse=(4E - A)/3"
right | eigen "2 1; 1 2" --of "A^2+E" --answer "values=2 10" --answer "basis=1 1; 1 -1"
wrong | eigen "2 1; 1 2" --of "A^2+E" --answer "values=1 3"
right | calc "AX+E=A^2+X" --let "A=1 0 1;0 2 0;1 0 1" --answer "value=A+E"
right | calc "AA^*" --let "A=1 2;3 4" --answer "value=-2E"
wrong | calc "A^2" --let "A=1 2;2 4" --answer "value=4A"
right | calc 1/3000 --answer "value=3.33×10^-4"
right | grad "sqrt(x^3)" --answer "gradient=3sqrt(x)/2"
right | grad "sqrt((1+x)/(1-x))" --answer "gradient=1/((1-x)sqrt(1-x^2))"
right | grad "sin x" --answer "gradient=cos x"
wrong | grad "x*ln(x^2)" --answer "gradient=2ln(x)+2"
right | mle "2 2.5" --density 1 --param t --support "t-1/2<=x<=t+1/2" --answer t=2.25
wrong | mle "2 2.5" --density 1 --param t --support "t-1/2<=x<=t+1/2" --answer t=2.6
right | convex "2x+1" --answer kind=convex
wrong | convex "x^2" --answer kind=affine
right | power "0 1;1 0" --n n --answer "value=(1+cos(nπ))/2 (1-cos(nπ))/2;(1-cos(nπ))/2 (1+cos(nπ))/2"
right | jordan "3 1;-1 1" --answer "J=2 0;1 2"
right | eigen "2 1;1 2" --answer "basis=(1,1)^T,(1,-1)^T"
wrong | eigen "2 1;1 2" --answer value=3 --answer "basis=1 1.1"
wrong | kkt "max x*y" --st "x^2+y^2=2" --answer "points=1.3 0.7"
wrong | kkt "max x*y" --st "x^2+y^2=2" --answer "points=1.01 0.99"
right | kkt "max x*y" --st "x^2+y^2=1" --answer "points=-0.71 -0.71"
wrong | kkt "(x-y)^2" --st "x>0" --answer x=0 --answer y=0
right | kkt "(x-3y)^2" --st "x>0" --answer x=1 --answer y=0.33
wrong | kkt "(x-3y)^2" --st "x>0" --answer x=1.00 --answer y=0.35
right | kkt "(x^2+y^2-1)^2" --answer x=0.50 --answer y=0.87
right | jordan "3 1; -1 1" --answer "P=2 0; -2 2" --answer "J=2 1; 0 2"
wrong | jordan "3 1; -1 1" --answer "J=2 0; 0 2"
right | svd "1 0; 0 1" --answer "U=3/5 -4/5; 4/5 3/5" --answer "V=3/5 -4/5; 4/5 3/5" --answer "S=1 1"
wrong | svd "1 0; 0 1" --answer "U=3/5 -4/5; 4/5 3/5" --answer "V=1 0; 0 1"
wrong | svd "3 0; 0 -2" --answer "S=2 3"
right | qr "3 1; 4 2" --answer "Q=-0.6 -0.8; -0.8 0.6" --answer "R=-5 -2.2; 0 0.4"
wrong | qr "3 1; 4 2" --answer "Q=0.6 -0.8; 0.8 0.6" --answer "R=-5 -2.2; 0 0.4"
right | lu "1 2; 3 4" --answer "P=0 1; 1 0" --answer "L=1 0; 1/3 1" --answer "U=3 4; 0 2/3"
wrong | lu "1 2; 3 4" --answer "L=1 0; -3 1" --answer "U=1 2; 0 -2"
right | span "1 0" "2 0" "0 1" --target "4 1" --answer "basis=2 0; 0 1" --answer "coefficients=2 1"
wrong | span "1 0 0" "0 1 0" --answer "basis=1 0 0; 0 0 1"
right | quadratic "2x*y" --answer "C=1 1; 1 -1" --answer "D=2 0; 0 -2"
wrong | quadratic "2x*y" --answer "D=2 0; 0 2"
right | kkt "x^2+y^2" --st "x+y>=1" --answer x=0.5 --answer y=1/2 --answer multipliers=1 --answer value=1/2
wrong | kkt "x^2+y^2" --st "x+y>=1" --answer multipliers=-1
right | kkt "x+y" --st "x+y>=1" --st "x>=0" --st "y>=0" --answer "points=0.333 0.667"
wrong | kkt "x+y" --st "x+y>=1" --st "x>=0" --st "y>=0" --answer "points=2 -1"
right | kkt "x^2" --st "x>=1" --st "2x>=2" --answer "multipliers=1 1/2"
right | orthogonalize "1 1 0" "1 0 1" --answer "orthogonal=2 2 0; -1 1 -2"
wrong | orthogonalize "1 1 0" "1 0 1" --answer "orthogonal=1 1 0; 0 0 1"
right | orthogonalize "3 4" "1 0" --answer "orthonormal=0.6 0.8; -0.8 0.6"
wrong | orthogonalize "3 4" "1 0" --answer "orthonormal=3 4; 4 -3"
right | project "1 1" --target "3 1" --answer "projection=2 2" --answer "distance=1.414"
right | cholesky "4 2; 2 2" --answer "L=2 0; 1 1"
wrong | cholesky "4 2; 2 2" --answer "L=2 1; 0 1"
right | lowrank "3 1; 1 3" --answer "approximation=2 2; 2 2"
right | lowrank "1 0; 0 1" --answer "approximation=1/2 1/2; 1/2 1/2"
wrong | lowrank "1 0; 0 1" --answer "approximation=2 0; 0 1"
right | pca "5 2; 2 2" --covariance -k 1 --answer "W=-0.894 -0.447"
right | ols "1 2; 2 4; 3 6" "2 4 6" --answer "coefficients=0 2 0"
wrong | ols "1 2; 2 4; 3 6" "2 4 6" --answer "coefficients=0 0 2"
right | mle normal "2 4 4 6" --answer mu=4 --answer sigma2=2
wrong | mle normal "2 4 4 6" --answer sigma2=8/3
right | pca "1 0; -1 0; 0 1; 0 -1" -k 1 --answer "W=0.6 0.8" --answer "scores=0.6 -0.6 0.8 -0.8"
right | pca "1 0; -1 0; 0 1; 0 -1" -k 1 --answer "scores=0.6 -0.6 0.8 -0.8"
wrong | pca "1 0; -1 0; 0 1; 0 -1" -k 1 --answer "scores=1 -1 1 -1"
wrong | pca "-1 -2; -1 0; 0 0; 2 1; 0 1" -k 1 --answer "W=0.707 -0.707"
"""


@pytest.mark.parametrize("line", CASES.strip().splitlines())
def test_answer(cli, line):
    verdict, command = line.split(" | ")
    status, out, _ = cli(*split_words(command))
    assert (status, "wrong" in out) == ((0, False) if verdict == "right" else (1, True))


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("places", [3, 16])
def test_numpys_results_pass_as_floats_or_rounded(seed, places):
    matrix = np.array(random_matrix(seed, 4, 3))
    (u, s, vt), (q, r), (values, p) = np.linalg.svd(matrix), np.linalg.qr(matrix), np.linalg.eig(matrix[:3])
    for problem, rows, answer in [
        ("svd", matrix, {"U": u, "S": s, "V": vt.T}),
        ("qr", matrix, {"Q": q, "R": r}),
        ("diagonalize", matrix[:3], {"P": p, "D": np.diag(values)}),
    ]:
        assert stepsolve.grade(problem, rows, answer={key: np.round(each, places) for key, each in answer.items()}).ok
    assert not stepsolve.grade("svd", matrix, answer={"U": u, "V": vt.T * [1, -1, 1]}).ok


@pytest.mark.parametrize("command", EXAMPLES)
def test_our_own_answer_passes_in_decimals(command):
    solution, read = solved(command), read_command(command)
    printed = json.loads(solution.json())["answer"]
    numeric = {key: printed[key]["approx"] for key, each in solution.checked.answer.items() if isinstance(each, Result)}
    if len(printed.get("solutions", ())) == 1:
        numeric = {
            goal: own["approx"] for goal, own in zip(read.inputs, printed["solutions"][0]["values"], strict=True)
        }
    answer = {key: each for key, each in numeric.items() if each is not None and "re" not in str(each)}
    if "cases" in printed:
        with pytest.raises(stepsolve.InputError, match="depends on a parameter"):
            stepsolve.grade(read.problem.name, *read.inputs, answer={}, **read.options)
    else:
        assert stepsolve.grade(read.problem.name, *read.inputs, answer=answer, **read.options).ok


@pytest.mark.parametrize("seed", range(12))
def test_a_rounding_passes_and_three_units_off_does_not(seed):
    random, places = np.random.default_rng(seed), 2 + seed % 3
    matrix = np.array(random_matrix(seed, 3, 3)) + 20 * np.eye(3, dtype=int)
    (u, s, vt), (q, r) = np.linalg.svd(matrix), np.linalg.qr(matrix)
    for problem, answer in [("svd", {"U": u, "S": np.diag(s), "V": vt.T}), ("qr", {"Q": q, "R": r})]:

        def passes(factors, problem=problem):
            typed = {name: [[f"{x:.{places}f}" for x in row] for row in rows] for name, rows in factors.items()}
            return stepsolve.grade(problem, matrix, answer=typed).ok

        assert passes(answer)
        answer[random.choice(list(answer))][*random.integers(3, size=2)] += 3 / 10**places
        assert not passes(answer)


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ('inverse "1 2; 3 4" --answer "inverse=A^{-1}"', "Work"),
        ('power "2 1;0 2" --n n --answer "value=2^n n2^(n-1);0 2^n"', "write *"),
        ('eigen "1 2;3 4" --answer "values=(5±√33)/2"', "Write out"),
    ],
)
def test_what_cannot_be_judged_is_not_called_wrong(cli, command, cause):
    status, _, error = cli(*split_words(command))
    assert status == 2 and cause in error


def test_a_known_mistake_is_named(cli):
    assert "transpose" in cli("adjugate", "1 2; 3 4", "--answer", "adjugate=4 -3; -2 1")[1]


def test_an_unknown_name_lists_the_known_ones(cli):
    status, _, error = cli("svd", "1 2; 3 4", "--answer", "W=1")
    assert status == 2 and "U, S and V" in error


def test_our_own_named_roots_pass():
    matrix = "1 1 0; 1 2 1; 0 1 4"
    values = [each["value"] for each in stepsolve.eigen(matrix).answer["eigenspaces"]]
    assert stepsolve.grade("eigen", matrix, answer={"values": values}).ok
