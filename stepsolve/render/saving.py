"""Writing a file whole, or not at all."""

import contextlib
import errno
import os
import shutil
from collections.abc import Iterator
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
    """An old file keeps its owner, its permissions and every link to it. Text is written as UTF-8."""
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
    """Atomically, if a new file can be all that the old one was."""
    draft = _beside(target, "tmp")
    try:
        with _created(draft, data):
            can_stand_in = not target.exists() or _take_identity(draft, target)
        if can_stand_in:
            os.replace(draft, target)
            return
    finally:
        _remove(draft)
    _rewrite(target, data)


def _take_identity(draft: Path, target: Path) -> bool:
    """Give the draft the target's owner and permissions. False if they cannot be given, or it has other names."""
    old, new = target.stat(), draft.stat()
    try:
        if (old.st_uid, old.st_gid) != (new.st_uid, new.st_gid):
            shutil.chown(draft, old.st_uid, old.st_gid)
        shutil.copystat(target, draft)  # with access lists and other extended attributes
        os.utime(draft)
    except OSError:
        return False
    return old.st_nlink <= 1


def _rewrite(target: Path, data: bytes) -> None:
    """In place. Until that is done or undone, a copy of the old content lies beside the file."""
    old, backup = target.read_bytes(), _beside(target, "bak")
    try:
        with _created(backup, old):
            shutil.copymode(target, backup)
    except BaseException:
        _remove(backup)
        raise
    try:
        _overwrite(target, data)
    except BaseException:
        try:
            _overwrite(target, old)
        except OSError as error:
            raise InputError("render.backup", path=target, backup=backup, why=error.strerror or str(error)) from None
        _remove(backup)
        raise
    _remove(backup)


def _overwrite(target: Path, data: bytes) -> None:
    """The file is cut only at the end, so the old content can be put back even on a full disk."""
    with target.open("r+b") as file:
        file.write(data)
        file.truncate()
        os.fsync(file.fileno())


@contextlib.contextmanager
def _created(path: Path, data: bytes) -> Iterator[None]:
    """A new file on the disk. The block sets its permissions, before it holds anything."""
    with path.open("xb") as file:
        yield
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def _beside(target: Path, suffix: str) -> Path:
    return target.with_name(f".stepsolve-{os.urandom(6).hex()}.{suffix}")


def _remove(path: Path) -> None:
    with contextlib.suppress(OSError):
        path.unlink()
