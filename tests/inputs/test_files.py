from pathlib import Path

import pytest

from stepsolve import InputError
from stepsolve.inputs.data import read_data
from stepsolve.inputs.files import decode, files_read

CHINESE = [
    "设 $A=1$",
    "则 $x=1$ 故 $y=2$",
    "设 a·b=1",
    r"设 $A=\begin{pmatrix}1&2\\3&4\end{pmatrix}$，则 $A^*=\begin{pmatrix}4&-2\\-3&1\end{pmatrix}$",
]
WESTERN = ["We don’t have “$AB=BA$” in general. It’s false.", "$2×3=6$", "Größe;Maß"]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [(text, encoding) for text in CHINESE for encoding in ("gbk", "utf-8", "utf-8-sig", "utf-16")]
    + [(text, encoding) for text in WESTERN for encoding in ("cp1252", "utf-8", "utf-16")],
)
def test_a_few_words_among_formulas_are_read_as_saved(text, encoding):
    assert decode(text.encode(encoding), Path("notes.md")).text == text


@pytest.mark.parametrize("text", ["We don’t have $AB=BA$.", "étape,d’une carrée\n1,2\n"])
def test_western_text_that_is_also_valid_gbk_is_refused_and_not_garbled(text):
    with pytest.raises(InputError, match="save it as UTF-8"):
        decode(text.encode("cp1252"), Path("notes.md"))


def test_every_file_that_is_read_is_collected(tmp_path):
    for name in ("x.csv", "y.csv"):
        (tmp_path / name).write_text("1\n2\n4\n")
    with files_read() as outer:
        read_data(tmp_path / "x.csv")
        with files_read() as inner:
            read_data(tmp_path / "y.csv")
    assert (outer, inner) == ([tmp_path / "x.csv", tmp_path / "y.csv"], [tmp_path / "y.csv"])
