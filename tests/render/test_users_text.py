"""What a user wrote stays text in every format, in headings, sentences, formulas and pictures."""

import html
import re

import pytest
from markdown_it import MarkdownIt

from stepsolve.model.build import ONE
from stepsolve.model.claims import chain
from stepsolve.model.figures import Figure, Mark, Panel
from stepsolve.model.steps import say
from stepsolve.model.terms import Matrix, Sym, Text
from stepsolve.render.formats import render
from stepsolve.render.mathml import mathml
from stepsolve.render.outline import Heading, Paragraph
from stepsolve.syntax.latex import Style
from tests.render import github, tools

TEXTS = [
    r"\textbf{x} 50% & $5 #1 a_b",
    "<b>bold</b> &amp; <script>1</script>",
    '#emph[x] "); #(1+1) // *y* @z',
    "[a](b) `c` **d** ![e](f) }{",
    "1. 身高（cm）",
    "- λ ≤ x₁",
]
SOLID = re.compile(r"\s")
BLOCKS = [
    block
    for text in TEXTS
    for block in (
        Heading((text,), 2),
        Paragraph("note", "", (text,)),
        Paragraph("step", text, ("x ", Text(text)), (chain(Sym(text), Matrix(((Text(text), ONE), (ONE, ONE)))),)),
    )
]


def shown(text, within):
    return SOLID.sub("", within).count(SOLID.sub("", text))


def test_markdown():
    written = render(BLOCKS, "md", Style())
    page = MarkdownIt().render(written)
    assert set(re.findall(r"<(\w+)", page)) <= {"h2", "p", "strong"}
    assert github.faults(written) == []
    assert [shown(each, html.unescape(page)) >= 3 for each in TEXTS] == [True] * len(TEXTS)


def test_html():
    written = render(BLOCKS, "html", Style())
    assert not re.search("<(script|b|code|a)[ >]", written)
    words = html.unescape(re.sub("<[^>]*>", "", written))
    assert [shown(each, words) >= 3 for each in TEXTS] == [True] * len(TEXTS)
    assert shown(TEXTS[1], words) >= 6


@pytest.mark.parametrize("lang", ["zh", "en"])
def test_tex(lang, tmp_path):
    words = tools.pdf_text(tools.xelatex(render(BLOCKS, "tex", Style(lang)), tmp_path))
    assert [each for each in (*TEXTS[:2], "#emph[x]", *TEXTS[3:5]) if shown(each, words) < 3] == []


def test_pdf():
    words = tools.pdf_text(render(BLOCKS, "pdf", Style()))
    assert [each for each in TEXTS if shown(each, words) < 3] == []
    assert shown(TEXTS[2], words) == 6


def test_word():
    written = render(BLOCKS, "docx", Style())
    assert [shown(each, tools.word_text(written)) for each in TEXTS] == [3] * len(TEXTS)
    assert [shown(each, tools.word_text(written, tools.WORD_MATH)) for each in TEXTS[1:3]] == [3, 3]


def test_text_holds_no_control_code():
    blocks = [*BLOCKS, Heading(("\x1b[2Jgone\x07",)), Paragraph("note", "", (Text("\x1b[31m"),))]
    written = render(blocks, "text", Style())
    assert not re.search("[\x00-\x09\x0b-\x1f]", written)
    assert [each for each in TEXTS if shown(each, written) < 3] == []


@pytest.mark.parametrize("format", ["html", "pdf", "docx"])
def test_the_names_of_axes_are_not_read_as_formulas(format):
    panel = Panel((Mark("points", ((0, 0), (1, 1))),), axes=(r"$\nosuch$ 身高", "<b>"))
    plain, drawn = (render(each, format, Style()) for each in ([], [Figure(say("label.answer"), (panel,))]))
    assert len(drawn) > len(plain) + 3000


@pytest.mark.parametrize(
    "latex",
    [
        r"\text{<script>1</script>}",
        r"\operatorname{<img src=x>}",
        r"\href{page.html}{x}",
        r'\color{red" onclick="1}x',
        r'\begin{align}x\label{" onclick="1}\tag{<b>}\end{align}\eqref{" onclick="1}',
        "<b>\\nosuch",
        "{" * 100_000,
        r"\sqrt" * 30_000 + "x",
        "x^" * 50_000,
        "\ud800",
    ],
    ids=range(10),
)
def test_mathml_of_anyones_formula_has_no_markup_of_theirs(latex):
    tags = re.findall(r"<[^>]*>", mathml(latex, display=True))
    assert tags
    assert [each for each in tags if not re.match(r"</?(m[a-z]+|code)\b", each) or ' onclick="' in each] == []
