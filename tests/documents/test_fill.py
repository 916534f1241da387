import codecs
import json
import os
import re
import shutil
import subprocess

import pytest

from stepsolve.documents import fill as filling
from stepsolve.documents.markers import digest

MARKER = '<!-- stepsolve: det "1 2; 3 4" -->'
# As release 0.1 stored them. Every later release must know these solutions for its own, and unedited.
PINNED = {
    "a.md": f"{MARKER}\n\n**Answer.** $-2$\n\n<!-- stepsolve-end v1 en 6ee27270a4ca -->\n",
    "a.tex": '% stepsolve: det "1 2; 3 4"\n\n\\textbf{答案} \\(-2\\)\n\n% stepsolve-end v1 zh 51e49da0972a\n',
}


@pytest.fixture
def notes(tmp_path):
    def write(content, name="a.md"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return write


def text(path):
    return path.read_bytes().decode()


def edit(path, old, new):
    assert old in text(path)
    path.write_bytes(text(path).replace(old, new, 1).encode())


def test_the_solution_is_what_the_command_prints(cli, notes):
    path = notes(f"Before.\n{MARKER}\nAfter.")
    assert cli("fill", path) == (0, f"{path}:2: Filled.\n", "")
    solution = cli("det", "1 2; 3 4", "--format", "md")[1].split("\n\n", 1)[1]
    assert text(path) == f"Before.\n{MARKER}\n\n{solution}\n<!-- stepsolve-end v1 en {digest(solution)} -->\nAfter."


@pytest.mark.parametrize(("name", "label"), [("a.md", "**Problem.**"), ("a.tex", "题目")])
def test_the_markers_are_pinned(cli, notes, name, label):
    path = notes(PINNED[name], name)
    status, out, _ = cli("fill", path)
    assert status == 0 and ":1: Refreshed." in out
    assert label in text(path) and text(path).count("stepsolve-end") == 1


@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (b"", "utf-8"),
        (codecs.BOM_UTF8, "utf-8"),
        (b"", "gbk"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
    ],
)
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_no_other_byte_changes(cli, notes, mark, encoding, end):
    before, after = f"# 线性代数笔记 \t\n\r\n先求行列式：{end}{MARKER}  ", f"{end}最后一行没有换行\n\x0c "
    path = notes(mark + (before + after).encode(encoding))
    assert cli("fill", path, "--lang", "zh")[0] == 0
    written = path.read_bytes()
    head, tail = mark + before.encode(encoding), after.encode(encoding)
    assert written.startswith(head) and written.endswith(tail)
    added = written[len(head) : -len(tail)].decode(encoding)
    assert "**答案**" in added and set(re.findall(r"\r\n|\r|\n", added)) == {end}
    stamp = path.stat()
    assert cli("fill", path) == cli("fill", path, "--check") == (0, f"{path}: Every solution is up to date.\n", "")
    assert (path.stat().st_ino, path.read_bytes()) == (stamp.st_ino, written)


def test_an_encoding_that_cannot_hold_the_solution_is_named(cli, notes):
    path = notes(original := f"Déterminant à calculer, étape par étape\n\n{MARKER}\n".encode("cp1252"))
    status, _, err = cli("fill", path, "--lang", "zh")
    assert status == 2 and "cp1252" in err and path.read_bytes() == original


def test_check_fails_until_the_solution_is_fresh(cli, notes):
    path = notes(MARKER)
    assert cli("fill", path, "--check")[0] == 1 and text(path) == MARKER
    cli("fill", path)
    edit(path, "3 4", "3 9")
    stale = text(path)
    status, out, _ = cli("fill", "--check", path)
    assert status == 1 and ":1: The solution is stale" in out and text(path) == stale
    assert cli("fill", path)[0] == cli("fill", path, "--check")[0] == 0
    assert "3&9" in text(path) and "3&4" not in text(path)


def test_a_solution_keeps_its_language_until_another_is_asked_for(cli, notes):
    path = notes(MARKER)
    cli("fill", path, "--lang", "zh")
    edit(path, MARKER, f'<!-- stepsolve: det "5" -->\n<!-- stepsolve: det "6" --lang en -->\n{MARKER}')
    cli("fill", path)
    assert re.findall(r"v1 (\w+)", text(path)) == ["zh", "en", "zh"]
    cli("fill", path, "--lang", "en")
    assert "答案" not in text(path)


