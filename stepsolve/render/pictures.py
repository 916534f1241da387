"""A figure as an image with its caption. Without matplotlib, the caption says what to install."""

import base64
import importlib.util
from typing import Literal, NamedTuple

from stepsolve.messages import words
from stepsolve.model.figures import Figure
from stepsolve.model.steps import say
from stepsolve.render.layout import Layout, Line
from stepsolve.render.outline import inline
from stepsolve.timing import checkpoint, uninterrupted

Kind = Literal["svg", "png"]


class Picture(NamedTuple):
    data: bytes
    kind: Kind
    caption: Line

    @property
    def uri(self) -> str:
        return f"data:image/{self.kind}{'+xml' * (self.kind == 'svg')};base64,{base64.b64encode(self.data).decode()}"


def picture(figure: Figure, kind: Kind, layout: Layout) -> Picture:
    lang = layout.style.lang
    caption = layout.line(inline(figure.caption, lang))
    if not importlib.util.find_spec("matplotlib"):
        return Picture(b"", kind, [*caption, " ", words(say("render.no-plot"), lang)])
    from stepsolve.render.plotting import plot

    checkpoint()
    with uninterrupted():  # matplotlib's settings, locks and cache of fonts are global
        return Picture(plot(figure, kind, layout), kind, caption)
