"""Where a command's output goes, and in which format."""

import shutil
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

from stepsolve.messages import words
from stepsolve.messages.errors import InputError
from stepsolve.model.steps import Lang, say
from stepsolve.render.formats import FORMATS, format_of, require
from stepsolve.render.saving import require_writable, save

_PATIENCE = 1.0  # seconds before progress is shown


class Output(NamedTuple):
    format: str
    path: str | None
    fragment: bool

    @property
    def width(self) -> int | None:
        """The terminal's, for text that is printed."""
        return shutil.get_terminal_size((100, 24)).columns if self.format == "text" and self.path is None else None

    def write(self, content: str | bytes) -> None:
        if self.path is not None:
            save(self.path, content)
            return
        if isinstance(content, str):
            sys.stdout.write(content)
        else:
            sys.stdout.buffer.write(content)
        sys.stdout.flush()


def choose_output(format: str | None, path: str | None, fragment: bool, lang: Lang) -> Output:
    """What --format, -o and --fragment ask for. All that can be refused is refused here, before any work."""
    path = None if path == "-" else path
    if path is not None:
        require_writable(path)
        named = any(path.lower().endswith(each.extensions) for each in FORMATS.values())
        if format and named and format_of(path) not in (format, "text"):
            raise InputError("render.conflict", format=format, path=path)
        format = format or format_of(path)
    format = format or "text"
    if fragment and format not in ("tex", "html", "md"):
        raise InputError("render.fragment")
    require(format, lang)
    if FORMATS[format].binary and path is None and sys.stdout.isatty():
        raise InputError("render.binary", format=format)
    return Output(format, path, fragment)


@contextmanager
def progress(lang: Lang) -> Iterator[None]:
    """A spinner on a terminal, once the block has run for a while."""
    if not sys.stderr.isatty():
        yield
        return

    def show() -> None:
        from rich.console import Console

        shown.enter_context(Console(stderr=True).status(words(say("render.working"), lang)))

    timer = threading.Timer(_PATIENCE, show)
    with ExitStack() as shown:
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
            timer.join()
