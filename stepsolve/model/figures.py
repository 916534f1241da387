"""Pictures of two-dimensional problems, as plain shapes. They illustrate; they claim nothing."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from stepsolve.model.steps import Message

Point = tuple[float, float]
Grid = tuple[tuple[float, ...], ...]


@dataclass(frozen=True, slots=True)
class Mark:
    """``segments`` and ``arrows`` take their points in pairs. ``label`` goes into the legend."""

    kind: Literal["points", "curve", "segments", "arrows"]
    points: tuple[Point, ...]
    label: Message | None = None
    tone: Literal["data", "result", "second", "guide"] = "data"


@dataclass(frozen=True, slots=True)
class Field:
    """Values on an even grid over the panel's window, bottom row first; NaN where undefined.

    ``region`` shades where the value is at most 0, ``boundary`` draws where it is 0.
    """

    kind: Literal["contours", "region", "boundary"]
    values: Grid
    label: Message | None = None


@dataclass(frozen=True, slots=True)
class Panel:
    layers: tuple[Mark | Field, ...]
    axes: tuple[str, str] = ("x", "y")
    window: tuple[Point, Point] | None = None  # lower left and upper right; needed by a Field
    equal: bool = False  # the same scale on both axes


@dataclass(frozen=True, slots=True)
class Figure:
    caption: Message
    panels: tuple[Panel, ...]
