import importlib
import pkgutil
import re
import shlex
from collections import Counter

import pytest

from stepsolve.messages import catalog, templates
from stepsolve.problems import all_problems
from tests.examples import EXAMPLES, solved


def placeholders(template):
    return set(re.findall(r"\{([A-Za-z_]\w*)\}", re.sub(r"\$[^$]+\$", "", template)))


def test_no_relation_hides_in_a_message():
    hiding = [
        key
        for key, pair in templates().items()
        for formula in re.findall(r"\$([^$]+)\$", "".join(pair))
        if re.search(r"[=<>]|\\(le|ge|ne|neq|approx|to|iff|Rightarrow)\b", formula)
    ]
    assert hiding == []


def test_english_has_no_chinese_and_needs_no_other_arguments():
    assert [key for key, (_, en) in templates().items() if re.search("[\u4e00-\u9fff]", en)] == []
    assert [key for key, (zh, en) in templates().items() if not placeholders(en) <= placeholders(zh)] == []


@pytest.mark.parametrize("command", EXAMPLES)
def test_no_clumsy_algebra_is_printed(command):
    for formula in re.findall(r"\$\$?(.+?)\$", solved(command, "zh", "full").markdown(), re.DOTALL):
        assert not re.search(r"\+-|--|(?<![\d.{_^,])1[a-zA-Z](?![a-z])|(?<![\d.{_^,])1\\(lambda|xi|mu)", formula)


@pytest.mark.parametrize("lang", ["zh", "en"])
@pytest.mark.parametrize("name", all_problems())
def test_help_describes_every_parameter(cli, name, lang):
    status, out, _ = cli(*shlex.split(f"{name} --help --lang {lang}"))
    assert status == 0
    assert all(each.label in out for each in all_problems()[name].parameters)


@pytest.mark.parametrize("lang", ["zh", "en"])
@pytest.mark.parametrize("command", EXAMPLES)
def test_a_solution_never_speaks_of_the_tool(command, lang):
    text = solved(command, lang, "full").markdown()
    assert not re.search(r"--[a-z]|stepsolve|NumPy|理解|输入中|is read as|\bcommand\b", text)


def test_no_key_is_in_two_tables():
    modules = (
        importlib.import_module(f"{catalog.__name__}.{own.name}") for own in pkgutil.iter_modules(catalog.__path__)
    )
    keys = [
        key for module in modules for name in ("MESSAGES", "ASSERTIONS", "ASIDES") for key in vars(module).get(name, ())
    ]
    assert [key for key, count in Counter(keys).items() if count > 1] == []
