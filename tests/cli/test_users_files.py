"""No command loses a file of the user's, and each expands the patterns that a shell has left."""

import os
import sys
from pathlib import Path

import pytest

from stepsolve.render import saving

MARKER = '<!-- stepsolve: det "1 2; 3 4" -->\n'
FILES = {
    "m.txt": "1 2\n3 4\n",
    "v.txt": "1 2\n",
    "s.txt": "det m.txt\n",
    "a.md": f"$1+1=2$\n\n{MARKER}",
    "b[1].md": f"$2+2=4$\n\n{MARKER}",
}
unix = pytest.mark.skipif(os.name == "nt", reason="links, owners and modes are Unix's")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_text(text)


def contents():
    return {path.name: path.read_text(encoding="utf-8") for path in Path().iterdir()}


@pytest.mark.parametrize("link", [None, os.link, pytest.param(os.symlink, marks=unix)])
@pytest.mark.parametrize(
    ("command", "read"),
    [
        (["det", "m.txt"], "m.txt"),
        (["det", "m*.txt"], "m.txt"),
        (["span", "1 0", "0 1", "--target", "v.txt"], "v.txt"),
        (["power", "1 1; 0 1", "--n", 2, "--vector=v.txt"], "v.txt"),
        (["calc", "2A", "--let", "A=m.txt"], "m.txt"),
        (["grad", "x^T x", "--wrt", "x", "--at", "x=v.txt"], "v.txt"),
        (["sheet", "s.txt"], "s.txt"),
        (["sheet", "s.txt"], "m.txt"),
        (["check", "a.md"], "a.md"),
        (["check", "."], "a.md"),
    ],
    ids=str,
)
def test_a_file_that_was_read_is_not_overwritten(cli, command, read, link):
    if link:
        link(read, "link.txt")
    before = contents()
    status, _, error = cli(*command, "-o", "link.txt" if link else read)
    assert status == 2 and ("is an input" in error or "overwrite" in error) and contents() == before


def test_nor_is_the_file_behind_standard_input(cli, monkeypatch):
    with open("m.txt") as file:
        monkeypatch.setattr(sys, "stdin", file)
        assert cli("det", "-", "-o", "m.txt")[0] == 2 and contents() == FILES


def test_another_file_is_replaced(cli):
    assert cli("det", "m.txt", "-o", "v.txt")[0] == 0 and "Answer" in contents()["v.txt"]


def test_practice_replaces_a_key_only_if_it_is_named(cli):
    Path("week-key.md").write_text("mine")
    status, _, error = cli("practice", "det", "-o", "week.md")
    assert status == 2 and "--key" in error and contents() == FILES | {"week-key.md": "mine"}
    assert cli("practice", "det", "-o", "week.md", "--key", "week-key.md")[0] == 0
    assert "Answer" in contents()["week-key.md"]


def test_the_questions_and_the_key_are_not_two_names_of_one_file(cli):
    os.link("a.md", "link.md")
    assert cli("practice", "det", "-o", "a.md", "--key", "link.md")[0] == 2 and contents()["a.md"] == FILES["a.md"]


@unix
@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_fill_keeps_links_owner_and_mode(cli, link):
    link("a.md", "link.md")
    os.chmod("a.md", 0o640)
    if os.geteuid() == 0:
        os.chown("a.md", 1234, 5678)
    before = os.stat("a.md")
    assert cli("fill", "link.md")[0] == 0
    after = os.stat("a.md")
    assert os.path.samefile("a.md", "link.md") and "Answer" in contents()["a.md"]
    assert (after.st_uid, after.st_gid, after.st_mode) == (before.st_uid, before.st_gid, before.st_mode)
    assert contents().keys() == {*FILES, "link.md"}


def test_a_file_whose_identity_cannot_be_copied_is_written_in_place(cli, monkeypatch):
    def refuse(*_):
        raise PermissionError

    monkeypatch.setattr(saving.shutil, "copystat", refuse)
    before = os.stat("a.md")
    assert cli("fill", "a.md")[0] == 0
    assert os.path.samestat(before, os.stat("a.md")) and "Answer" in contents()["a.md"]


@pytest.mark.parametrize("failure", [OSError(28, "No space left on device"), KeyboardInterrupt()])
@pytest.mark.parametrize("failing", [1, 2, 3], ids=["draft", "copy", "file"])
def test_a_linked_file_is_as_it_was_after_any_write_fails(cli, monkeypatch, failing, failure):
    def fsync(_):
        calls.append(None)
        if len(calls) == failing:
            raise failure

    os.link("a.md", "link.md")
    before, calls = contents(), []
    monkeypatch.setattr(os, "fsync", fsync)
    assert cli("fill", "a.md")[0] in (2, 130) and contents() == before


def test_what_cannot_be_put_back_is_kept_in_a_copy(cli, monkeypatch):
    def damage(target, _):
        target.write_text("half")
        raise OSError(5, "Input/output error")

    os.link("a.md", "link.md")
    monkeypatch.setattr(saving, "_overwrite", damage)
    status, _, error = cli("fill", "a.md")
    (copy,) = Path().glob(".stepsolve-*")
    assert status == 2 and copy.name in error and copy.read_text() == FILES["a.md"]


def test_patterns_are_expanded(cli):
    assert cli("check", "*.md", "-v") == cli("check", "a.md", "b[1].md", "-v")
    assert cli("sheet", "s*.txt") == cli("sheet", "s.txt")
    assert cli("solve", "[mv].txt") == cli("solve", "m.txt", "v.txt")
    assert cli("fill", "*.md")[1].count("Filled") == 2


@pytest.mark.parametrize(
    ("command", "cause"), [(["check", "*.tex"], "*.tex"), (["sheet", "*.txt"], "matches several files")]
)
def test_a_pattern_that_matches_too_few_or_too_many(cli, command, cause):
    status, _, error = cli(*command)
    assert status == 2 and cause in error


@pytest.mark.parametrize(
    "command", [["grad", "x*y"], ["calc", "A*", "--let", "A=1 2; 3 4"], ["check", "-e", "2*3=6"]], ids=str
)
def test_a_formula_is_not_a_pattern(cli, command):
    before = cli(*command)
    for name in ("xy", "A.md", "23=6"):
        Path(name).write_text("1")
    assert cli(*command) == before and before[0] == 0
