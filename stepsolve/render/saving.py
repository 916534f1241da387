"""Writing a file whole, or not at all."""

import contextlib
import errno
import os
import shutil
from pathlib import Path

from stepsolve.messages.errors import InputError


def require_writable(path: str | os.PathLike[str]) -> None:
    """Refuse a path that plainly cannot be written, before the work that would fill it."""
    target = Path(os.path.realpath(path))
    if os.path.isdir(target) or os.fspath(path).endswith(("/", os.sep)):
        raise InputError("render.is-folder", path=os.fspath(path))
    if not os.path.isdir(target.parent):
        raise InputError("render.no-folder", path=os.fspath(path), folder=str(Path(path).parent))
    if os.path.exists(path) and not os.access(path, os.W_OK):
        raise InputError("render.unwritable", path=os.fspath(path), why=os.strerror(errno.EACCES))


def save(path: str | os.PathLike[str], content: str | bytes) -> None:
    """Replace the file atomically, keeping its permissions and any link to it. Text is written as UTF-8."""
    require_writable(path)
    data = content.encode("utf-8", "replace") if isinstance(content, str) else content
    try:
        if os.path.exists(path) and not os.path.isfile(path):  # a device or a pipe must not be replaced
            Path(path).write_bytes(data)
        else:
            _replace(Path(os.path.realpath(path)), data)
    except OSError as error:
        raise InputError("render.unwritable", path=os.fspath(path), why=error.strerror or str(error)) from None


def _replace(target: Path, data: bytes) -> None:
    draft = target.with_name(f".stepsolve-{os.urandom(6).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, target)
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()
