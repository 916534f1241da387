"""The table of output formats. Each has a module with a ``write`` function, imported when it is needed."""

import importlib
import importlib.util
import os
from collections.abc import Sequence
from pathlib import PurePath
from typing import TYPE_CHECKING, NamedTuple, cast

from stepsolve.messages.errors import InputError
from stepsolve.render.widths import Width, line_width

if TYPE_CHECKING:
    from stepsolve.model.steps import Lang
    from stepsolve.render.outline import Block
    from stepsolve.syntax.latex import Style


class Format(NamedTuple):
    """``library`` is what the extra of the format's name installs."""

    module: str
    extensions: tuple[str, ...]
    media_type: str
    binary: bool = False
    library: str = ""


_WORD = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
FORMATS = {
    "text": Format("text", (".txt",), "text/plain"),
    "md": Format("markdown", (".md", ".markdown"), "text/markdown"),
    "tex": Format("tex", (".tex",), "application/x-tex"),
    "html": Format("html", (".html", ".htm"), "text/html"),
    "pdf": Format("pdf", (".pdf",), "application/pdf", binary=True, library="typst"),
    "docx": Format("docx", (".docx",), _WORD, binary=True, library="pypandoc"),
    "json": Format("", (".json",), "application/json"),  # of a whole solution, not of blocks
}


def format_of(path: str | os.PathLike[str]) -> str:
    """The format that a file's extension names."""
    for name, format in FORMATS.items():
        if PurePath(path).suffix.lower() in format.extensions:
            return name
    raise InputError("render.extension", path=os.fspath(path), known=[each.extensions[0] for each in FORMATS.values()])


def require(format: str, lang: "Lang" = "en") -> None:
    """Refuse a format that is unknown, or whose extra or font is missing. It is cheap enough to call before solving."""
    if format not in FORMATS:
        raise InputError("option.choice", option="--format", value=format, choices=list(FORMATS))
    if FORMATS[format].library and not importlib.util.find_spec(FORMATS[format].library):
        raise InputError("render.extra", format=format.upper(), extra=format)
    if format == "pdf" and lang == "zh":
        importlib.import_module("stepsolve.render.pdf").require_chinese_font()


def render(
    blocks: Sequence["Block"], format: str, style: "Style", fragment: bool = False, width: Width = None
) -> str | bytes:
    """Any run of blocks as one document."""
    require(format, style.lang)
    if not FORMATS[format].module:
        raise InputError("render.no-json")
    write = importlib.import_module(f"stepsolve.render.{FORMATS[format].module}").write
    measured = line_width(width, format) if isinstance(width, str) else width
    return cast(str | bytes, write(blocks, style, fragment, measured))
