import copy

import pytest

from stepsolve.kernel.core.claims import decide, relations
from stepsolve.kernel.decide.cases import is_partition
from stepsolve.kernel.evaluation.scope import Scope
from stepsolve.model.claims import Assume, Roots, System
from stepsolve.model.terms import Sym
from stepsolve.model.verdicts import weakest
from stepsolve.syntax.reader import read_formula

SQUARE = r"A\in\mathbb{R}^{n\times n},B\in\mathbb{R}^{n\times n}"
SYSTEM = r"A\in\mathbb{R}^{n\times n},x\in\mathbb{R}^{n},b\in\mathbb{R}^{n}"
SHEAR = r"\begin{bmatrix}2&1\\0&2\end{bmatrix}"
WITH_A = r"\begin{bmatrix}a&1\\0&1\end{bmatrix}"


def verdict(formula, assuming=""):
    _, scope = decide(Assume(System(tuple(read_formula(assuming)))), Scope())
    return weakest(decide(read_formula(formula)[0], scope)[0])


@pytest.mark.parametrize(
    ("formula", "assuming", "status"),
    [
        (r"(x+1)^2=x^2+2x+1", "", "holds"),
        (r"\sqrt{x^2}=x", "", "wrong"),
        (r"\sqrt{x^2}=x", "x>0", "holds"),
        (r"\sqrt{14}\approx3.742", "", "holds"),
        (r"\sqrt{14}\approx3.741", "", "wrong"),
        (r"a^2-1\neq0", r"a\neq1,a\neq-1", "holds"),
        (r"4-t^2>0", "-2<t<2", "holds"),
        (r"4-t^2>0", "t<2", "wrong"),
        (r"\sum_{i=1}^n(x_i+1)=\sum_{j=1}^nx_j+n", "", "holds"),
        (r"r(AB)\le r(A)", SQUARE, "tested"),
        (r"\det(-A)=\det A", SQUARE, "wrong"),
        (r"r(AB)=r(A)", SQUARE, "wrong"),
        (r"x^2=4\Rightarrow x=2", "", "wrong"),
        (r"x^2=x\Rightarrow\frac{x^2}{x}=\frac{x}{x}\Rightarrow x=1", "", "unchecked"),
        (r"x^2=x\Rightarrow\frac{x^2}{x}=\frac{x}{x}\Rightarrow x=1", "x>0", "holds"),
        (r"ax=b\Rightarrow x=\frac{b}{a}", "", "unchecked"),
        (r"ax=1\Rightarrow x=\frac{1}{a}", "", "holds"),
        (r"x=y\Rightarrow\ln x=\ln y", "", "unchecked"),
        (r"Ax=b\Rightarrow x=A^{-1}b", SYSTEM, "unchecked"),
        (r"Ax=b\Rightarrow x=A^{-1}b", SYSTEM + r",\det A\neq0", "holds"),
        (SHEAR + r"^n=\begin{bmatrix}2^n&n2^{n-1}\\0&2^n\end{bmatrix}", "", "holds"),
        (SHEAR + r"^n=\begin{bmatrix}2^n&n2^{n-1}+(n-1)(n-2)\\0&2^n\end{bmatrix}", "", "wrong"),
        (r"x^2<100", "", "wrong"),
        (r"x^2+y^2<1000", "", "wrong"),
        (r"(x-y)^2+|x|\geq0", "", "holds"),
        (WITH_A + r"\xrightarrow{r_1\div a}\begin{bmatrix}1&\frac1a\\0&1\end{bmatrix}", "", "unchecked"),
        (WITH_A + r"\xrightarrow{r_1\div a}\begin{bmatrix}1&\frac1a\\0&1\end{bmatrix}", r"a\neq0", "holds"),
        (WITH_A + r"\xrightarrow{r_1\times0}\begin{bmatrix}0&0\\0&1\end{bmatrix}", "", "wrong"),
        (r"\begin{vmatrix}1&2\\3&4\end{vmatrix}\overset{r_2-r_1}{=}\begin{vmatrix}1&2\\0&-2\end{vmatrix}", "", "wrong"),
    ],
)
def test_verdict(formula, assuming, status):
    assert verdict(formula, assuming).status == status


def test_a_verdict_carries_its_provisos_and_its_reason():
    found = verdict(r"\frac{x^2-1}{x-1}=x+1")
    assert (found.status, found.by) == ("holds", "arithmetic")
    assert found.provisos == tuple(read_formula(r"x-1\neq0"))


def test_deciding_leaves_the_scope_as_it_was():
    _, scope = decide(Assume(System(tuple(read_formula(SQUARE)))), Scope())
    before = copy.deepcopy(vars(scope))
    (power,), after = decide(read_formula("A^kA=A^{k+1}")[0], scope)
    assert power.status == "tested" and vars(scope) == vars(after) == before
    assert weakest(decide(read_formula("k>0")[0], after)[0]).status == "wrong"


@pytest.mark.parametrize(
    ("listed", "status"),
    [
        ("x_1=2,x_2=x_3=1", "holds"),
        ("x_1=2,x_2=1", "holds"),
        ("x_1=2", "wrong"),
        ("x_1=x_2=2,x_3=1", "wrong"),
        ("x_1=2,x_2=-1", "wrong"),
    ],
)
def test_a_list_of_roots_must_be_complete(listed, status):
    claim = Roots(read_formula("(x-2)(x-1)^2=0")[0], Sym("x"), tuple(read_formula(listed)))
    assert decide(claim, Scope())[0][0].status == status


@pytest.mark.parametrize(
    ("cases", "status"),
    [
        ([r"a\neq1", "a=1"], "holds"),
        (["a<1", "a=1", "a>1"], "holds"),
        ([r"a\neq1,a\neq2", "a=1"], "wrong"),
        ([r"a\neq1", "a=1", "a=2"], "wrong"),
        (["a<1", "a>1"], "wrong"),
        ([r"ab-1\neq0", r"a=\frac1b,b\neq0"], "holds"),
        ([r"a\neq b", "a=b,b=0"], "wrong"),
    ],
)
def test_cases_must_be_exhaustive_and_disjoint(cases, status):
    conditions = [relations(System(tuple(read_formula(case)))) for case in cases]
    assert is_partition(conditions, Scope()) == (status == "holds")
