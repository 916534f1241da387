import io
import json
import sys
from pathlib import Path

import numpy as np
import pytest

from stepsolve.documents.document import Prose, Task, Title
from stepsolve.documents.sheet import read_sheet
from stepsolve.render.formats import FORMATS

# Every form of the stored format. A later release must read this file as this one does.
PINNED = r"""
# Week 3 #1
% a comment
// another
> Hand in by *Friday*.

##行列式
det "1 2; 3 4"
  $ stepsolve det “2　0; 0 5” --method cofactor
#### Deep
det "[[1, 2]
      [3, \frac{1}{2}]]" \
    --detail brief
"""


@pytest.fixture
def sheet(cli, tmp_path):
    def run(content, *options):
        path = tmp_path / "a.sheet"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return cli("sheet", path, *options)

    return run


def determinants(out):
    return [each["solution"]["answer"]["det"]["exact"] for each in json.loads(out)["items"] if "solution" in each]


def test_the_format_is_pinned():
    read = [
        (each.place, each.command.inputs, each.command.options) if isinstance(each, Task) else each
        for each in read_sheet(PINNED, "a")
    ]
    assert read == [
        Title("Week 3 #1", 1),
        Prose("Hand in by *Friday*."),
        Title("行列式", 2),
        ("a:8", ("1 2; 3 4",), {}),
        ("a:9", ("2 0; 0 5",), {"method": "cofactor"}),
        Title("Deep", 3),
        ("a:11", ("[[1, 2]\n[3, \\frac{1}{2}]]",), {"detail": "brief"}),
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_any_saved_form_gives_the_same_document(sheet, encoding, line_end):
    status, out, _ = sheet(PINNED.replace("\n", line_end).encode(encoding), "--format", "json")
    assert (status, determinants(out)) == (0, ["-2", "10", "-11/2"])
    assert json.loads(out)["items"][2] == {"heading": "行列式", "level": 2}


def test_problems_are_numbered_under_their_headings(sheet):
    lines = sheet(PINNED, "--format", "md")[1].splitlines()
    starts = [line.split()[:2] for line in lines if line.startswith("#")]
    assert starts == [["#", "Week"], ["##", "行列式"], ["###", "1."], ["###", "2."], ["###", "Deep"], ["####", "3."]]
    assert r"Hand in by \*Friday\*." in lines


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_is_written(sheet, tmp_path, format):
    out = tmp_path / f"out{FORMATS[format].extensions[0]}"
    assert sheet(PINNED, "-o", out) == (0, "", "")
    assert {"pdf": b"%PDF", "docx": b"word/document.xml"}.get(format, b"Friday") in out.read_bytes()


@pytest.mark.parametrize(("format", "escaped"), [("html", "&lt;b&gt;"), ("tex", r"\textbackslash{}input")])
def test_a_heading_stays_text(sheet, format, escaped):
    out = sheet('# <b> \\input{x}\n> <b> \\input{x}\ndet "1"', "--format", format)[1]
    assert out.count(escaped) >= 2
    assert {"html": "<b> ", "tex": "\\input"}[format] not in out


def test_files_are_relative_to_the_sheet(sheet, tmp_path):
    (tmp_path / "m.csv").write_text("2,1\n7,9\n")
    assert float(*determinants(sheet("det m.csv", "--format", "json")[1])) == round(np.linalg.det([[2, 1], [7, 9]]))


def test_a_sheet_comes_from_standard_input(cli, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b'det "3 1; 1 1"')))
    assert determinants(cli("sheet", "-", "--format", "json")[1]) == ["2"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('invers "1"', "the nearest are inverse"),
        ('det "1 2; 3"', "ow 2"),
        ('det "1 2; 3 4', "not closed"),
        ("det absent.csv", "no file"),
        ('det "1" -o written.md', "cannot have -o"),
        ('det "1" --output=written.md', "cannot have --output"),
        ('det "1" > written.md', "too many"),
        ('det "1" --lang zh', "a document has only one"),
        ("fill notes.md", "no command “fill”"),
    ],
)
def test_an_error_names_its_line_and_writes_nothing(sheet, tmp_path, monkeypatch, line, cause):
    monkeypatch.chdir(tmp_path)
    status, out, err = sheet(f'# Title\ndet "1"\n\n{line}\n', "--lang", "en", "-o", "out.md")
    assert (status, out) == (2, "")
    assert "a.sheet:4: " in err and cause in err
    assert [each.name for each in tmp_path.iterdir()] == ["a.sheet"]


def test_a_line_that_names_the_language_names_it_for_all(sheet):
    assert sheet('det "1"\ndet "2" --lang zh', "--format", "md")[1].count("**答案**") == 2


def test_a_line_wins_over_the_options_of_the_sheet(sheet):
    out = sheet('norm "1 1" --ord 2\nnorm "1 2" --ord 2 --digits 2', "--digits", "6", "--format", "md")[1]
    assert "1.414214" in out and "2.24\n" in out


def test_the_shipped_sheet_agrees_with_numpy(cli):
    out = cli("sheet", Path(__file__).parents[2] / "docs/examples/five.sheet", "--format", "json")[1]
    inverse, vector, matrix, eigen, svd, pca = (
        x["solution"]["answer"] for x in json.loads(out)["items"] if "solution" in x
    )
    assert np.allclose(inverse["inverse"]["approx"], np.linalg.inv([[1, 2, 3], [2, 2, 1], [3, 4, 3]]))
    assert np.allclose([vector["l2"]["approx"], matrix["norm"]["approx"]], np.sqrt([14, 30]))
    assert sorted(each["value"]["approx"] for each in eigen["eigenspaces"]) == [1, 2]
    assert np.allclose(np.diag(svd["S"]["approx"]), np.linalg.svd([[0, 1], [1, 1], [1, 0]])[1])
    assert np.allclose(np.abs(pca["scores"]["approx"]).ravel(), np.array([3, 1, 0, 3, 1]) / np.sqrt(2))


def test_a_sheet_with_no_problem_is_refused(sheet):
    status, _, err = sheet("# Only a title\n")
    assert status == 2 and "has no problems" in err


def test_the_sheet_is_never_its_own_output(cli, tmp_path):
    (path := tmp_path / "a.txt").write_text('det "1"')
    assert cli("sheet", path, "-o", path)[0] == 2
    assert path.read_text() == 'det "1"'


@pytest.mark.parametrize("tool", ["sheet", "fill", "serve"])
@pytest.mark.parametrize(("lang", "usage"), [("zh", "用法"), ("en", "Usage")])
def test_help_speaks_both_languages(cli, tool, lang, usage):
    status, out, _ = cli(tool, "--help", "--lang", lang)
    assert status == 0 and out.startswith(usage) and "--time-limit" in out