def test_an_edited_solution_is_never_overwritten(cli, notes):
    path = notes(MARKER)
    cli("fill", path)
    edit(path, "**Answer.**", "**My answer.**")
    mine = text(path)
    assert cli("fill", path) == (0, f"{path}:1: You have edited this solution, so it is kept.\n", "")
    assert text(path) == mine
    edit(path, MARKER, '<!-- stepsolve: det "7" -->\n' + MARKER.replace("4", "9"))
    status, out, _ = cli("fill", path)
    assert status == 1 and "Filled." in out and "stale, but you have edited it" in out
    assert text(path).endswith(mine.removeprefix(MARKER))
    assert cli("fill", path, "--check")[0] == 1


def test_an_emptied_solution_is_written_again(cli, notes):
    path = notes(PINNED["a.md"].replace("**Answer.** $-2$", ""))
    assert "Filled." in cli("fill", path)[1] and "**Answer.**" in text(path)


def test_an_editor_may_reflow_a_solution(cli, notes):
    path = notes(MARKER)
    cli("fill", path)
    path.write_bytes(text(path).replace("\n\n", "  \r\n\r\n\r\n").encode())
    assert "up to date" in cli("fill", path)[1]


def test_a_solution_whose_closing_marker_is_lost_is_not_doubled(cli, notes):
    path = notes(MARKER)
    cli("fill", path)
    notes(lost := text(path).rpartition("<!--")[0])
    status, _, err = cli("fill", path)
    assert status == 2 and "closing marker is gone" in err and text(path) == lost


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.md", f"```md\n{MARKER}\n```"),
        ("a.md", f"````\n```\n{MARKER}\n```\n````"),
        ("a.md", f"- item\n\n  ~~~\n  {MARKER}\n  ~~~"),
        ("a.md", f"Text.\n\n    {MARKER}"),
        ("a.md", f"Write `{MARKER}` or ``{MARKER}``."),
        ("a.md", f"<pre>\n{MARKER}\n</pre>"),
        ("a.md", f"<!-- not yet:\n{MARKER}"),
        ("a.tex", '\\begin{verbatim}\n% stepsolve: det "1"\n\\end{verbatim}'),
        ("a.tex", '\\verb|% stepsolve: det "1"| and 5\\% stepsolve: det'),
        ("a.tex", '% % stepsolve: det "1"\n\\end{document}\n% stepsolve: det "1"'),
    ],
)
def test_a_marker_in_code_is_no_marker(cli, notes, name, content):
    path = notes(content, name)
    status, out, _ = cli("fill", path)
    assert status == 0 and "no marker" in out and text(path) == content


@pytest.mark.parametrize(
    ("content", "margin"),
    [
        (f"> Note\n> {MARKER}", ">"),
        (f"1. {MARKER}", "   "),
        (f"- a\n  - b\n\n    {MARKER}", "    "),
        (f"<details>\n{MARKER}", ""),
        (f"A lone ` tick\n{MARKER}", ""),
        ("> <!--stepsolve：det “1 2\n> 3 4”\n> -->", ">"),
    ],
)
def test_a_solution_stays_in_its_list_or_quotation(cli, notes, content, margin):
    path = notes(content)
    assert cli("fill", path)[0] == cli("fill", path, "--check")[0] == 0
    added = text(path).removeprefix(content)
    assert "1&2" in added and all(line.startswith(margin) for line in added.split("\n") if line)


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ('<!-- stepsolve: det "1 2" -->', "square"),
        ('<!-- stepsolve: det "1" -o out.md -->', "cannot have -o"),
        ('<!-- stepsolve: det "1"; touch out.md -->', "too many"),
        ("<!-- stepsolve: det - -->", "“-”"),
        ("<!-- stepsolve:-->", "no command"),
        ('<!-- stepsolve: det "1"', "not closed with -->"),
        (f"See {MARKER}", "line to itself"),
        (f"{MARKER} here", "line to itself"),
        ("<!-- stepsolve-end v1 en 12 -->", "has been changed"),
        ("<!-- stepsolve-end v2 anything -->", "newer"),
    ],
)
def test_an_error_names_its_line_and_leaves_every_file_untouched(cli, notes, tmp_path, monkeypatch, bad, cause):
    monkeypatch.chdir(tmp_path)
    good, path = notes(MARKER, "good.md"), notes(content := f"{MARKER}\n\n{bad}\n")
    status, _, err = cli("fill", good.name, path.name)
    assert status == 2 and "a.md:3: " in err and cause in err
    assert {each.name: text(each) for each in tmp_path.iterdir()} == {"good.md": MARKER, "a.md": content}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.md", f"A paragraph\n     {MARKER}", "indent it less"),
        ("a.md", PINNED["a.md"].removeprefix(MARKER), "no stepsolve: marker before it"),
        ("a.tex", '% stepsolve: det "1"\n\\begin{document}', "in the preamble"),
        ("a.ipynb", "{}", "only into Markdown and LaTeX"),
    ],
)
def test_a_place_that_cannot_hold_a_solution_is_refused(cli, notes, name, content, cause):
    status, _, err = cli("fill", path := notes(content, name))
    assert status == 2 and cause in err and text(path) == content


