"""Every declared example, in both languages, through every format. Slow programs get all the examples at once."""

import json
import re
from functools import cache

import pytest
import typst
from markdown_it import MarkdownIt

from stepsolve.render import pdf
from stepsolve.render.drawing import columns
from stepsolve.render.formats import render
from stepsolve.syntax.latex import Style
from tests.examples import EXAMPLES, LANGUAGES, solved
from tests.render import github, tools

pytestmark = pytest.mark.parametrize("lang", LANGUAGES)


def half_of_the_problems(lang):
    """The first example of every other problem; the other language takes the rest."""
    first = {command.split()[0]: command for command in reversed(EXAMPLES)}
    return sorted(first.values())[LANGUAGES.index(lang) :: 2]


@cache
def everything(lang):
    return [block for command in EXAMPLES for block in solved(command, lang, "full").outline()]


@pytest.mark.parametrize("command", EXAMPLES)
def test_text_markdown_html_and_json(command, lang):
    solution = solved(command, lang, "full")
    for width in (60, 100):
        text = solution.text(width)
        assert max(map(columns, text.splitlines())) <= width
        assert not re.search(r"[\\$\x00-\x09\x1b]", text)

    inline = [part for token in MarkdownIt().parse(solution.markdown()) for part in token.children or ()]
    assert {each.type for each in inline} <= {"text", "softbreak", "strong_open", "strong_close"}

    page = solution.html()
    assert "<math" in page
    assert not re.search(r"<code|<merror|<script|https?:|\\[a-z]", page)
    assert page.count("<img") == len(solution.checked.figures)

    assert json.loads(solution.json())["steps"]


@pytest.mark.parametrize("command", EXAMPLES)
def test_markdown_keeps_to_githubs_rules(command, lang):
    assert github.faults(solved(command, lang, "full").markdown()) == []


@pytest.mark.parametrize(("width", "kind"), [("beamer", "{beamer}"), ("article", "[12pt]{article}")])
def test_a_fragment_fits_the_page_that_its_width_names(lang, width, kind, tmp_path):
    bodies = [solved(command, lang, "full").latex(fragment=True, width=width) for command in half_of_the_problems(lang)]
    if width == "beamer":
        tools.stand_in_for_dingbats(tmp_path)
        bodies = [f"\\begin{{frame}}[allowframebreaks]\n{body}\\end{{frame}}" for body in bodies]
    head = rf"\documentclass{kind}\usepackage{{amsmath,amssymb,graphicx}}\usepackage[scheme=plain]{{ctex}}"
    tools.xelatex("\n".join([head, r"\begin{document}\vfuzz=1em", *bodies, r"\end{document}"]), tmp_path)


def test_xelatex_finds_no_overfull_line_or_missing_character(lang, tmp_path):
    tools.xelatex(render(everything(lang), "tex", Style(lang)), tmp_path)


def test_pdf_has_every_character_and_keeps_to_the_margins(lang):
    source = pdf.source(everything(lang), Style(lang)).encode()
    written, warnings = typst.compile_with_warnings(source, pdf_standards="a-2b", timestamp=0)  # refuses a lost glyph
    assert [each.message for each in warnings] == []
    assert tools.past_the_margin(written) == []


def test_every_formula_is_a_native_equation_in_word(lang):
    written = render(everything(lang), "docx", Style(lang))
    assert not re.search(r"[$\\]", tools.word_text(written))  # how Pandoc leaves what it cannot convert
    assert len(list(tools.word_document(written).iter(f"{tools.WORD_MATH}oMathPara"))) > len(EXAMPLES)


def test_libreoffice_shows_the_equations_of_each_problem(lang, tmp_path):
    chosen = half_of_the_problems(lang)  # it takes a tenth of a second for each equation
    blocks = [block for command in chosen for block in solved(command, lang).outline()]
    shown = tools.libreoffice(render(blocks, "docx", Style(lang)), tmp_path)
    assert re.findall(".*¿.*", tools.pdf_text(shown)) == []  # its mark for an equation that it cannot read
    assert tools.past_the_margin(shown) == []
