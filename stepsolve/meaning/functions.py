"""Whether a name before a bracket is a function or a factor. One that could be either is refused."""

from collections.abc import Collection, Iterable
from itertools import combinations

from stepsolve.model import build as b
from stepsolve.model.steps import Message, say
from stepsolve.model.terms import Apply, Num, Sym, Term, rebuild
from stepsolve.syntax.tokens import ReadError
from stepsolve.syntax.typed import Opening

_USUALLY_FUNCTIONS = frozenset("fghEFGHJLφψΦΨζδγℓΓστ")
_KNOWN = frozenset("στΓ")  # the sigmoid, the inversions of a permutation, the gamma function


def functions_among(openings: Iterable[Opening], valued: Collection[str]) -> set[str]:
    """The letters that are functions here. The ``valued`` ones are known to stand for numbers or matrices."""
    functions = set()
    for opening in openings:
        if opening.letters and all(letter in valued for letter in opening.letters):
            if opening.lone and not (opening.raised or opening.letters[-1].isupper()):
                raise ReadError("read.function-or-factor", opening.at, name=opening.word[:30])
            continue
        if len(opening.letters) != 1 or opening.before_function:
            raise ReadError("read.unknown-function", opening.at, name=opening.word[:30])
        (letter,) = opening.letters
        if opening.raised and letter not in "fgh" and (opening.needed or letter not in _USUALLY_FUNCTIONS):
            continue
        if letter in _KNOWN and not set(opening.word) & set("^_'0123456789"):
            functions.add(letter)
        elif letter in _USUALLY_FUNCTIONS or len(letter) > 1 or not opening.needed:
            raise ReadError("read.function-or-factor", opening.at, name=opening.word[:30])
    return functions


def with_functions(term: Term, notes: list[Message], unnamed: Collection[str] = ()) -> Term:
    """The term with operators or numbers for σ(…), τ(…) and Γ(…). What was read so is added to ``notes``."""
    match term := rebuild(term, lambda part: with_functions(part, notes, unnamed)):
        case Apply(head, _) if head.key in unnamed:
            return term
        case Apply(Sym("σ"), (operand,)) if not (isinstance(operand, Sym) and operand.name.isupper()):
            notes.append(say("read.as-sigmoid"))
            return b.call("sigmoid", operand)
        case Apply(Sym("τ"), places) if order := _permutation(places):
            notes.append(say("read.as-inversions", permutation=" ".join(map(str, order))))
            return b.term(sum(first > second for first, second in combinations(order, 2)))
        case Apply(Sym("Γ"), (Num(value),)) if value.denominator == 1 and value > 0:
            notes.append(say("read.as-gamma"))
            return b.call("factorial", value - 1)
        case Apply(Sym("Γ"), _):
            raise ReadError("read.gamma")
        case Apply(head, _):
            raise ReadError("read.function-or-factor", name=head.spelling)
    return term


def _permutation(places: tuple[Term, ...]) -> list[int]:
    """1 to n in some order, from 2413 or from 2, 4, 1, 3. Empty for anything else."""
    numbers = [int(place.value) for place in places if isinstance(place, Num) and place.value.denominator == 1]
    if len(numbers) < len(places) or min(numbers) < 1:
        return []
    order = numbers if len(numbers) > 1 else list(map(int, str(numbers[0])))
    return order if len(order) > 1 and sorted(order) == list(range(1, len(order) + 1)) else []
