import pytest

from stepsolve import InputError
from stepsolve.problems.commands import read_command


@pytest.mark.parametrize("line", ['power "1 2; 3 4" --n 2 --n 3', 'power "1 2; 3 4" -n 2 --n=3'])
def test_a_second_value_is_not_dropped(line):
    with pytest.raises(InputError) as error:
        read_command(line)
    assert error.value.message.key == "option.repeated"


def test_a_repeatable_option_keeps_every_value():
    assert read_command("kkt x^2 --st x>=1 --st x<=2").options["st"] == ["x>=1", "x<=2"]
