from pathlib import Path

import pytest

from stepsolve.inputs.files import decode

CHINESE = [
    "设 $A=1$",
    "则 $x=1$ 故 $y=2$",
    "设 a·b=1",
    r"设 $A=\begin{pmatrix}1&2\\3&4\end{pmatrix}$，则 $A^*=\begin{pmatrix}4&-2\\-3&1\end{pmatrix}$",
]
WESTERN = ["We don’t have $AB=BA$ in general. It’s false.", "$2×3=6$", "Größe;Maß"]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [(text, encoding) for text in CHINESE for encoding in ("gbk", "utf-8", "utf-8-sig", "utf-16")]
    + [(text, encoding) for text in WESTERN for encoding in ("cp1252", "utf-8", "utf-16")],
)
def test_a_few_words_among_formulas_are_read_as_saved(text, encoding):
    assert decode(text.encode(encoding), Path("notes.md")).text == text
