"""The facts of a ``stepsolve-assume`` comment, as the formulas that a writer could have stated instead."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from stepsolve.inputs.facts import read_facts
from stepsolve.meaning.phrases import has_words, usual_form
from stepsolve.messages.errors import InputError
from stepsolve.model import build as b
from stepsolve.model import facts as f
from stepsolve.model.claims import Chain, relation
from stepsolve.model.steps import Message
from stepsolve.model.terms import Mul, Sym, Term, names_in
from stepsolve.notes.read import prose
from stepsolve.notes.read.formulas import find_formulas
from stepsolve.syntax.latex import latex
from stepsolve.syntax.tokens import narrow
from stepsolve.syntax.vocabulary import SIGNS

# What a fact may have that a formula in notes may not: a typed matrix, a list of names, a spectrum.
_TYPED = re.compile(r"\d\s+-?\d|[;,]|eig|inertia|特征值")


class Assumed(NamedTuple):
    """``restricted`` names are under a condition that no formula here says in full. ``trouble``: nothing was read."""

    formulas: tuple[str, ...] = ()
    restricted: tuple[Sym, ...] = ()
    trouble: Message | None = None


def read_assumption(text: str) -> Assumed:
    """A comment that is no fact may still hold formulas in the notes' own notation, or a word such as "symmetric"."""
    written = tuple(span.text for span in find_formulas(text, bare_lines=False).spans) or (text,)
    is_formula = not has_words(usual_form(narrow(text)))
    if is_formula and re.search(r"[=<>≤≥≠\\]", text) and ("\\" in text or "$" in text or not _TYPED.search(text)):
        return Assumed(written)
    try:
        facts = read_facts([text])
    except InputError as error:
        has_meaning = re.search(r"[=<>≤≥≠∈\\]", text) or any(prose.topics(text))
        return Assumed(written) if has_meaning else Assumed(trouble=error.message)
    formulas = [_printed(chain) for fact in facts for chain in _chains(fact)]
    partly = [fact for fact in facts if not _is_said_in_full(fact)]
    return Assumed(tuple(formulas), tuple(names_in(*(term for fact in partly for term in f.terms_of(fact)))))


def _printed(chain: Chain) -> str:
    return f" {SIGNS[chain.links[0].sign]} ".join(map(latex, chain.terms))


def _chains(fact: f.Fact) -> Iterator[Chain]:
    match fact:
        case f.Value(name, term):
            yield relation(name, "=", term)
        case f.Relation(chain):
            yield chain
        case f.Size(Sym() as name, rows, columns):
            yield relation(name, "in", b.call("reals", rows, columns))
        case f.Property(Sym() as name, "scalar" | "constant", True):
            yield relation(name, "in", b.call("reals", 1, 1))
        case f.Property(subject, quality, holds):
            yield from _of_quality(subject, quality) if holds else ()


def _of_quality(subject: Term, quality: f.Quality) -> Iterator[Chain]:
    flipped = b.transpose(subject)
    if quality in ("symmetric", "positive-definite", "diagonal"):
        yield relation(flipped, "=", subject)
    if quality in ("invertible", "positive-definite"):
        yield relation(b.det(subject), "!=", 0)
    if quality == "orthogonal":
        yield relation(Mul((flipped, subject)), "=", b.IDENTITY)
        yield relation(Mul((subject, flipped)), "=", b.IDENTITY)


def _is_said_in_full(fact: f.Fact) -> bool:
    if isinstance(fact, f.Property):
        return fact.holds and fact.quality in ("real", "scalar", "constant", "symmetric", "invertible", "orthogonal")
    return isinstance(fact, f.Value | f.Relation | f.Size)
