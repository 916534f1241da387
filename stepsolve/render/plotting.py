"""Figures drawn by matplotlib, with no window and no change to the user's own settings."""

import io
import warnings
from collections.abc import Callable
from typing import Any, Literal

import matplotlib.figure
import matplotlib.style
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.font_manager import fontManager
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from stepsolve.model.figures import Field, Figure, Mark, Panel
from stepsolve.model.steps import Message
from stepsolve.render import fonts
from stepsolve.render.drawing import plain
from stepsolve.render.layout import Layout
from stepsolve.render.outline import inline

_COLOURS = {"data": "#2f6fb5", "result": "#d1492e", "second": "#2a9168", "guide": "#8a8a8a"}
_REGION, _CONTOURS = "#d6e6f7", "#a0a0a0"
_CROWD = 2000  # so many marks are drawn as pixels, to keep the file small
_SETTINGS = {
    "font.size": 9,
    "text.parse_math": False,  # the names of axes are users' text
    "axes.spines.top": False,
    "axes.spines.right": False,
    "svg.hashsalt": "stepsolve",  # the same figure gives the same bytes
}


def plot(figure: Figure, kind: str, layout: Layout) -> bytes:
    installed = set(fontManager.get_font_names())
    chinese = [each for each in (*fonts.SANS, *fonts.SERIF) if each in installed][:1]

    def label(message: Message) -> str:
        return plain(layout.line(inline(message, layout.style.lang if chinese else "en")))

    settings: dict[str, Any] = _SETTINGS | {"font.family": ["DejaVu Sans", *chinese]}
    with matplotlib.style.context(["default", settings]), warnings.catch_warnings(action="ignore"):
        count = len(figure.panels)
        canvas = matplotlib.figure.Figure((4.6, 3.7) if count == 1 else (6.2, 1 + 5 / count), layout="constrained")
        legend: dict[str, Artist] = {}
        for position, panel in enumerate(figure.panels, 1):
            legend |= _panel(canvas.add_subplot(1, count, position), panel, label)
        if legend:
            columns = len(legend) if sum(map(len, legend)) < 36 and len(legend) < 5 else 2
            canvas.legend(legend.values(), legend, loc="outside lower center", ncols=columns, frameon=False)
        image = io.BytesIO()
        canvas.savefig(image, format=kind, dpi=200, metadata={"Date": None} if kind == "svg" else None)
    return image.getvalue()


def _panel(axes: Axes, panel: Panel, label: Callable[[Message], str]) -> dict[str, Artist]:
    legend = {}
    for layer in panel.layers:
        sample = _mark(axes, layer) if isinstance(layer, Mark) else _field(axes, layer, panel)
        if layer.label:
            legend[label(layer.label)] = sample
    if panel.window:
        (left, bottom), (right, top) = panel.window
        axes.set(xlim=(left, right), ylim=(bottom, top))
    if panel.equal:
        axes.set_aspect("equal", adjustable="box" if panel.window else "datalim")
    axes.set(xlabel=panel.axes[0][:60], ylabel=panel.axes[1][:40], axisbelow=True)
    axes.grid(color="#ececec", linewidth=0.6)
    return legend


def _mark(axes: Axes, mark: Mark) -> Artist:
    """Draw the mark, and return what stands for it in the legend."""
    colour, points = _COLOURS[mark.tone], np.array(mark.points, dtype=float).reshape(-1, 2)
    crowded = len(points) > _CROWD
    dashes: Literal["--", "-"] = "--" if mark.tone == "guide" else "-"
    if mark.kind == "points":
        size = 7 if len(points) < 3 else 4.5 if len(points) < 100 else 2
        return axes.plot(*points.T, "o", color=colour, markersize=size, zorder=4, rasterized=crowded)[0]
    if mark.kind == "curve":
        return axes.plot(*points.T, color=colour, linestyle=dashes, linewidth=1.6)[0]
    pairs = list(points.reshape(-1, 2, 2))
    if mark.kind == "segments":
        axes.add_collection(LineCollection(pairs, colors=colour, linestyles=dashes, linewidths=1.1, rasterized=crowded))
    else:
        for tail, head in pairs:
            arrow = {"arrowstyle": "-|>", "color": colour, "linewidth": 1.6, "shrinkA": 0, "shrinkB": 0}
            axes.annotate("", tuple(head), tuple(tail), arrowprops=arrow, zorder=5, annotation_clip=False)
    axes.update_datalim(points)
    axes.autoscale_view()
    return Line2D([], [], color=colour, linestyle=dashes)


def _field(axes: Axes, field: Field, panel: Panel) -> Artist:
    assert panel.window
    (left, bottom), (right, top) = panel.window
    values = np.ma.masked_invalid(np.array(field.values, dtype=float))
    grid = np.linspace(left, right, values.shape[1]), np.linspace(bottom, top, values.shape[0]), values
    if field.kind == "region":
        if values.count() and values.min() < 0:
            axes.contourf(*grid, levels=[values.min() - 1, 0], colors=[_REGION], zorder=0.4)
        return Patch(color=_REGION)
    colour, thickness = (_COLOURS["data"], 1.3) if field.kind == "boundary" else (_CONTOURS, 0.7)
    if values.count():
        # Levels at even shares of the area, so that a steep corner does not take them all.
        shares = np.unique(np.quantile(values.compressed(), np.linspace(0.02, 0.95, 9)))
        levels = [0.0] if field.kind == "boundary" else shares
        axes.contour(*grid, levels=levels, colors=colour, linewidths=thickness, linestyles="solid")
    if field.kind == "contours" and (best := _level_of_result(panel, *grid)) is not None:
        axes.contour(*grid, levels=[best], colors=_COLOURS["result"], linewidths=0.9, linestyles="solid")
    return Line2D([], [], color=colour, linewidth=thickness)


def _level_of_result(panel: Panel, xs: Any, ys: Any, values: Any) -> float | None:
    """The value at the first point marked as a result, so that the contour through it can be drawn."""
    marks = (each for each in panel.layers if isinstance(each, Mark) and (each.kind, each.tone) == ("points", "result"))
    for x, y in (point for each in marks for point in each.points):
        level = float(np.interp(y, ys, [np.interp(x, xs, row) for row in values.filled(np.nan)]))
        return level if np.isfinite(level) else None
    return None
