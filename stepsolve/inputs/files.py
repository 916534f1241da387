"""Files and standard input as text, and the rule for when a word names a file."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from stepsolve.limits import LIMITS, within
from stepsolve.messages.errors import InputError

_PIECE = 1 << 16
_ENCODINGS = ["utf_8", "gb18030", "utf_16", "cp1252"]
_folder: ContextVar[Path | None] = ContextVar("folder", default=Path())  # noqa: B039
_collectors: ContextVar[tuple[list[Path], ...]] = ContextVar("collectors", default=())


class Decoded(NamedTuple):
    text: str
    encoding: str
    bom: bool


@contextmanager
def files_from(folder: Path | None) -> Iterator[None]:
    """Take file names relative to this folder. With None, no text is ever taken as a file name."""
    token = _folder.set(folder)
    try:
        yield
    finally:
        _folder.reset(token)


@contextmanager
def files_read() -> Iterator[list[Path]]:
    """A list that gains the path of every file read in the block. Standard input is no file."""
    paths: list[Path] = []
    token = _collectors.set((*_collectors.get(), paths))
    try:
        yield paths
    finally:
        _collectors.reset(token)


def file_named(source: object) -> Path | None:
    """The file that an input names. No typed matrix ends in a dot and two letters, so a suffix settles it."""
    folder = _folder.get()
    if folder is None or not isinstance(source, str | os.PathLike):
        return None
    if source == "-":
        return Path("-") if folder == Path() else None
    name = os.fspath(source).strip()
    is_file = not isinstance(source, str) or re.search(r"\.[A-Za-z]{2,5}$", name) and "\n" not in name
    return folder / name if is_file else None


def read_bytes(path: Path, limit: str = "file-bytes") -> bytes:
    """The file's bytes; ``-`` is standard input."""
    try:
        with nullcontext(sys.stdin.buffer) if path == Path("-") else path.open("rb") as file:
            pieces = iter(lambda: file.read(_PIECE), b"")  # one read would reserve the whole limit
            data = b"".join(islice(pieces, LIMITS[limit] // _PIECE + 1))
    except FileNotFoundError:
        raise InputError("file.missing", path=path) from None
    except OSError as error:
        raise InputError("file.unreadable", path=path, why=error.strerror or str(error)) from None
    within(limit, len(data))
    if path != Path("-"):
        for paths in _collectors.get():
            paths.append(path)
    return data


def decode(data: bytes, path: Path) -> Decoded:
    """The text, with its line ends as they are and no byte order mark."""
    from charset_normalizer import from_bytes

    # Formulas and numbers score badly as language, so the library gets no sample to score. It then takes UTF-8,
    # or else the Chinese reading, or else the Western one.
    reading = from_bytes(
        data, steps=1, chunk_size=1, threshold=100.0, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    ).best()
    if reading is None or "\0" in (text := str(reading)):
        raise InputError("file.not-text", path=path)
    if reading.encoding == "gb18030" and _is_garbled(text):
        raise InputError("file.two-encodings", path=path)
    return Decoded(text.removeprefix("\ufeff"), reading.encoding, reading.bom)


def _is_garbled(text: str) -> bool:
    """Western text read as GBK turns into rare characters, which the everyday set GB 2312 lacks."""
    plain = len(text.encode("ascii", "ignore"))
    everyday = (len(text.encode("gb2312", "ignore")) - plain) // 2
    return 2 * everyday < len(text) - plain
