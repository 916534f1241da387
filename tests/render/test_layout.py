"""Breaking a formula changes how it looks, and never what it says."""

import json
import random
import re
from fractions import Fraction

import pytest

import stepsolve
from stepsolve.model.build import add, frac, matrix, mul, power, sqrt, sym, times
from stepsolve.model.claims import Chain, chain
from stepsolve.model.terms import Add, Mul, Table
from stepsolve.render import measure
from stepsolve.render.formats import render
from stepsolve.render.layout import Layout
from stepsolve.render.outline import PageBreak, Paragraph, Space
from stepsolve.render.slabs import slabs
from stepsolve.render.tex import packages
from stepsolve.syntax.latex import Style, latex
from stepsolve.syntax.reader import read_formula
from tests.render import tools

X = sym("x")
LONG_SUM = add(*(mul((-1) ** k * (k + 2), power(X, k + 1)) for k in range(40)))
SQUARE = matrix([[100 + 3 * i + j for j in range(6)] for i in range(6)])


def displays(*claims):
    return Layout(Style()).flow(Paragraph("note", "", (), claims))[1]


def formulas(*claims):
    return re.findall(r"\$\$\n(.+?)\n\$\$", render([Paragraph("note", "", (), claims)], "md", Style()), re.DOTALL)


def random_matrix(size):
    rng = random.Random(size)
    return [[rng.randint(-9, 9) for _ in range(size)] for _ in range(size)]


def test_short_claims_stand_side_by_side():
    assert formulas(chain(sym("a"), 1), chain(sym("b"), 2)) == [r"a=1,\quad b=2"]


def test_a_run_of_worked_definitions_is_aligned():
    text = stepsolve.inverse("1 2 3; 2 2 1; 3 4 3", method="adjugate", lang="zh").markdown()
    assert len(re.findall(r"(?m)^A_\{\d\d\}&=", text)) == 9


@pytest.mark.parametrize(
    "term",
    [
        LONG_SUM,
        Mul((frac(1, X), LONG_SUM)),
        Mul((X, Add((frac(1, X), *LONG_SUM.terms)))),
        Mul(tuple(add(X, k) for k in range(1, 30))),
        times(*range(100, 140)),
        Mul((SQUARE, SQUARE, SQUARE)),
        sqrt(LONG_SUM),
        frac(LONG_SUM, 7),
        frac(LONG_SUM, add(LONG_SUM, 1)),
        matrix([[k] for k in range(100)]),
    ],
    ids=range(10),
)
def test_a_long_term_is_broken_and_reads_back_with_its_value(term):
    claim = chain(sym("y"), term)
    (display,) = displays(claim)
    assert len(display.rows) > 1 and display.fill <= 1
    (read,) = read_formula(*formulas(claim))
    assert isinstance(read, Chain) and len(read.terms) == 2
    value = latex(read.terms[1])
    findings = stepsolve.check(f"$x=2$\n\n$${value}={latex(term)}$$").findings
    assert findings[-1].verdict == "holds"


def test_a_matrix_is_cut_with_no_entry_lost():
    whole = latex(matrix([[1000 * i + j for j in range(1, 25)] for i in (1, 2)], bar=12))
    parts = list(slabs(whole, measure.width(whole), 30, measure.width))
    assert max(map(measure.width, parts)) <= 30
    assert re.findall(r"1\d{3}", "".join(parts)) == [str(1000 + j) for j in range(1, 25)]
    assert sorted(re.findall(r"\d+", "".join(parts))) == sorted(re.findall(r"\d+", whole))


def test_rows_of_fractions_do_not_touch():
    column = chain(X, matrix([[Fraction(1, 2)], [Fraction(1, 3)]]))
    assert r"\frac{1}{2}\\[4pt]\frac{1}{3}" in render([Paragraph("note", "", (), (column,))], "tex", Style())


def test_a_table_shows_decimals_as_decimals():
    assert r"5.1&\frac{1}{3}&0.125&2\\" in latex(
        Table(((Fraction("5.1"), Fraction(1, 3), Fraction(1, 8), Fraction(2)),) * 9)
    )


def test_pivots_are_marked_in_documents():
    solution = stepsolve.rref("2 4; 1 5")
    assert r"\boxed{1}" in solution.latex()
    assert 'notation="box"' in solution.html()
    assert list(tools.word_document(solution.render("docx")).iter(f"{tools.WORD_MATH}bar"))


@pytest.mark.parametrize("format", ["tex", "pdf"])
def test_large_work_keeps_to_the_page(format, tmp_path):
    solutions = [
        stepsolve.inverse(random_matrix(10)),
        stepsolve.calc("A^{3000}", let={"A": "2 1; 1 1"}),
        stepsolve.det(random_matrix(12)),
        stepsolve.norm([Fraction(k, 7) for k in range(-60, 60)]),
        stepsolve.solve(random_matrix(8), random_matrix(8)[0], lang="zh"),
    ]
    written = render([block for each in solutions for block in each.outline()], format, Style())
    assert tools.past_the_margin(tools.xelatex(written, tmp_path) if format == "tex" else written) == []


@pytest.mark.parametrize("format", ["tex", "pdf"])
def test_a_page_break_starts_a_page(format, tmp_path):
    blocks = [Paragraph("note", "", ("one",)), Space(), PageBreak(), Paragraph("note", "", ("two",))]
    written = render(blocks, format, Style())
    pages = tools.pdf_text(tools.xelatex(written, tmp_path) if format == "tex" else written).split("\f")
    assert "one" in pages[0] and "two" in pages[1]


@pytest.mark.parametrize("size", [3, 7])
def test_a_tex_file_reads_back_as_its_markdown_does(size, cli, tmp_path):
    solution = stepsolve.inverse(random_matrix(size), method="gauss-jordan", lang="zh")
    summaries = []
    for path in (tmp_path / "a.tex", tmp_path / "a.md"):
        solution.save(path)
        summaries.append(json.loads(cli("check", path, "--format", "json")[1])["summary"])
    assert summaries[0] == summaries[1]
    assert summaries[0]["holds"] > size


def test_a_fragment_needs_only_the_packages_that_it_names(tmp_path):
    for solution in (stepsolve.solve("1 2; 2 4", "1 2", lang="zh"), stepsolve.inverse(random_matrix(7))):
        body = solution.latex(fragment=True)
        preamble = "".join(rf"\usepackage{{{each}}}" for each in packages(body)) + r"\usepackage[margin=2cm]{geometry}"
        tools.xelatex(rf"\documentclass{{article}}{preamble}\begin{{document}}{body}\end{{document}}", tmp_path)
