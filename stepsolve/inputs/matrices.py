"""Any input as an exact matrix or vector."""

from dataclasses import dataclass, replace
from typing import Any

from stepsolve.exact.numbers import Scalar, symbols
from stepsolve.exact.scalars import scalar_of
from stepsolve.inputs.entries import entry_term, is_sympy, read_letters
from stepsolve.inputs.files import file_named
from stepsolve.inputs.typed import rectangular, typed_bar, typed_cells
from stepsolve.limits import within
from stepsolve.messages.errors import InputError, LimitError, StepsolveError
from stepsolve.model.steps import Message
from stepsolve.model.terms import Matrix, Term


@dataclass(frozen=True, slots=True)
class Given:
    """A matrix as it was written, its exact entries, and what the solution should say of how it was read."""

    term: Matrix
    rows: list[list[Scalar]]
    notes: tuple[Message, ...] = ()

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.rows[0])

    @property
    def entries(self) -> list[Scalar]:
        return [entry for row in self.rows for entry in row]

    @property
    def has_symbols(self) -> bool:
        return bool(symbols(*self.entries))

    def columns(self, which: slice) -> "Given":
        return replace(
            self, term=Matrix(tuple(row[which] for row in self.term.rows)), rows=[row[which] for row in self.rows]
        )

    @property
    def transposed(self) -> "Given":
        term = Matrix(tuple(zip(*self.term.rows, strict=True)))
        return replace(self, term=term, rows=[list(each) for each in zip(*self.rows, strict=True)])


def cells_of(source: Any) -> list[list[Any]]:
    """The cells of typed text, nested lists, an array, a data frame or a SymPy matrix."""
    if isinstance(source, str):
        return rectangular(typed_cells(source))
    if hasattr(source, "to_numpy"):
        source = source.to_numpy(dtype=object)
    if is_sympy(source) and getattr(source, "is_Matrix", False) and not hasattr(source, "tolist"):
        source = source.doit()
    if getattr(getattr(source, "dtype", None), "itemsize", 8) < 8 and getattr(source.dtype, "kind", "") == "f":
        source = source.astype(str)  # 0.1 in single precision is still 0.1
    source = source.tolist() if hasattr(source, "tolist") else source
    if not isinstance(source, list | tuple | range):
        return [[source]]
    rows: list[Any] = [each.tolist() if hasattr(each, "tolist") else each for each in source]
    if not any(isinstance(each, list | tuple | range) for each in rows):
        return rectangular([rows])
    return rectangular([list(each) if isinstance(each, list | tuple | range) else [each] for each in rows])


def read_matrix(source: Any, limit: str = "elimination") -> Given:
    notes: tuple[Message, ...] = ()
    if path := file_named(source):
        from stepsolve.inputs.tables import matrix_cells

        cells, notes = matrix_cells(path, limit)
    else:
        cells = cells_of(source)
    within(limit, max(len(cells), len(cells[0])))
    width = len(cells[0])
    flat = [cell for row in cells for cell in row]
    terms, readings = read_letters([_located(entry_term, cell, *divmod(k, width), cell) for k, cell in enumerate(flat)])
    values = [_located(scalar_of, term, *divmod(k, width), flat[k]) for k, term in enumerate(terms)]
    if symbols(*values):
        within("symbolic", min(len(cells), width))
    starts = range(0, len(flat), width)
    bar = typed_bar(source) if isinstance(source, str) and not path else None
    written = Matrix(tuple(tuple(terms[k : k + width]) for k in starts), bar if bar and bar < width else None)
    return Given(written, [values[k : k + width] for k in starts], (*notes, *readings))


def _located(read: Any, item: Any, row: int, column: int, cell: Any) -> Any:
    try:
        return read(item)
    except LimitError:
        raise
    except StepsolveError as error:
        shown = _as_text(cell)[:40]
        raise InputError("input.entry", row=row + 1, column=column + 1, entry=shown, why=error.message) from None


def _as_text(cell: Any) -> str:
    from stepsolve.syntax.latex import latex

    return latex(cell) if isinstance(cell, Term) else str(cell)


def read_system(matrix: Any, right: Any = None) -> tuple[Given, Given | None]:
    """A and b. A matrix with a bar before its last column holds both."""
    given = read_matrix(matrix)
    if (bar := given.term.bar) is None:
        return given, None if right is None else read_vector(right)
    if right is not None or bar != given.shape[1] - 1:
        raise InputError("input.bar")
    return given.columns(slice(bar)), given.columns(slice(bar, None))


def read_square(source: Any, limit: str = "elimination") -> Given:
    given = read_matrix(source, limit)
    if given.term.bar:
        raise InputError("input.bar-unused")
    if given.shape[0] != given.shape[1]:
        raise InputError("input.not-square", rows=given.shape[0], columns=given.shape[1])
    return given


def read_vector(source: Any, limit: str = "vector") -> Given:
    """A row or a column, as a column."""
    given = read_matrix(source, limit)
    if min(given.shape) > 1:
        raise InputError("input.not-vector", rows=given.shape[0], columns=given.shape[1])
    return given if given.shape[1] == 1 else given.transposed


def without_symbols(given: Given, problem: str) -> Given:
    """Refuse a parameter where the answer could depend on it and the problem cannot state the cases."""
    if given.has_symbols:
        names = sorted(getattr(each, "name").key for each in symbols(*given.entries))  # noqa: B009
        raise InputError("input.no-parameters", problem=problem, names=names)
    return given
