import re
import shlex

import pytest

from stepsolve.messages import templates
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
