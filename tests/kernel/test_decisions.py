import pytest

from stepsolve.kernel.claims import decide
from stepsolve.kernel.scope import Scope
from stepsolve.model.claims import Assume, Conclusion, Roots, System
from stepsolve.model.terms import Sym
from stepsolve.syntax.reader import read_formula

SQUARE = r"A\in\mathbb{R}^{n\times n},B\in\mathbb{R}^{n\times n}"
WITH_A = r"\begin{bmatrix}a&1\\0&1\end{bmatrix}"


def verdict(formula, assuming=""):
    scope = Scope()
    decide(Assume(System(tuple(read_formula(assuming)))), scope)
    return decide(read_formula(formula)[0], scope)[-1]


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
        (WITH_A + r"\xrightarrow{r_1\div a}\begin{bmatrix}1&\frac1a\\0&1\end{bmatrix}", "", "unchecked"),
        (WITH_A + r"\xrightarrow{r_1\div a}\begin{bmatrix}1&\frac1a\\0&1\end{bmatrix}", r"a\neq0", "holds"),
        (WITH_A + r"\xrightarrow{r_1\times0}\begin{bmatrix}0&0\\0&1\end{bmatrix}", "", "wrong"),
        (r"\begin{vmatrix}1&2\\3&4\end{vmatrix}\overset{r_2-r_1}{=}\begin{vmatrix}1&2\\0&-2\end{vmatrix}", "", "wrong"),
    ],
)
def test_verdict(formula, assuming, status):
    assert verdict(formula, assuming).status == status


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
    assert decide(claim, Scope())[0].status == status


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
    claim = Conclusion("cases.partition", {"cases": [System(tuple(read_formula(each))) for each in cases]})
    assert decide(claim, Scope())[0].status == status
