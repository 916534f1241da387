"""One entry or formula as a term, and the readings of the letters that could be read two ways."""

import math
import numbers
import re
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from typing import Any

from stepsolve.limits import within
from stepsolve.meaning.functions import functions_among, with_functions
from stepsolve.meaning.letters import put, with_euler
from stepsolve.messages.errors import InputError, Undecided
from stepsolve.model import build
from stepsolve.model.steps import Message, say
from stepsolve.model.terms import Const, Num, Sym, Term, names_in, walk
from stepsolve.syntax.cursor import PLAIN
from stepsolve.syntax.expressions import negated, number
from stepsolve.syntax.tokens import ReadError, tokenize
from stepsolve.syntax.typed import Typed

NUMBER = re.compile(r"([-+−]?)((?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]{1,4})?)")


def entry_term(item: Any) -> Term:
    """Text, a Python or NumPy number, or a SymPy expression. A float is the decimal that it prints as."""
    if isinstance(item, str):
        return _from_text(item.strip())
    if isinstance(item, Term):
        return item
    if is_sympy(item):
        from stepsolve.exact.expressions import term_of

        try:
            return _from_text(repr(float(item))) if item.is_Float else term_of(item)
        except (Undecided, AttributeError):
            raise ReadError("read.unexpected", found=str(item)[:30]) from None
    if isinstance(item, numbers.Rational):
        within("digits", max(abs(int(item.numerator)), int(item.denominator)).bit_length() * 3 // 10)
        return Num(Fraction(int(item.numerator), int(item.denominator)))
    if isinstance(item, numbers.Real | Decimal) and math.isfinite(item):
        return _from_text(str(item).removesuffix(".0"))
    if isinstance(item, numbers.Complex) and not isinstance(item, numbers.Real):
        return build.add(entry_term(item.real), build.mul(entry_term(item.imag), Const("i")))
    raise ReadError("read.unexpected", found=str(item)[:30])


def is_sympy(item: Any) -> bool:
    return any(each.__module__.startswith("sympy.") for each in type(item).__mro__)


def _from_text(text: str) -> Term:
    if found := NUMBER.fullmatch(text):
        within("digits", len(text))
        size = number(found[2].rstrip("."))
        size = Num(size.value) if size.value.denominator == 1 else size
        return negated(size) if found[1] in ("-", "−") and size.value else size
    if not text:
        raise ReadError("input.blank")
    refuse_words(text)
    text = re.sub(r"\b(?:np|numpy|math|sp|sympy)\.", "", text)
    reader = Typed(text, PLAIN)
    term = reader.whole_term()
    if functions := functions_among(reader.openings, reader.standing):
        term = Typed(text, replace(PLAIN, functions=functions)).whole_term()
    return with_functions(term, [])


def refuse_words(text: str, longest: int = 2) -> None:
    """A word such as ``nan`` or a misspelt function must not pass for a product of letters."""
    run, end = "", -1
    text = re.sub(r"\b(?:np|numpy|math|sp|sympy)\.|\\(?:mathrm|operatorname)\{\w+\}|_\{\w+\}", " ", text)
    for token in tokenize(text, plain=True):
        is_letter = token.kind == "letter" and text[token.at] == token.text and token.text.isascii()
        if not (is_letter and token.at == end):
            if len(run) > longest or run in ("NA", "oo"):
                raise ReadError("input.word", end - len(run), word=run)
            run = ""
        if is_letter:
            run, end = run + token.text, token.at + 1


def read_letters(terms: list[Term], keep: frozenset[str] = frozenset()) -> tuple[list[Term], list[Message]]:
    """Entries with I, i, j and e given their readings, and a sentence for each reading taken."""
    if not names_in(*terms):
        return terms, []
    read = with_euler(terms, list(map(Sym.from_key, keep)))
    notes = [say("input.reads-euler")] if read != terms else []
    letters = {name.key for name in names_in(*read)} - keep
    imaginary = letters & ({"I", "i", "j"} if letters <= {"I", "i", "j"} else {"I"})
    if imaginary:
        notes.append(say("input.reads-imaginary", letters=sorted(imaginary)))
    if parameters := sorted(letters & {"i", "j", "e"} - imaginary):
        notes.append(say("input.reads-parameter", letters=parameters))
    return [put(each, {Sym(name): Const("i") for name in imaginary}) for each in read], notes


def require_one_meaning(inputs: list[Term]) -> None:
    """Each input is read alone, so e or i could be a constant in one and a parameter in another."""
    parts = {part for term in inputs for part in walk(term) if isinstance(part, Sym | Const)} if inputs[1:] else set()
    if both := [own.name for own in (Const("e"), Const("i")) if {own, Sym(own.name)} <= parts]:
        raise InputError(f"read.two-meanings-of-{both[0]}", name=both[0])
