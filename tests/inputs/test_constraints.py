import pytest

from stepsolve import InputError
from stepsolve.inputs.formulas import read_relations


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("x,y>=0", ["x>=0", "y>=0"]),
        ("s.t. x1+x2<=4, x1, x2 ≥ 0", ["x1+x2<=4", "x1>=0", "x2>=0"]),
        (r"\text{s.t. } x_1,x_{2}\geq 1/2", ["x1>=1/2", "x2>=1/2"]),
        ("x+y=1，x，y≥0", ["x+y=1", "x>=0", "y>=0"]),
        ("x<=y,z>=0", ["x<=y", "z>=0"]),
        ("0<=x; y<=1", ["0<=x", "y<=1"]),
        ("0<=x<=1, 0<=y<=1", ["0<=x", "x<=1", "0<=y", "y<=1"]),
    ],
)
def test_constraints_as_a_textbook_writes_them(typed, clean):
    assert read_relations([typed]) == read_relations(clean)


@pytest.mark.parametrize("typed", ["0<=x,y<=1", "0 < x1, x2 < 1", "0≤x，y≤2", "x+y, z>=0"])
def test_a_doubtful_list_is_refused(typed):
    with pytest.raises(InputError):
        read_relations([typed])
