"""--width: a line as a number of em, a length or the name of a page."""

import re

import pytest

import stepsolve

MATRIX = "1 2 3; 2 2 1; 3 4 3"
FRAGMENT = ("--format", "tex", "--fragment")


def displays(text):
    return re.findall(r"\\\[.*?\\\]|\\begin\{align\*\}.*?\\end\{align\*\}", text, re.DOTALL)


def fragment(width=None):
    return stepsolve.inverse(MATRIX).latex(fragment=True, width=width)


@pytest.mark.parametrize(("width", "em"), [("20", 20), ("20em", 20), ("220pt", 20), ("7.73 cm", 20), ("beamer", 26)])
def test_the_command_and_python_agree(cli, width, em):
    assert cli("inverse", MATRIX, *FRAGMENT, "--width", width)[1] == fragment(width) == fragment(em)
    assert displays(fragment(width)) != displays(fragment())


def test_text_is_measured_in_columns(cli):
    assert max(map(len, cli("inverse", MATRIX, "--width", 50)[1].splitlines())) in range(40, 51)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ([*FRAGMENT, "--width", "wide"], "give beamer, article"),
        ([*FRAGMENT, "--width", "nan"], "give beamer, article"),
        ([*FRAGMENT, "--width", "0"], "out of range"),
        (["--width", "15"], "from 20"),
        (["--width", "beamer"], "must be a number"),
        (["--format", "json", "--width", "30"], "not for json"),
    ],
)
def test_a_bad_width_is_refused(cli, options, cause):
    status, _, error = cli("inverse", MATRIX, *options)
    assert status == 2 and cause in error


def test_sheet_and_practice(cli, tmp_path):
    (sheet := tmp_path / "a.sheet").write_text(f'inverse "{MATRIX}"')
    assert displays(fragment(20)) == displays(cli("sheet", sheet, *FRAGMENT, "--width", 20)[1])
    practice = ("practice", "inverse", "--seed", 1, "--key", "-", *FRAGMENT)
    assert displays(cli(*practice, "--width", 20)[1]) != displays(cli(*practice)[1])


@pytest.mark.parametrize(
    ("head", "own", "options", "width"),
    [
        (r"\documentclass{beamer}", "", [], "beamer"),
        (r"\documentclass[12pt]{article}", "", [], "article"),
        (r"\documentclass{article}\usepackage{geometry}", "", [], None),
        (r"\documentclass{beamer}", "", ["--width", 20], 20),
        (r"\documentclass{beamer}", "--width 15", ["--width", 20], 15),
    ],
)
def test_fill_takes_the_markers_width_or_the_commands_or_the_documents(cli, tmp_path, head, own, options, width):
    (notes := tmp_path / "a.tex").write_text(f'{head}\n\\begin{{document}}\n% stepsolve: inverse "{MATRIX}" {own}\n')
    assert cli("fill", notes, *options)[0] == 0
    assert displays(fragment(width)) == displays(notes.read_text(encoding="utf-8"))
