"""The sheet format: headings, words, comments and a command on each other line. docs/documents.md defines it."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from stepsolve.documents.document import Document, Prose, Task, Title, build_document, title_in
from stepsolve.documents.places import LINE_END, located, written_command
from stepsolve.inputs.files import decode, files_from, read_bytes
from stepsolve.messages.errors import InputError

_CONTINUED = re.compile(r"\s\\$")


def sheet(path: Path, **options: Any) -> Document:
    """Solve the sheet in a file. The files that its commands name are relative to it."""
    items = read_sheet(decode(read_bytes(path, "notes-bytes"), path).text, str(path))
    with files_from(path.absolute().parent):
        return build_document(items, **options)


def read_sheet(text: str, name: str) -> list[Title | Prose | Task]:
    items = list[Title | Prose | Task]()
    lines = enumerate((each.strip() for each in LINE_END.split(text)), 1)
    for number, line in lines:
        if title := title_in(line):
            items += [title] if title.text else []
        elif line.startswith(">"):
            items += [Prose(line[1:].strip())] if line[1:] else []
        elif line and not line.startswith(("%", "//")):
            with located(place := f"{name}:{number}"):
                items.append(Task(written_command(_whole(line, lines)), place))
    if not any(isinstance(each, Task) for each in items):
        raise InputError("sheet.empty", path=name)
    return items


def _whole(command: str, lines: Iterator[tuple[int, str]]) -> str:
    """As in a shell, a command goes on after a backslash or inside double quotes; but never past an empty line."""
    parts, quotes, line = list[str](), 0, command
    while line:
        quotes += len(re.findall('["“”＂]', line))
        continued = _CONTINUED.search(line)
        parts.append(line[:-1] if continued else line + "\n")
        line = next(lines, (0, ""))[1] if continued or quotes % 2 else ""
    return "".join(parts)
