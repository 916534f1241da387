"""How a form is read while it is being filled: each fact typeset, and the columns of the table."""

from contextlib import suppress

from stepsolve.inputs.data import read_data
from stepsolve.inputs.facts import read_facts
from stepsolve.inputs.tables.options import tables_read_with
from stepsolve.messages.errors import StepsolveError
from stepsolve.model.facts import Value, in_words
from stepsolve.model.steps import say
from stepsolve.model.terms import Sym
from stepsolve.problems.declaration import TABLE_OPTIONS, Parameter
from stepsolve.render.formats import render
from stepsolve.render.outline import Paragraph, inline
from stepsolve.syntax.latex import Style
from stepsolve.web.errors import in_page_words
from stepsolve.web.requests import Asked, Item, Reply, as_json, without_styles


def preview(asked: Asked) -> Reply:
    values = asked.values
    facts = [
        text for name in ("given", "let") for text in values.get(name, ()) if isinstance(text, str) and text.strip()
    ]
    valued = _valued(facts)
    columns = _columns(data[0], asked) if (data := values.get("data")) else []
    return as_json(facts={text: _as_read(text, valued, asked) for text in facts}, columns=columns)


def _valued(facts: list[str]) -> list[Sym]:
    """The letters that are given values, and so are not the identity or a constant in another fact."""
    names = list[Sym]()
    for text in facts:
        with suppress(StepsolveError):
            names += [fact.name for fact in read_facts([text]) if isinstance(fact, Value)]
    return names


def _as_read(text: str, valued: list[Sym], asked: Asked) -> dict[str, str]:
    problem = asked.get("problem", "")
    try:
        facts = read_facts([text], valued, has_forms=problem == "find")
    except StepsolveError as error:
        return {"error": in_page_words(error.message, problem, asked.lang)[0]}
    said = inline(say("serve.facts", facts=list(map(in_words, facts))), asked.lang)
    style = Style(asked.lang, next((letter for letter in "IE" if letter in text), ""))
    return {"html": without_styles(render([Paragraph("note", "", said)], "html", style, True, asked.width))}


def _columns(data: Item, asked: Asked) -> list[tuple[str, str]]:
    """The value that picks each column of numbers, and its heading. One with no heading of its own goes by number."""
    if not isinstance(data, str):
        return [(str(number), "") for number in range(1, len(data[0]) + 1)] if data[1:] else []
    options = {each.name: each.accept(_option(asked, each)) for each in TABLE_OPTIONS}
    with suppress(StepsolveError), tables_read_with(**options):
        if (table := read_data(data).table) and table.columns[0][1:]:
            headings = [table.headings[j] for j in table.positions]
            is_own = (bool(text) and table.headings.count(text) == 1 for text in headings)
            return [
                (text if own else str(j + 1), text)
                for j, text, own in zip(table.positions, headings, is_own, strict=True)
            ]
    return []


def _option(asked: Asked, parameter: Parameter) -> object:
    typed = [text for text in asked.values.get(parameter.name, ()) if text]
    return (typed if parameter.many else typed[0]) if typed else None
