"""The spellings that survive Markdown mean what the usual ones do."""

import pytest

import stepsolve
from stepsolve.syntax.cursor import LATEX, PLAIN
from stepsolve.syntax.latex import latex
from stepsolve.syntax.reader import read_formula

PAIRS = [
    (r"\begin{bmatrix}1&2\cr 3&4\end{bmatrix}", r"\begin{bmatrix}1&2\\3&4\end{bmatrix}"),
    (r"\begin{aligned}a&=b\cr &=c\end{aligned}", r"a=b=c"),
    (r"\max\left\lbrace a,b\right\rbrace", r"\max\{a,b\}"),
    (r"\Vert x\Vert_{2}^{2}+\vert a\vert", r"\|x\|_2^2+|a|"),
    (r"0\lt a\gt b", "0<a>b"),
    (r"A^{\ast}x^{\ast}", "A^*x^*"),
    (r"a\thinspace b", r"a\,b"),
    (r"\mathrm{tr}(AB)+\mathrm{rank}\thinspace A", r"\operatorname{tr}(AB)+\operatorname{rank}A"),
    (r"2\mathop{\mathrm{tr}}A+\mathop{\mathrm{adj}}(AB)", r"2\operatorname{tr}A+\operatorname{adj}(AB)"),
    (r"\mathop{\mathrm{abs}}(A)+\mathop{\rm sign}x", r"\abs(A)+\sign x"),
    (r"\mathop{\mathrm{argmin}}_{w}w^2", r"\arg\min_w w^2"),
]


@pytest.mark.parametrize("dialect", [LATEX, PLAIN])
@pytest.mark.parametrize(("safe", "usual"), PAIRS)
def test_both_spellings_are_read_alike(safe, usual, dialect):
    def read(text):
        return [[*map(latex, line.terms), *(link.sign for link in line.links)] for line in read_formula(text, dialect)]

    assert read(safe) == read(usual)


def test_notes_and_constraints_take_them():
    (finding,) = stepsolve.check(r"$\mathop{\mathrm{tr}}\begin{bmatrix}1&2\cr 3&4\end{bmatrix}\lt 4$").findings
    assert finding.verdict == "wrong"
    assert stepsolve.convex("x^3+y^3", st=r"x,y\gt 0").answer == stepsolve.convex("x^3+y^3", st="x,y>0").answer
