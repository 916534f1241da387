import re
from pathlib import Path

import pytest

import stepsolve.web
from stepsolve.problems import all_problems
from stepsolve.problems.commands import read_command
from stepsolve.render.formats import FORMATS
from stepsolve.web.forms import example_values, form_command, page_data
from tests.examples import EXAMPLES, LANGUAGES


@pytest.mark.parametrize("example", EXAMPLES)
def test_an_example_survives_the_form(example):
    command = read_command(example)
    assert form_command(command.problem.name, example_values(command)) == command


@pytest.mark.parametrize("lang", LANGUAGES)
def test_every_problem_has_a_form_with_an_example(lang):
    forms = page_data(lang)["problems"]
    assert [each["name"] for each in forms] == list(all_problems())
    assert all(each["title"] and each["family"] and each["examples"] for each in forms)
    assert all(field["label"] != field["name"] for each in forms for field in each["fields"])


def test_an_empty_field_is_named_as_the_page_names_it():
    with pytest.raises(stepsolve.InputError, match="Fill in “System” first"):
        form_command("solve", {"system": [" "]})


def test_an_input_that_looks_like_an_option_stays_an_input():
    command = form_command("det", {"matrix": ["--method"]})
    assert (command.inputs, command.options) == (("--method",), {})


def test_the_page_has_every_word_that_it_uses():
    source = "".join(each.read_text("utf-8") for each in (Path(stepsolve.web.__file__).parent / "static").iterdir())
    used = set(re.findall(r'(?:say\(|data-say=|data-label=)"([\w.-]+)"', source))
    assert len(used) > 40
    assert used | {f"format.{each}" for each in FORMATS} <= set(page_data("en")["words"])
