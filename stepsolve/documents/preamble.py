"""What a LaTeX file's preamble lacks for the solutions in it, and how wide it makes their lines."""

import re

from stepsolve.render.tex import packages

_COMMENT = re.compile(r"(\\.)|%[^\r\n]*")
_LOADED = re.compile(r"\\(?:documentclass|usepackage|RequirePackage)\s*(?:\[[^\]]*\])?\s*\{([^}]*)\}")
# The classes and packages that bring each with them.
_PROVIDERS = {
    "amsmath": "mathtools amsart amsbook amsproc beamer ctexbeamer unicode-math physics",
    "amssymb": "amsfonts amsart amsbook amsproc beamer ctexbeamer unicode-math newtxmath",
    "graphicx": "graphics adjustbox tikz pgfplots beamer ctexbeamer",
    "ctex": "ctexart ctexrep ctexbook ctexbeamer xeCJK luatexja CJKutf8",
}
_SLIDES = {"beamer", "ctexbeamer"}
_STANDARD_CLASSES = {"article", "report", "book", "amsart", "ctexart", "ctexrep", "ctexbook"}
_MARGIN_PACKAGES = {"geometry", "fullpage", "a4wide"}


def preamble(text: str) -> str:
    """The text before the document begins, with spaces for its comments. A chapter of a larger work has none."""
    bare = _COMMENT.sub(lambda found: found[1] or " " * len(found[0]), text)
    begins = re.search(r"\\begin\s*\{document\}", bare)
    head = bare[: begins.start()] if begins else ""
    return "" if r"\begin{verbatim}" in head else head


def _loaded(head: str) -> set[str]:
    """The class and the packages."""
    return {name.strip() for names in _LOADED.findall(head) for name in names.split(",")}


def page_of(text: str) -> str | None:
    """The name of the document's width, if it has slides, or a standard class with its own margins."""
    head = preamble(text)
    loaded = _loaded(head)
    if loaded & _SLIDES:
        return "beamer"
    sets_margins = loaded & _MARGIN_PACKAGES or r"\textwidth" in head
    return "article" if loaded & _STANDARD_CLASSES and not sets_margins else None


def lacking(text: str, solutions: str) -> tuple[str, ...]:
    """The lines to add."""
    loaded = _loaded(preamble(text))
    missing = [name for name in packages(solutions) if not loaded & {name, *_PROVIDERS.get(name, "").split()}]
    return tuple(rf"\usepackage{'[scheme=plain]' * (name == 'ctex')}{{{name}}}" for name in missing)
