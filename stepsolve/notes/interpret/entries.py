"""What an undefined a₁₂, A₁₂, M₁₂ or x₂ may stand for."""

from collections.abc import Hashable, Iterator
from typing import Literal, NamedTuple

from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.kernel.decide.compare import term_of
from stepsolve.model import build
from stepsolve.model import terms as t
from stepsolve.model.terms import Sym, Term
from stepsolve.notes.interpret.context import Context

Role = Literal["entry", "cofactor", "minor"]
_ENOUGH = 3  # right values, by which the others in a list are known to be cofactors too


class Meaning(NamedTuple):
    """``guess`` is what the ledger knows this reading by: all the names with one letter, for one matrix."""

    role: Role
    term: Term
    matrix: Mat
    place: tuple[int, ...]
    guess: Hashable
    is_sure: bool


def implied_meanings(name: Term, context: Context) -> list[Meaning]:
    """The likeliest first. It is sure if the words name it, or if the values of its neighbours bear it out."""
    if not isinstance(name, Sym) or not name.sub or name.accent or not all(isinstance(x, t.Num) for x in name.sub):
        return []
    digits = name.key.partition("_")[2]
    places = tuple(int(digit) - 1 for digit in (digits.split(",") if "," in digits else digits) if digit.isdecimal())
    is_minor = name.name == "M" and "M" not in context.scope.names
    found = []
    for role, term, matrix in _candidates(name, places, context):
        guess = name.name, role, matrix
        is_told = role in context.topics and (role == "minor") == is_minor
        is_usual = role == "entry" and name.name.islower() and len(name.key) > 3
        found.append(Meaning(role, term, matrix, places, guess, is_told or is_usual))
    found.sort(key=lambda meaning: (-context.ledger.count(meaning.guess, context.clock), not meaning.is_sure))
    if found and found[0].role != "entry" and context.ledger.count(found[0].guess, context.clock) >= _ENOUGH:
        found[0] = found[0]._replace(is_sure=True)
    return found


def await_neighbours(name: Term, context: Context) -> None:
    """The name's value fits no sure meaning, though later values may yet show one."""
    for meaning in implied_meanings(name, context):
        context.ledger.stands(meaning.guess, context.clock, least=_ENOUGH)


def _candidates(name: Sym, places: tuple[int, ...], context: Context) -> Iterator[tuple[Role, Term, Mat]]:
    own = context.matrix(Sym(name.name)) if name.name in context.scope.names else None
    if len(places) == 1 and own and min(own.shape) == 1 and 0 <= places[0] < max(own.shape):
        yield "entry", term_of(list(own)[places[0]], context.scope), own
    if len(places) != 2:
        return
    row, column = places
    whole = own or (context.matrix(Sym(name.name.upper())) if name.name.upper() in context.scope.names else None)
    is_of_latest = name.name in "CcM" and not whole or name.name == "A" and isinstance(context.focus, t.Matrix)
    matrix = whole or (latest_square(context) if is_of_latest else None)
    if not matrix or not all(0 <= k < size for k, size in zip(places, matrix.shape, strict=True)):
        return
    if (name.name.isupper() or not whole) and matrix.shape[0] == matrix.shape[1] > 1:
        minor = build.det(term_of(matrix.without(row, column), context.scope))
        if name.name == "M":
            yield "minor", minor, matrix
        yield "cofactor", t.Neg(minor) if (row + column) % 2 else minor, matrix
    if whole:
        yield "entry", term_of(matrix.rows[row][column], context.scope), matrix


def latest_square(context: Context) -> Mat | None:
    """The matrix in focus, or else the square one that was named last."""
    names = [Sym.from_key(key) for key in reversed(context.origins) if key[0].isupper() and "_" not in key]
    found = map(context.matrix, filter(None, (context.focus, *names[:8])))
    return next((matrix for matrix in found if matrix and matrix.shape[0] == matrix.shape[1] > 1), None)
