"""The fonts, accents and marks that make names in notes, for the reader and the printer alike."""

import unicodedata
from dataclasses import replace
from string import ascii_letters

from stepsolve.model.terms import Sym

FONTS = {"mathcal": "SCRIPT", "mathscr": "BOLD SCRIPT", "mathfrak": "FRAKTUR", "mathbb": "DOUBLE-STRUCK"}


def _in_font(style: str, letter: str) -> str:
    name = f"{'CAPITAL' if letter.isupper() else 'SMALL'} {letter.upper()}"
    try:
        return unicodedata.lookup(f"MATHEMATICAL {style} {name}")
    except KeyError:  # the commonest were in Unicode before the rest
        return unicodedata.lookup(f"{style.replace('FRAKTUR', 'BLACK-LETTER')} {name}")


STYLED = {(font, letter): _in_font(style, letter) for font, style in FONTS.items() for letter in ascii_letters}
STYLED_LATEX = {styled: f"\\{font}{{{letter}}}" for (font, letter), styled in STYLED.items()}

# Accents, by where they are written. Besides these there are "delta" (Δx), "upper" (the first index is written
# as in x^{(i)}), and a caret with a word (x^{new}). A "label" is a subscript that is no index.
OVER = {name: f"\\{name}" for name in ("hat", "bar", "tilde", "dot", "ddot", "check", "breve", "mathring")}
OVER |= {"arrow": r"\overrightarrow"}
RAISED = {"star": "*", "plus": "+", "minus": "-", "perp": r"\perp", "inverse": "-1"}
OVER_COMPOUNDS = {"hat": "widehat", "bar": "overline", "tilde": "widetilde"}

# The heads of relations and operations on sets, and other marks that can be labels.
RELATIONS = {"=": "=", "!=": "≠", "<": "<", "<=": "≤", ">": ">", ">=": "≥", "in": "∈", "sim": "∼", "approx": "≈"}
RELATIONS |= {"to": "→", r"\notin": "∉", r"\subset": "⊂", r"\subseteq": "⊆", r"\supset": "⊃", r"\succeq": "⪰"}
RELATIONS |= {r"\preceq": "⪯", r"\succ": "≻", r"\prec": "≺", r"\perp": "⊥"}
SET_OPERATIONS = {r"\vee": "∨", r"\wedge": "∧", r"\cup": "∪", r"\cap": "∩", r"\setminus": "∖"}
MARKS = RELATIONS | SET_OPERATIONS | {r"\cdot": "•", r"\dots": "…", r"\pm": "±", r"\neg": "¬"}
INFIX = {*RELATIONS.values(), *SET_OPERATIONS.values()}
MARKS_LATEX = {char: text if text[0] == "\\" else char for text, char in MARKS.items()}
MARKS_LATEX |= {"≠": r"\neq", "≤": r"\le", "≥": r"\ge", "∈": r"\in", "∼": r"\sim", "≈": r"\approx", "→": r"\to"}
MARKS_LATEX |= {"•": r"\bullet"}

# The heads of what is written between delimiters.
ENCLOSING = {"floor": (r"\lfloor", r"\rfloor"), "ceil": (r"\lceil", r"\rceil"), "{}": (r"\{", r"\}")}
ENCLOSING |= {"(]": ("(", "]"), "[)": ("[", ")")}


def accents(name: Sym) -> list[str]:
    return name.accent.split("-") if name.accent else []


def accented(name: Sym, accent: str) -> Sym:
    """The name with one more accent. Those over it come first, wherever they were written."""
    return replace(name, accent="-".join(sorted([*accents(name), accent], key=lambda each: each not in OVER)))


def label(text: str) -> str:
    """Words as a name, without the characters that divide a key."""
    return " ".join(text.translate({ord(each): " " for each in "._,\\{}$"}).split()) or "?"
