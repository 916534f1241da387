"""Any input as an exact matrix or vector."""

import math
import re
from dataclasses import dataclass, replace
from itertools import combinations
from string import ascii_uppercase
from typing import Any

from stepsolve.exact.numbers import Scalar, symbols
from stepsolve.exact.scalars import scalar_of
from stepsolve.inputs.entries import entry_term, is_sympy, read_letters
from stepsolve.inputs.files import file_named
from stepsolve.inputs.floats import denoised, stored
from stepsolve.inputs.noise import refuse_noise, symmetrized
from stepsolve.inputs.tables.cells import is_entry, is_number
from stepsolve.inputs.tables.grids import Grid, frame_grid, is_typed, text_grid
from stepsolve.inputs.tables.options import table_options
from stepsolve.inputs.tables.table import read_file, read_table
from stepsolve.inputs.typed import rectangular, rough_count, typed_bar, typed_cells, typed_name
from stepsolve.limits import LIMITS, within
from stepsolve.messages.errors import InputError, LimitError, StepsolveError
from stepsolve.model.steps import Message, say
from stepsolve.model.terms import Matrix, Sym, Term, names_in

_SAMPLE = 20_000  # characters that show whether text is a table
_MOST_WORDS = 30_000  # of a typed matrix within any of the limits


@dataclass(frozen=True, slots=True)
class Given:
    """A matrix as it was written, its exact entries, and what the solution should say of how it was read."""

    term: Matrix
    rows: list[list[Scalar]]
    notes: tuple[Message, ...] = ()
    name: Sym | None = None  # as in "S=2 1; 1 2"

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


def table_in(source: Any, symbols: bool) -> Any:
    """The grid of a file, a data frame or a pasted table. Anything else is returned as it is, or as a file's text."""
    if path := file_named(source):
        return read_file(path)
    if hasattr(source, "iloc") and hasattr(source, "columns"):
        is_bare = symbols and not table_options().given and all(each.kind in "iufcb" for each in source.dtypes)
        return source if is_bare else frame_grid(source, say("table.frame"))
    if isinstance(source, str) and not is_typed(source) and _is_pasted_table(source[:_SAMPLE], symbols):
        return text_grid(source, say("table.pasted"))
    return source


def _is_pasted_table(text: str, symbols: bool) -> bool:
    """Whether lines of text are read like a file. A typed matrix has no words, and typed data has semicolons."""
    if table_options().given or "\t" in text and not re.search(r"[,;&|] ?\t|\d +[-\d.]|[;|]", text):
        return True
    if re.search(r"[\\&、]", text):
        return False
    cells = [cell for cell in re.split(r"[\s,;，；、|]+", text.strip()) if cell]
    if symbols:
        return any(re.fullmatch(r"[^\W\d]+", cell) and not is_entry(cell) for cell in cells[:5])
    return ";" not in text and "；" not in text or not all(map(is_number, cells[:-1]))


def cells_of(source: Any, most: int = LIMITS["data-cells"], limit: str = "data-cells") -> list[list[Any]]:
    """The cells of typed text, nested lists, an array, a data frame or a SymPy matrix.

    Far more than ``most`` cells are refused, in the name of the ``limit``, before any is read.
    """
    if isinstance(source, str):
        if (count := rough_count(source, most)) > most:
            within(limit, count)
        return rectangular(typed_cells(source))
    shape = getattr(source, "shape", ())
    if isinstance(shape, tuple) and all(isinstance(each, int) for each in shape) and math.prod(shape) > most:
        within(limit, math.prod(shape))
    if hasattr(source, "iloc") and hasattr(source, "columns"):
        columns = [_listed(source.iloc[:, j]) for j in range(source.shape[1])]
        return rectangular([list(row) for row in zip(*columns, strict=True)])
    if is_sympy(source) and getattr(source, "is_Matrix", False) and not hasattr(source, "tolist"):
        source = source.doit()
    source = _listed(source)
    if not isinstance(source, list | tuple | range):
        return [[source]]
    if len(source) > most:
        within(limit, len(source))
    rows: list[Any] = list(map(_listed, source))
    if not any(isinstance(each, list | tuple | range) for each in rows):
        return rectangular([rows])
    if (count := sum(len(each) for each in rows if isinstance(each, list | tuple | range))) > most:
        within(limit, count)
    return rectangular([list(each) if isinstance(each, list | tuple | range) else [each] for each in rows])


def _listed(source: Any) -> Any:
    """An array as lists. A float of less than double precision stays what it prints as: 0.1 is still 0.1."""
    source = source.to_numpy() if hasattr(source, "to_numpy") else source
    dtype = getattr(source, "dtype", None)
    if getattr(dtype, "kind", "") == "f" and getattr(dtype, "itemsize", 8) < 8:
        return list(map(_listed, source.__array__())) if source.ndim else stored(source[()])
    return source.tolist() if hasattr(source, "tolist") else source


def read_matrix(source: Any, limit: str = "elimination") -> Given:
    notes: tuple[Message, ...] = ()
    source = table_in(source, symbols=True)
    if isinstance(source, Grid):
        table = read_table(source, limit)
        cells: list[list[Any]] = [list(row) for row in zip(*table.columns, strict=True)]
        skipped = [say("table.header-skipped", names=table.names)] if table.names and source.header is None else []
        notes = (*skipped, *table.notes)
    else:
        cells = cells_of(source, _MOST_WORDS, limit)
    within(limit, max(len(cells), len(cells[0])))
    width = len(cells[0])
    flat, roundings = denoised([cell for row in symmetrized(cells) for cell in row])
    terms, readings = read_letters([_located(entry_term, cell, *divmod(k, width), cell) for k, cell in enumerate(flat)])
    values = [_located(scalar_of, term, *divmod(k, width), flat[k]) for k, term in enumerate(terms)]
    if len(terms) == 1 and isinstance(source, str) and any(name.name in ascii_uppercase for name in names_in(*terms)):
        raise InputError("input.named-matrix", text=source.strip()[:40])
    if symbols(*values):
        within("symbolic", min(len(cells), width))
    starts = range(0, len(flat), width)
    rows = [values[k : k + width] for k in starts]
    refuse_noise([flat[k : k + width] for k in starts], rows)
    bar = typed_bar(source) if isinstance(source, str) else None
    written = Matrix(tuple(tuple(terms[k : k + width]) for k in starts), bar if bar and bar < width else None)
    return Given(
        written, rows, (*notes, *roundings, *readings), typed_name(source) if isinstance(source, str) else None
    )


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
    whole = replace(given, name=None)
    return whole.columns(slice(bar)), whole.columns(slice(bar, None))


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


def read_symmetric(source: Any, problem: str) -> Given:
    """A real symmetric matrix of numbers."""
    from stepsolve.exact.decide import is_real

    given = without_symbols(read_square(source, "spectral"), problem)
    if not all(map(is_real, given.entries)):
        raise InputError("matrix.not-real", problem=problem)
    for i, j in combinations(range(len(given.rows)), 2):
        if given.rows[i][j] - given.rows[j][i]:
            raise InputError("matrix.not-symmetric", problem=problem, row=i + 1, column=j + 1)
    return given
