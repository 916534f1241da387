import re

import stepsolve


def test_expansion_is_along_the_line_with_most_zeros():
    assert "Expand along column 2." in stepsolve.det("1 0 2; 3 4 5; 6 0 7").markdown()


def test_a_pivot_of_one_is_preferred():
    assert r"R_{1}\leftrightarrow R_{2}" in stepsolve.rank("2 3; 1 5").markdown()


def test_fractions_wait_until_the_last_arrow():
    text = stepsolve.inverse("2 3 1; 4 1 5; 3 2 7", method="gauss-jordan", lang="zh").markdown()
    assert text.index(r"\frac") > text.rindex(r"\xrightarrow")


def test_each_language_has_its_own_notation():
    zh, en = (stepsolve.inverse("1 2; 3 4", lang=lang).latex() for lang in ("zh", "en"))
    assert all(each in zh for each in ("A^{*}", "|A|", "=E"))
    assert all(each in en for each in (r"\operatorname{adj}A", r"\det A", "=I"))
    assert "=I" in stepsolve.inverse("1 2; 3 4", lang="zh", identity="I").markdown()
    assert "r_{2}-3r_{1}" in stepsolve.rank("1 2; 3 4", lang="zh").markdown()
    assert r"R_{2}\leftarrow R_{2}-3R_{1}" in stepsolve.rank("1 2; 3 4").markdown()


def test_no_row_is_scaled_twice_in_a_large_reduction():
    rows = [[(i * i + 3 * j * j + i * j) % 11 - 5 for j in range(8)] for i in range(8)]
    scaled = re.findall(r"r_\{(\d)\}\\(?:times|div)", stepsolve.rref(rows, lang="zh").markdown())
    assert len(scaled) == len(set(scaled)) > 0


def test_detail_opens_the_steps():
    lengths = [
        len(stepsolve.adjugate("1 2 0 1 3; 2 1 1 0 1; 0 1 2 1 1; 1 1 1 2 0; 3 0 1 1 2", detail=each).markdown())
        for each in ("brief", "normal", "full")
    ]
    assert lengths[0] < lengths[1] < lengths[2]
