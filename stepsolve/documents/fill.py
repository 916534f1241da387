"""Write solutions under the markers in a user's notes, and refresh them. No other byte changes."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from stepsolve.documents.markers import Marker, Markup, digest, filling, find_markers, opens_with
from stepsolve.documents.places import LINE_END, located, written_command
from stepsolve.documents.preamble import lacking, page_of, preamble
from stepsolve.inputs.files import decode, files_from, read_bytes
from stepsolve.messages.errors import InputError
from stepsolve.model.steps import Lang
from stepsolve.problems.declaration import Parameter, guarded
from stepsolve.render.formats import render
from stepsolve.render.saving import require_writable, save
from stepsolve.render.widths import Width, line_width

# edited: the user changed the solution. conflict: and the command would now give another one.
State = Literal["missing", "stale", "current", "edited", "conflict"]
_WIDTH = Parameter("width", "text")


@dataclass(frozen=True, slots=True)
class Slot:
    """A marker, with the solution that its command gives today."""

    marker: Marker
    solution: str
    lang: Lang
    decided: bool
    notes: list[str]

    @property
    def state(self) -> State:
        if (seal := self.marker.seal) is None or not self.marker.body.replace(">", "").strip():
            return "missing"
        present, fresh = digest(self.marker.body), digest(self.solution)
        if present == fresh:
            return "current" if seal.digest == fresh else "stale"
        return "stale" if present == seal.digest else "edited" if fresh == seal.digest else "conflict"

    @property
    def due(self) -> bool:
        return self.state in ("missing", "stale")


@dataclass(frozen=True, slots=True)
class Filled:
    """A file as it is and as it would be, with the markers on ``lines``. ``lacks`` is what a preamble needs."""

    path: Path
    before: bytes
    after: bytes
    slots: tuple[Slot, ...]
    lines: tuple[int, ...]
    lacks: tuple[str, ...]

    def require_writable(self) -> None:
        if self.after == self.before:
            return
        require_writable(self.path)
        if read_bytes(self.path, "notes-bytes") != self.before:
            raise InputError("fill.changed", path=self.path)

    def save(self) -> None:
        if self.after != self.before:
            save(self.path, self.after)


def fill(path: Path, lang: Lang | None = None, width: Width = None, **options: Any) -> Filled:
    """Work out the filled file, without writing it. With no ``lang``, each solution keeps the language it has."""
    if path == Path("-") or path.suffix.lower() in (".ipynb", ".docx", ".pdf"):
        raise InputError("fill.kind", path=path)
    markup: Markup = "tex" if path.suffix.lower() in (".tex", ".ltx", ".latex") else "md"
    data = read_bytes(path, "notes-bytes")
    text, encoding, _ = decode(data, path)
    markers = find_markers(text, markup, str(path))
    if markup == "tex" and markers and markers[0].start < len(preamble(text)):
        with located(f"{path}:{markers[0].line}"):
            raise InputError("fill.in-preamble")
    usual = next((each.seal.lang for each in markers if each.seal), None)
    width = width or (page_of(text) if markup == "tex" else None)
    with files_from(path.absolute().parent):
        slots = tuple(
            _slot(each, markup, path, width, options | {"lang": lang or (each.seal.lang if each.seal else usual)})
            for each in markers
        )
    filled = _with_solutions(text, slots, markup, path)
    lines = _read_again(filled, slots, markup, path)
    worth_saying = markup == "tex" and slots and (filled != text or preamble(text))
    lacks = lacking(text, "".join(each.solution for each in slots)) if worth_saying else ()
    after = data if filled == text else _encoded(filled, text, data, encoding, path)
    return Filled(path, data, after, slots, lines, lacks)


def _slot(marker: Marker, markup: Markup, path: Path, width: Width, options: dict[str, Any]) -> Slot:
    with located(f"{path}:{marker.line}"):
        command = written_command(marker.command, [_WIDTH])
        width = line_width(command.options.pop("width", width), markup)
        with guarded(options | command.options):
            solution = command.solve(**options)
            _title, *blocks = solution.outline()
            written = str(render(blocks, markup, solution.style, True, width))
    return Slot(marker, written, solution.style.lang, solution.decided, solution.notes)


def _with_solutions(text: str, slots: tuple[Slot, ...], markup: Markup, path: Path) -> str:
    parts, done = [], 0
    for slot in (each for each in slots if each.due):
        if slot.marker.seal is None and opens_with(text[slot.marker.end :], slot.solution):
            with located(f"{path}:{slot.marker.line}"):
                raise InputError("fill.lost-end")
        line_end = LINE_END.match(text, slot.marker.start) or LINE_END.search(text)
        written = filling(slot.marker, slot.solution, slot.lang, markup, line_end[0] if line_end else "\n")
        parts += [text[done : slot.marker.start], written]
        done = slot.marker.end
    return "".join([*parts, text[done:]])


def _read_again(filled: str, slots: tuple[Slot, ...], markup: Markup, path: Path) -> tuple[int, ...]:
    """The markers' new lines. The next run must find what this one writes, which deep indentation turns into code."""
    markers = find_markers(filled, markup, str(path))
    for slot, again in zip(slots, markers, strict=False):
        if slot.due and digest(again.body) != digest(slot.solution):
            with located(f"{path}:{slot.marker.line}"):
                raise InputError("fill.indented")
    return tuple(each.line for each in markers)


def _encoded(filled: str, text: str, data: bytes, encoding: str, path: Path) -> bytes:
    """In the encoding that gives back the file's own bytes, after its own byte order mark."""
    for codec in ("utf_16_le", "utf_16_be") if encoding == "utf_16" else (encoding,):
        if (mark := data.removesuffix(text.encode(codec))) in (b"", "\ufeff".encode(codec, "ignore")):
            try:
                return mark + filled.encode(codec)
            except UnicodeEncodeError:
                break
    raise InputError("fill.encoding", path=path, encoding=encoding)
