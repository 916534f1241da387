"""Solutions join into one document."""

import json

import pytest

import stepsolve
from stepsolve.documents.sheet import sheet


@pytest.mark.parametrize("format", ["text", "md", "tex", "html", "json"])
def test_it_is_the_document_that_a_sheet_gives(tmp_path, format):
    (path := tmp_path / "week.sheet").write_text('# Week 3\n> 100% & more\ndet "1 2; 3 4"\nrank "1 2; 2 4"\n')
    solutions = stepsolve.det("1 2; 3 4", lang="en"), stepsolve.rank("1 2; 2 4", lang="en")
    assert stepsolve.join("# Week 3", "100% & more", *solutions).render(format) == sheet(path, lang="en").render(format)


def test_documents_join_too_and_are_saved(tmp_path):
    first = stepsolve.join(stepsolve.det("1 2; 3 4", lang="zh"))
    stepsolve.join(first, stepsolve.det("2", lang="zh")).save(path := tmp_path / "both.json")
    assert [item["solution"]["answer"]["det"]["exact"] for item in json.loads(path.read_bytes())["items"]] == [
        "-2",
        "2",
    ]


def test_two_languages_are_refused():
    with pytest.raises(stepsolve.InputError):
        stepsolve.join(stepsolve.det("1", lang="zh"), stepsolve.det("1", lang="en"))
