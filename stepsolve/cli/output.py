"""Where a command's output goes, and in which format."""

import os
import shutil
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from stepsolve.messages import words
from stepsolve.messages.errors import InputError
from stepsolve.model.steps import Lang, say
from stepsolve.render.formats import FORMATS, format_of, require
from stepsolve.render.saving import require_writable, save
from stepsolve.render.widths import line_width

if TYPE_CHECKING:
    from stepsolve.printable import Printable

_PATIENCE = 1.0  # seconds before progress is shown


class Output(NamedTuple):
    format: str
    path: str | None
    fragment: bool
    width: float | None

    def write(self, content: str | bytes, inputs: Iterable[Path] = ()) -> None:
        """``inputs`` are the files that were read for it, none of which it may replace."""
        if self.path is not None:
            if is_among(self.path, [*inputs, Path("-")]):
                raise InputError("render.is-input", path=self.path)
            save(self.path, content)
            return
        if isinstance(content, str):
            sys.stdout.write(content)
        else:
            sys.stdout.buffer.write(content)
        sys.stdout.flush()

    def tell(self, printed: "Printable") -> None:
        """How the input was read goes to standard error, unless it is in the output."""
        for note in printed.notes if self.format != "json" else ():
            print(note, file=sys.stderr)


def is_among(path: str, files: Iterable[Path]) -> bool:
    """Whether the path leads to one of the files, by any name or link. ``-`` is the file behind standard input."""
    if not os.path.isfile(path):
        return False
    for file in files:
        with suppress(OSError, ValueError, AttributeError):  # it is gone, or standard input is no file
            if os.path.samestat(os.stat(path), os.stat(sys.stdin.fileno() if file == Path("-") else file)):
                return True
    return False


def choose_output(format: str | None, path: str | None, fragment: bool, width: str | None, lang: Lang) -> Output:
    """What --format, -o, --fragment and --width ask for. What is wrong with them is refused here, before any work."""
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
    if width is not None and format not in ("text", "md", "tex", "html"):
        raise InputError("render.width-format", format=format)
    if width is None and format == "text" and path is None:
        return Output(format, path, fragment, shutil.get_terminal_size((100, 24)).columns)
    return Output(format, path, fragment, line_width(width, format))


@contextmanager
def progress(lang: Lang) -> Iterator[None]:
    """A spinner on a terminal, once the block has run for a while. Where there are no threads, there is none."""
    if not sys.stderr.isatty():
        yield
        return

    def show() -> None:
        from rich.console import Console

        shown.enter_context(Console(stderr=True).status(words(say("render.working"), lang)))

    with ExitStack() as shown, ExitStack() as waiting:
        with suppress(RuntimeError):
            timer = threading.Timer(_PATIENCE, show)
            timer.start()
            waiting.callback(timer.join)
            waiting.callback(timer.cancel)
        yield
