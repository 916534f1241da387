import re
from pathlib import Path

import pytest

import stepsolve.web
from stepsolve.messages import templates
from stepsolve.model.steps import say
from stepsolve.problems import all_problems
from stepsolve.problems.commands import read_command
from stepsolve.render.formats import FORMATS
from stepsolve.web.errors import in_page_words
from stepsolve.web.filled import read_form
from stepsolve.web.forms import CHAPTERS, page_data, values_of
from tests.examples import EXAMPLES, LANGUAGES


@pytest.mark.parametrize("example", EXAMPLES)
def test_an_example_survives_the_form(example):
    command = read_command(example)
    assert read_form(command.problem.name, values_of(command)).command == command


@pytest.mark.parametrize("lang", LANGUAGES)
def test_every_problem_has_a_form_with_an_example(lang):
    forms = page_data(lang)["problems"]
    assert sorted(name for names in CHAPTERS.values() for name in names) == sorted(all_problems())
    assert all(each["title"] and each["chapter"] and each["examples"] for each in forms)
    assert all(field["label"] != field["name"] for each in forms for field in each["fields"])


def test_an_empty_field_is_named_as_the_page_names_it():
    with pytest.raises(stepsolve.InputError, match="Fill in “System” first"):
        read_form("solve", {"system": [" "]})


def test_an_input_that_looks_like_an_option_stays_an_input():
    command = read_form("det", {"matrix": ["--method"]}).command
    assert (command.inputs, command.options) == (("--method",), {})


def test_the_page_has_every_word_that_it_uses():
    source = "".join(each.read_text("utf-8") for each in (Path(stepsolve.web.__file__).parent / "static").rglob("*.*"))
    used = set(re.findall(r'(?:say\(|data-say=|data-label=)"([\w.-]+)"', source))
    assert len(used) > 40
    assert used | {f"format.{each}" for each in FORMATS} <= set(page_data("en")["words"])


# The start of each key that only a terminal, a file or a sheet can meet.
NOT_ON_THE_PAGE = (
    "about.",
    "help.",
    "usage.",
    "command.",
    "sheet.",
    "fill.",
    "document.",
    "render.",
    "file.",
    "check.",
    "serve.said.",
    "serve.port",
    "serve.no-extra",
    "page.no-server",
    "page.title",
    "practice.",
    "paper.practice-option",
    "grade.format",
)


@pytest.mark.parametrize("lang", LANGUAGES)
def test_no_message_names_an_option_or_a_command(lang):
    naming = re.compile(r"--[a-z]|stepsolve [a-z]")
    messages = (
        say(key, **dict.fromkeys(re.findall(r"\{(\w+)\}", pair[0]), "3"))
        for key, pair in templates().items()
        if naming.search("".join(pair)) and not key.startswith(NOT_ON_THE_PAGE)
    )
    assert [message.key for message in messages if naming.search(in_page_words(message, "det", lang)[0])] == []
    fields = [field for form in page_data(lang)["problems"] for field in form["fields"]]
    assert [field["name"] for field in fields if naming.search(field["label"] + field["hint"])] == []


@pytest.mark.parametrize("lang", LANGUAGES)
def test_an_answer_may_be_written_as_its_hint_says(lang):
    refused = []
    for form in (each for each in page_data(lang)["problems"] if each["answer"]):
        command = read_form(form["name"], form["examples"][0]).command
        try:
            stepsolve.grade(form["name"], *command.inputs, answer=[form["answer"].replace("…", "1")], **command.options)
        except stepsolve.InputError as error:
            refused += [form["name"]] if error.message.key in ("grade.unknown", "grade.form") else []
    assert refused == []
