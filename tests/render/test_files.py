"""Choosing a format, and writing it."""

import importlib.util
import os
import sys
import time

import pytest
import typst

import stepsolve
from stepsolve.cli import output
from stepsolve.problems.commands import Command
from stepsolve.render import pdf
from stepsolve.render.saving import save

INVERSE = ("inverse", "1 2; 3 4")


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def without(monkeypatch, library):
    find = importlib.util.find_spec
    monkeypatch.setattr(importlib.util, "find_spec", lambda name, *rest: None if name == library else find(name, *rest))


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("a.txt", b"Inverse"),
        ("a.md", b"# Inverse"),
        ("a.TEX", b"% !TeX"),
        ("a.html", b"<!DOCTYPE"),
        ("a.pdf", b"%PDF"),
        ("逆 矩阵.docx", b"PK"),
        ("a.json", b'{"format_version"'),
    ],
)
def test_the_extension_gives_the_format(cli, tmp_path, name, start):
    assert cli(*INVERSE, "-o", name) == (0, "", "")
    assert os.listdir() == [name]
    assert (tmp_path / name).read_bytes().startswith(start)


@pytest.mark.parametrize(("format", "whole"), [("tex", r"\documentclass"), ("html", "<style>")])
def test_a_fragment_is_only_the_body(cli, format, whole):
    assert whole in cli(*INVERSE, "--format", format)[1]
    body = cli(*INVERSE, "--format", format, "--fragment")[1]
    assert "Answer." in body and whole not in body


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["-o", "a.xyz"], "names no format"),
        (["-o", "a.pdf", "--format", "tex"], "does not match"),
        (["-o", "nowhere/a.pdf"], "no folder"),
        (["-o", "."], "is a folder"),
        (["-o", "new/", "--format", "md"], "is a folder"),
        (["-o", "a.pdf", "--fragment"], "only for tex and html"),
        (["--format", "pdf"], "add -o"),
        (["--format", "rtf"], "the choices are"),
        (["--answer", "inverse=1", "-o", "a.md"], "--answer"),
    ],
)
def test_a_bad_option_is_refused_before_solving(cli, monkeypatch, options, cause):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setattr(Command, "solve", None)
    status, out, error = cli(*INVERSE, *options)
    assert (status, out, os.listdir()) == (2, "", [])
    assert cause in error


def test_the_input_file_is_not_written_over(cli, tmp_path):
    (tmp_path / "a.txt").write_text("1 2\n3 4\n")
    assert cli("inverse", "a.txt", "-o", "./a.txt")[0] == 2
    assert cli("calc", "2A", "--let", "A=a.txt", "-o", "a.txt")[0] == 2
    assert (tmp_path / "a.txt").read_text() == "1 2\n3 4\n"


@pytest.mark.parametrize(("library", "format"), [("typst", "pdf"), ("pypandoc", "docx")])
def test_a_missing_extra_is_named(cli, monkeypatch, library, format):
    without(monkeypatch, library)
    status, _, error = cli(*INVERSE, "-o", f"a.{format}")
    assert status == 2 and f'pip install ".[{format}]"' in error
    with pytest.raises(stepsolve.InputError, match="需要额外的组件"):
        stepsolve.inverse("2", lang="zh").save(f"a.{format}")


def test_a_missing_font_is_named(cli, monkeypatch):
    monkeypatch.setattr(pdf, "_fonts", lambda: typst.Fonts(include_system_fonts=False))
    status, _, error = cli(*INVERSE, "-o", "a.pdf", "--lang", "zh")
    assert status == 2 and "fonts-noto-cjk" in error
    assert cli(*INVERSE, "-o", "a.pdf")[0] == 0


def test_a_picture_is_shown_or_says_what_it_needs(monkeypatch):
    solution = stepsolve.svd("3 0; 4 5")
    assert "data:image/svg+xml" in solution.html()
    assert "data:image/png" in solution._repr_markdown_()
    assert b"word/media/" in solution.render("docx")
    without(monkeypatch, "matplotlib")
    assert "<img" not in solution.html() and ".[plot]" in solution.html()
    assert solution.render("pdf").startswith(b"%PDF")


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    save("a.md", "old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(stepsolve.InputError, match="No space left"):
        save("a.md", "new")
    assert os.listdir() == ["a.md"] and (tmp_path / "a.md").read_text() == "old"


@pytest.mark.skipif(os.name == "nt", reason="links and modes are Unix's")
def test_a_link_and_the_permissions_are_kept(tmp_path):
    save("a.md", "old")
    os.chmod("a.md", 0o640)
    os.symlink("a.md", "link.md")
    save("link.md", "新\r\n")
    assert os.path.islink("link.md") and os.stat("a.md").st_mode & 0o777 == 0o640
    assert (tmp_path / "a.md").read_bytes() == "新\r\n".encode()


def test_long_work_shows_progress_on_a_terminal(capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setattr(output, "_PATIENCE", 0)
    monkeypatch.setenv("TERM", "xterm")
    shown = ""
    with output.progress("en"):
        for _ in range(3000):
            if "Working" in (shown := shown + capsys.readouterr().err):
                break
            time.sleep(0.01)
    assert "Working" in shown
