"""What a law may ask: shapes, signs, what is invertible, and the rules that the facts give."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from stepsolve.laws.values import Values, Word
from stepsolve.meaning.premises import Premises, inverse_rests_on
from stepsolve.meaning.products import word
from stepsolve.model import build as b
from stepsolve.model import terms as t
from stepsolve.model.facts import Fact
from stepsolve.model.terms import Term
from stepsolve.syntax.latex import latex


@dataclass(frozen=True, slots=True)
class Use:
    """What a law gives for a term: its name, the new term, the fact that it quotes, and any stretch of a product
    that alone has changed."""

    law: str
    term: Term
    fact: Fact | None = None
    stretch: tuple[Term, Term] | None = None


class Context:
    """An equation replaces its heaviest word. ``backwards`` breaks ties the other way."""

    def __init__(self, premises: Premises, backwards: bool = False) -> None:
        self.premises, self.backwards, self.values = premises, backwards, Values(premises)
        self.shape, self.split, self.order = premises.shape, premises.split, premises.order
        self.word_rules: dict[Word, tuple[Term, Fact]] = {}
        self.number_rules: dict[Term, tuple[Term, Fact]] = {}
        self.invertible: list[Term] = premises.invertible
        self.bounds = list(premises.bounds)
        self.simplest: Callable[[Term], Term] = premises.tidy

    def product(self, numbers: Sequence[Term], arrays: Sequence[Term]) -> Term:
        return t.Mul((b.ONE, *numbers, word(arrays)))

    def spliced(self, law: str, term: Term, start: int, end: int, middle: Term, fact: Fact | None = None) -> Use:
        """The product with a stretch of its arrays replaced."""
        numbers, arrays = self.split(term)
        ends = [[word(side)] if side else [] for side in (arrays[:start], arrays[end:])]
        is_idle = middle == b.IDENTITY and any(ends)
        new = t.Mul((b.ONE, *numbers, *ends[0], *([] if is_idle else [middle]), *ends[1]))
        return Use(law, new, fact, (word(arrays[start:end]), self.premises.tidy(middle)))

    def weight(self, own: Sequence[Term]) -> tuple[int, int, list[int]]:
        spelled = [ord(character) for letter in own for character in latex(letter) + " "]
        sizes = sum(
            1 + 3 * isinstance(part, t.Pow) for letter in own for part in t.walk(letter) if not isinstance(part, t.Call)
        )
        turned = sum(isinstance(letter, t.Call) for letter in own)
        return sizes, turned, [-code for code in spelled] if self.backwards else spelled

    def is_invertible(self, term: Term) -> bool:
        if not self.shape(term):
            return self.is_nonzero(term)
        if any(self.values.are_equal(term, known) for known in self.invertible):
            return True
        parts = inverse_rests_on(term, self.premises)
        return parts is not None and all(map(self.is_invertible, parts))

    def is_nonzero(self, term: Term) -> bool:
        match term:
            case t.Num(value):
                return value != 0
            case t.Call("det", (matrix,)) if self.is_invertible(matrix):
                return True
            case t.Pow(body) | t.Neg(body) | t.Frac(body) if self.is_nonzero(body):
                return True
            case t.Mul(factors) if not any(map(self.shape, factors)) and all(map(self.is_nonzero, factors)):
                return True
        return self.is_positive(term) or any(
            sign in ("!=", "<") and (left, right) == (term, b.ZERO) for left, sign, right in self.bounds
        )

    def is_positive(self, term: Term) -> bool:
        match term:
            case t.Num(value):
                return value > 0
            case t.Const("e" | "pi") | t.Call("sigmoid" | "cosh" | "factorial"):
                return True
            case t.Pow(body) | t.Call("sqrt", (body,)) | t.Big(body=body) | t.Group(body) if self.is_positive(body):
                return True
            case t.Add() | t.Mul() | t.Frac() if all(map(self.is_positive, t.children(term))):
                return True
        if self.shape(term):
            return False
        gaps = [
            b.sub(*((left, right) if sign == ">" else (right, left)))
            for left, sign, right in self.bounds
            if sign in "<>"
        ]
        margins = (self.values.scalar(b.sub(term, gap)) for gap in gaps)
        return any(isinstance(margin, Fraction) and margin >= 0 for margin in margins)


Law = Callable[[Term, Context], Use | None]
