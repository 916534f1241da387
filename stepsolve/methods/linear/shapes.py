"""Shapes that give a determinant or an inverse at once: Vandermonde's, an arrowhead, and blocks."""

from itertools import combinations
from typing import NamedTuple

from stepsolve.exact.core.field import Scalar
from stepsolve.methods.arithmetic import Matrix, Rows, transposed
from stepsolve.model.theorems.determinants import Corner


class Blocks(NamedTuple):
    """The matrix cut after ``height`` rows and ``width`` columns, with only zeros in the ``empty`` corners."""

    rows: Matrix
    height: int
    width: int
    empty: tuple[Corner, ...]

    def at(self, corner: Corner) -> Rows:
        rows = self.rows[: self.height] if corner.startswith("upper") else self.rows[self.height :]
        return [list(row[: self.width] if corner.endswith("left") else row[self.width :]) for row in rows]

    @property
    def is_falling(self) -> bool:
        """Whether the square blocks are on the main diagonal."""
        return self.empty[0] in _BESIDE_FALLING

    @property
    def squares(self) -> tuple[Corner, Corner]:
        return _BESIDE_RISING if self.is_falling else _BESIDE_FALLING


_BESIDE_FALLING: tuple[Corner, Corner] = ("upper-right", "lower-left")
_BESIDE_RISING: tuple[Corner, Corner] = ("upper-left", "lower-right")


def cuts(rows: Matrix) -> list[Blocks]:
    """Every cut into two square blocks with a block of zeros beside them; the emptiest and most even come first."""
    size, found = len(rows), []
    for height in range(1, size):
        for width, beside in ((height, _BESIDE_FALLING), (size - height, _BESIDE_RISING)):
            cut = Blocks(rows, height, width, ())
            if empty := tuple(corner for corner in beside if not any(map(any, cut.at(corner)))):
                found.append(cut._replace(empty=empty))
    return sorted(found, key=lambda cut: (-len(cut.empty), abs(size - 2 * cut.height)))


def vandermonde_nodes(rows: Matrix) -> list[Scalar] | None:
    """The numbers whose powers fill the columns, or else the rows."""
    for lines in (rows, transposed(rows)):
        nodes = list(lines[1])
        if all(
            entry == (node**k if k else 1)
            for k, line in enumerate(lines)
            for entry, node in zip(line, nodes, strict=True)
        ):
            return nodes
    return None


def is_arrowhead(rows: Matrix) -> bool:
    """Whether the nonzero entries are those of the first row, the first column and the diagonal."""
    rest = range(1, len(rows))
    is_full = all(rows[0][k] and rows[k][0] and rows[k][k] for k in rest)
    return is_full and not any(rows[i][j] or rows[j][i] for i, j in combinations(rest, 2))
