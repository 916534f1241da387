"""The files in ``samples`` were written or read by version 0.1.0, and are never rewritten. The page tests its links."""

import json
import re
import shutil
from pathlib import Path

import pytest

from tests.render import github

FILLING = re.compile(r"(?m)(stepsolve: .*\n)(?s:.*?)stepsolve-end v1 (zh|en) [0-9a-f]{12}")
WORDING = {"text", "latex", "message", "steps"}


@pytest.fixture(autouse=True)
def samples(tmp_path, monkeypatch):
    shutil.copytree(Path(__file__).with_name("samples"), tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def text(name):
    return Path(name).read_text(encoding="utf-8")


def assert_holds(today, released):
    """Every key is still there, with the same value unless that is wording."""
    if isinstance(released, dict):
        assert released.keys() <= today.keys()
        for key in released.keys() - WORDING:
            assert_holds(today[key], released[key])
        if released.get("steps"):
            assert today["steps"] and all(released["steps"][0].keys() <= step.keys() for step in today["steps"])
    elif isinstance(released, list):
        for pair in zip(today, released, strict=True):
            assert_holds(*pair)
    else:
        assert today == released


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("solution", ["eigen", "0 -1; 1 0"]),
        ("findings", ["check", "notes.md"]),
        ("marks", ["inverse", "1 2; 3 4", "--answer", "inverse=-2 1; 3/2 1/2", "--answer", "invertible=true"]),
        ("exercises", ["practice", "inverse", "--count", 3, "--seed", 7]),
        ("sheet", ["sheet", "week.sheet"]),
    ],
)
def test_json_has_the_same_keys_and_answers(cli, name, command):
    assert_holds(json.loads(cli(*command, "--format", "json")[1]), json.loads(text(f"{name}.json")))


def test_a_sheet_keeps_its_words(cli):
    today, released = json.loads(cli("sheet", "week.sheet", "--format", "json")[1]), json.loads(text("sheet.json"))
    assert [item.get("text") for item in today["items"]] == [item.get("text") for item in released["items"]]


@pytest.mark.parametrize("name", ["filled.md", "filled.tex"])
def test_filled_notes_are_recognized_and_refilled(cli, name):
    before = text(name)
    assert cli("check", name)[0] == 0
    status, report, _ = cli("fill", name)
    assert status == 0 and "edited" not in report
    assert FILLING.sub(r"\1\2", text(name)) == FILLING.sub(r"\1\2", before) != before
    assert cli("fill", name, "--check")[0] == cli("check", name)[0] == 0


def test_refilled_markdown_keeps_to_githubs_rules(cli):
    assert github.faults(text("filled.md"))
    cli("fill", "filled.md")
    assert github.faults(re.sub(r"(?m)^> ?", "", text("filled.md"))) == []


@pytest.mark.parametrize("name", ["filled.md", "filled.tex"])
def test_an_edit_to_a_released_solution_is_kept(cli, name):
    Path(name).write_text(text(name).replace("Answer.", "My answer.", 1), encoding="utf-8")
    cli("fill", name)
    assert "My answer." in text(name)


def test_a_released_solution_that_lost_its_closing_marker_is_not_written_twice(cli):
    Path("filled.md").write_text(text("filled.md").partition("<!-- stepsolve-end")[0], encoding="utf-8")
    status, _, error = cli("fill", "filled.md")
    assert status == 2 and "closing marker is gone" in error
