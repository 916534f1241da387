"""The table of output formats."""

from collections.abc import Sequence

from stepsolve.render.markdown import markdown
from stepsolve.render.outline import Block
from stepsolve.syntax.latex import Style


def render(blocks: Sequence[Block], format: str, style: Style, fragment: bool = False) -> str | bytes:
    return markdown(blocks, style)
