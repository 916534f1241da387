"""The letters that could be read in two ways. Each has one meaning in a problem."""

from collections.abc import Collection, Mapping, Sequence

from stepsolve.messages.errors import InputError
from stepsolve.model import build as b
from stepsolve.model.steps import Message, say
from stepsolve.model.terms import Call, Const, Num, Pow, Sym, Term, names_in, rebuild, walk

E, EULER = Sym("e"), Const("e")


def put(term: Term, values: Mapping[Sym, Term]) -> Term:
    """Terms in place of names. A subscript is part of its name, and stays."""
    return values.get(term, term) if isinstance(term, Sym) else rebuild(term, lambda part: put(part, values))


def letters_of(*terms: Term) -> list[Sym]:
    """The names, without the F of a Frobenius norm."""

    def plain(part: Term) -> Term:
        is_frobenius = isinstance(part, Call) and part.name == "norm" and part.args[1:] == (Sym("F"),)
        return plain(part.args[0]) if isinstance(part, Call) and is_frobenius else rebuild(part, plain)

    return names_in(*map(plain, terms))


def is_euler(terms: Sequence[Term], declared: Collection[Sym] = ()) -> bool:
    """Whether e is Euler's number in a problem made of these terms, whose user has named the ``declared`` letters.

    It is if it has a power, or stands near an exponential or a logarithm; but in a, b, c, d, e it is a letter.
    """
    names = names_in(*terms)
    if E not in names or E in declared:
        return False
    parts = [part for term in terms for part in walk(term)]
    exponents = [part.exponent for part in parts if isinstance(part, Pow) and part.base == E]
    if Sym("d") in names and (Sym("c") in names or Sym("f") in names):
        if all(isinstance(exponent, Num) for exponent in exponents):
            return False
        if parts.count(E) > len(exponents):
            raise InputError("read.two-meanings-of-e")
    is_analysis = any(isinstance(part, Call) and part.name in ("exp", "ln", "log") for part in parts)
    return bool(exponents) or is_analysis or EULER in parts


def with_euler(terms: Sequence[Term], declared: Collection[Sym] = ()) -> list[Term]:
    return [put(term, {E: EULER}) for term in terms] if is_euler(terms, declared) else list(terms)


def euler_notes(*terms: Term) -> list[Message]:
    return [say("input.reads-euler")] if any(EULER in walk(term) for term in terms) else []


def with_identity(terms: Sequence[Term], declared: Collection[Sym] = ()) -> tuple[list[Term], list[str]]:
    """Among matrices, I and E are the identity unless they are declared. The letters so read come second."""

    def is_identity(name: Sym) -> bool:
        has_order = all(not isinstance(index, Sym) or index.name == "n" for index in name.sub)
        return name.stem in ("I", "E") and name not in declared and has_order

    units = [name for name in names_in(*terms) if is_identity(name)]
    return [put(term, dict.fromkeys(units, b.IDENTITY)) for term in terms], sorted({name.name for name in units})
