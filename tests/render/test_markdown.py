"""Markdown means the same whether or not a viewer reads it before its formulas."""

import pytest

import stepsolve
from stepsolve.render.dollars import between_dollars
from tests.render import github


@pytest.mark.parametrize(
    ("markdown", "why"),
    [
        ("$$\n\\begin{bmatrix}1\\\\2\\end{bmatrix}\n$$", "an escape"),
        (r"$\|x\|$", "an escape"),
        (r"$\operatorname{tr}A$", "a banned command"),
        ("$A^{*}$", "emphasis or a tag"),
        (r"$\hat{x}_{1}$ and $x_{2}$", "changed by Markdown"),
        ("$$\na\n- b\n$$", "changed by Markdown"),
        ("矩阵$A$ 可逆", "not set off"),
        ("the $n$th", "not set off"),
        ("$x $", "a space inside the dollar signs"),
    ],
)
def test_the_rules_find_what_github_breaks(markdown, why):
    assert github.faults(markdown)[0][0] == why


@pytest.mark.parametrize(
    ("latex", "spelled"),
    [
        (r"a\\b\\\{c\}", r"a\cr b\cr \lbrace c\rbrace"),
        (r"\left\|x\right\|_{1}<A^{*}", r"\left\Vert x\right\Vert_ {1}\lt A^{\ast}"),
        (r"\operatorname{tr}A\,b", r"\mathop{\mathrm{tr}}A\thinspace b"),
        (r"\text{a\_b<5\%}>0", r"\text{a＿b＜5％}\gt0"),
    ],
)
def test_spellings(latex, spelled):
    assert between_dollars(latex) == spelled


@pytest.mark.parametrize("lang", ["zh", "en"])
def test_headings_of_a_table_keep_to_the_rules_and_read_back(lang):
    table = "floor_area,rate%,a*b<c,price_$\n6,2,1,3\n2,1,0,5\n3,5,2,4\n4,3,7,9\n5,1,1,2"
    solution = stepsolve.ols(table, lang=lang)
    assert github.faults(solution.markdown()) == github.faults(solution._repr_markdown_()) == []
    assert {each.verdict for each in stepsolve.check(solution.markdown()).findings} <= {"holds", "tested", "given"}
