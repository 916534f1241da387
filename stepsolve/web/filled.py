"""A filled form read as a command, and a command as the form's values."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from stepsolve.inputs.entries import entry_term
from stepsolve.inputs.tables.cells import PLAIN_NUMBER, numeral
from stepsolve.inputs.typed import typed_bar
from stepsolve.messages.errors import InputError, LimitError
from stepsolve.model.steps import Message, say
from stepsolve.problems.commands import Command, find_problem
from stepsolve.problems.declaration import Parameter
from stepsolve.web.forms import GRIDS, SHARED, asked_for, label_of, text_of
from stepsolve.web.requests import Cells, Item, Values


class Place(NamedTuple):
    """A parameter's field, which of its boxes, and perhaps a cell, all counted from 0."""

    name: str
    item: int = 0
    cell: tuple[int, int] | None = None


class FieldError(InputError):
    def __init__(self, place: Place, key: str, /, **args: Any) -> None:
        super().__init__(key, **args)
        self.place = place


class Filled(NamedTuple):
    """``notes`` say how cells were read."""

    command: Command
    notes: list[Message]


def read_form(name: str, values: Values) -> Filled:
    """Only declared fields count, and what they hold is never read as an option."""
    problem, notes = find_problem(name), list[Message]()
    inputs, options = list[Any](), dict[str, Any]()
    _require_both_sides(values.get("system", []))
    for parameter in (*asked_for(problem), *SHARED):
        items = list(_items(parameter, values, notes))
        if parameter.required and not items:
            raise FieldError(Place(parameter.name), "serve.empty-field", what=label_of(name, parameter))
        if items[1:] and not parameter.many:
            raise FieldError(Place(parameter.name), "serve.one-value", what=label_of(name, parameter))
        if parameter.positional:
            inputs += items
        elif parameter.kind == "flag":
            options |= {parameter.name: not parameter.default} if items == [text_of(not parameter.default)] else {}
        elif items:
            options[parameter.name] = items if parameter.many else items[0]
    typed = (
        item
        for each in problem.parameters
        if each.kind in GRIDS or each.name in ("let", "at")
        for item in values.get(each.name, ())
    )
    if not any(isinstance(item, str) and "\n" in item.strip() for item in typed):
        options.pop("decimal", None)  # it has served for the cells, and there is no table of text
    return Filled(Command(problem, tuple(inputs), options), notes)


def is_blank(item: Item) -> bool:
    return not (item if isinstance(item, str) else "".join(cell for row in item for cell in row)).strip()


def _require_both_sides(system: list[Item]) -> None:
    """A and b come in their places, so that neither is taken for the other, nor an empty b for zero."""
    if len(system) != 2 or any(isinstance(item, str) and "=" in item for item in system):
        return
    matrix, right = system
    if is_blank(matrix):
        raise FieldError(Place("system", 0), "serve.empty-field", what=say("field.solve.A"))
    if is_blank(right) and not (isinstance(matrix, str) and typed_bar(matrix)):
        raise FieldError(Place("system", 1), "serve.no-right-side")


def _items(parameter: Parameter, values: Values, notes: list[Message]) -> Iterator[Item]:
    for index, item in enumerate(values.get(parameter.name, ())):
        if is_blank(item):
            continue
        if isinstance(item, str):
            yield item.strip()
        elif parameter.kind in GRIDS:
            yield _plain_cells(item, Place(parameter.name, index), "".join(map(str, values.get("decimal", ()))), notes)
        else:
            raise InputError("serve.bad-request")


def _plain_cells(cells: Cells, place: Place, mark: str, notes: list[Message]) -> Cells:
    """Each cell is one entry. A spreadsheet's 1,200 or (5) is read only where it can mean one thing."""
    numerals = [read for row in cells for cell in row if (read := numeral(cell.strip()))]
    if not mark and any(read.comma is None for read in numerals):
        mark = "point"
    has_minus = any(not read.bracketed and (read.point or "").startswith("-") for read in numerals)

    def plain(cell: str, i: int, j: int) -> str:
        here, where = place._replace(cell=(i, j)), {"row": i + 1, "column": j + 1}
        if not cell:
            raise FieldError(here, "serve.empty-cell", **where)
        if PLAIN_NUMBER.fullmatch(cell) and mark != "comma" or cell.endswith("-") or not (read := numeral(cell)):
            return _entry(cell, here, where)
        value = read.read(mark or "point")
        if value is None or not mark and "," in cell:
            raise FieldError(here, "serve.comma-cell", cell=cell[:40], **where)
        if read.bracketed and has_minus:
            raise FieldError(here, "serve.bracketed-cell", cell=cell[:40], **where)
        notes.extend([say("serve.read-as", cell=cell, value=value)] if value != cell and len(notes) < 3 else [])
        return value

    return [[plain(cell.strip(), i, j) for j, cell in enumerate(row)] for i, row in enumerate(cells)]


def _entry(cell: str, place: Place, where: dict[str, int]) -> str:
    try:
        entry_term(cell)
    except LimitError:
        raise
    except InputError as error:
        raise FieldError(place, "input.entry", entry=cell[:40], why=error.message, **where) from None
    return cell