def test_a_failed_write_loses_nothing(cli, notes, tmp_path, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "replace", full)
    status, _, err = cli("fill", path := notes(MARKER))
    assert status == 2 and "No space" in err
    assert list(tmp_path.iterdir()) == [path] and text(path) == MARKER


def test_what_is_saved_during_the_work_is_kept(cli, notes, monkeypatch):
    path, read = notes(MARKER), filling.written_command
    monkeypatch.setattr(filling, "written_command", lambda *line: notes("Saved meanwhile.") and read(*line))
    status, _, err = cli("fill", path)
    assert status == 2 and "changed while" in err and text(path) == "Saved meanwhile."


def test_files_are_relative_to_the_notes_and_changed_data_is_stale(cli, notes):
    notes("1,2\n3,4\n", "m.csv")
    assert cli("fill", path := notes("<!-- stepsolve: det m.csv -->"))[0] == 0
    notes("1,2\n3,5\n", "m.csv")
    assert cli("fill", path, "--check")[0] == 1


@pytest.mark.parametrize("lang", ["zh", "en"])
@pytest.mark.parametrize(
    ("name", "marker"),
    [("a.md", "<!-- stepsolve: {} -->"), ("a.md", "> <!-- stepsolve: {} -->"), ("a.tex", "% stepsolve: {}")],
)
def test_filled_notes_pass_the_check_and_keep_their_own_names(cli, notes, name, marker, lang):
    commands = ['inverse "1 2; 3 4"', 'eigen "2 1; 1 2"', 'solve "1 2; 2 4" "3 6"']
    mine = [r"Let $A=\begin{bmatrix}2&0\\0&3\end{bmatrix}$.", *map(marker.format, commands), r"So $\det A=6$."]
    assert cli("fill", path := notes("\n\n".join(mine), name), "--lang", lang)[0] == 0
    status, out, _ = cli("check", path, "--format", "json")
    verdicts = [each["verdict"] for each in json.loads(out)["findings"]]
    assert (status, verdicts[-1]) == (0, "holds")
    assert set(verdicts) <= {"holds", "given"} and verdicts.count("holds") > 20


def paper(preamble):
    return f'{preamble}\n\\begin{{document}}\nText.\n% stepsolve: inverse "1 2; 3 4"\nMore.\n\\end{{document}}\n'


@pytest.mark.parametrize(
    ("preamble", "lang", "lacks"),
    [
        ("\\documentclass{article}\n% \\usepackage{amsmath}", "en", ["amsmath"]),
        ("\\documentclass{article}\\usepackage[x]{bm, mathtools}", "en", []),
        ("\\documentclass{amsart}", "zh", ["ctex"]),
        ("\\documentclass[12pt]{ctexart}", "zh", ["amsmath"]),
    ],
)
def test_what_the_preamble_lacks_is_said(cli, notes, preamble, lang, lacks):
    out = cli("fill", notes(paper(preamble), "a.tex"), "--lang", lang)[1]
    assert re.findall(r"\\usepackage.*\{(\w+)\}", out) == lacks


@pytest.mark.skipif(not shutil.which("xelatex"), reason="needs xelatex")
def test_a_filled_paper_compiles_with_the_lines_that_were_named(cli, notes, tmp_path):
    out = cli("fill", path := notes(paper("\\documentclass{article}"), "a.tex"), "--lang", "zh")[1]
    edit(path, "{article}", "{article}" + "".join(re.findall(r"\\usepackage.*", out)))
    done = subprocess.run(["xelatex", "-interaction=nonstopmode", path.name], cwd=tmp_path, capture_output=True)
    assert done.returncode == 0 and b"Missing character" not in (tmp_path / "a.log").read_bytes()
