"""What the facts of a proof say by the meanings of their words, with every defined name written out."""

from collections.abc import Iterable, Mapping

from stepsolve.meaning.facts import values_of
from stepsolve.meaning.letters import put
from stepsolve.meaning.products import Products, whole_number
from stepsolve.meaning.setting import Shape
from stepsolve.model import build as b
from stepsolve.model import facts as f
from stepsolve.model.claims import Sign
from stepsolve.model.terms import Add, Call, Frac, Group, Mul, Neg, Num, Pow, Sym, Term, children, names_in
from stepsolve.questions.proofs import Assertion

QUALITIES = ("symmetric", "invertible", "orthogonal", "positive-definite", "full-row-rank", "full-column-rank")


class Premises(Products):
    """``equations`` has the fact that each comes from, and ``bounds`` are the other relations between numbers."""

    def __init__(
        self,
        sizes: Mapping[Sym, Shape],
        facts: Iterable[f.Fact] = (),
        means: Mapping[Sym, Term] | None = None,
        counts: Iterable[Sym] = (),
    ) -> None:
        super().__init__(sizes)
        self.facts, self.means, self.wholes = tuple(facts), means or {}, tuple(counts)
        self.values = values_of(self.facts)
        self.equations: dict[tuple[Term, Term], f.Fact] = {}
        self.bounds: list[tuple[Term, Sign, Term]] = [(count, ">", b.ZERO) for count in self.wholes]
        self._invertible: set[Term] = set()
        for fact in self.facts:
            if isinstance(fact, f.Relation):
                left, right = map(self.opened, fact.chain.terms)
                self._relate(left, fact.chain.links[0].sign, right, fact)
            elif isinstance(fact, f.Property):
                self._qualify(self.opened(fact.subject), fact)

    def opened(self, term: Term) -> Term:
        return self.tidy(put(term, self.values))

    def _relate(self, left: Term, sign: Sign, right: Term, fact: f.Fact) -> None:
        if sign == "=":
            self.equations[left, right] = fact
        elif not self.shape(left):
            self.bounds.append((left, sign, right))
        if isinstance(left, Call) and left.name == "det" and isinstance(right, Num):
            at_zero = {"=": right.value == 0, "!=": right.value != 0, ">": right.value < 0, "<": right.value > 0}
            if not at_zero.get(sign, True):
                self._invert(left.args[0])
        is_length = isinstance(left, Call) and left.name == "norm" and not left.args[1:]
        if sign == "=" and is_length and isinstance(right, Num) and self.is_column(vector := children(left)[0]):
            self.equations[Mul((b.transpose(vector), vector)), Num(right.value**2)] = fact
        if sign == "=" and right == b.IDENTITY and self.order(left):
            self._invert(left)
            numbers, arrays = self.split(left)
            if arrays[1:] and all(map(self.order, arrays)):  # of square matrices, AB = I gives BA = I
                self.equations.setdefault((self.tidy(Mul((*numbers, *arrays[1:], arrays[0]))), right), fact)

    def _qualify(self, subject: Term, fact: f.Property) -> None:
        turned = b.transpose(subject)
        if not fact.holds:
            self.equations |= {(b.det(subject), b.ZERO): fact} if fact.quality == "invertible" else {}
            return
        if fact.quality in ("symmetric", "positive-definite"):
            self.equations[turned, subject] = fact
        if fact.quality in ("invertible", "orthogonal", "positive-definite"):
            self._invert(subject)
        if fact.quality == "positive-definite":
            self.bounds.append((b.det(subject), ">", b.ZERO))
        if fact.quality == "orthogonal":
            self.equations[b.inverse(subject), turned] = fact
            self.equations[b.power(b.det(subject), 2), b.ONE] = fact
            self.equations[Mul((turned, subject)), b.IDENTITY] = fact
            self.equations[Mul((subject, turned)), b.IDENTITY] = fact
        if fact.quality in ("full-column-rank", "full-row-rank"):
            self._invert(Mul((turned, subject) if fact.quality == "full-column-rank" else (subject, turned)))

    def _invert(self, matrix: Term) -> None:
        """The square factors of an invertible matrix are invertible, and its numerical factors are not zero."""
        self._invertible.add(matrix)
        numbers, arrays = self.split(matrix)
        self.bounds += [(number, "!=", b.ZERO) for number in numbers if names_in(number)]
        if arrays != [matrix] and all(map(self.order, arrays)):
            for array in arrays:
                self._invert(array)
        elif isinstance(matrix, Call) and matrix.name in ("transpose", "adj") and self.order(matrix):
            self._invert(matrix.args[0])

    def is_whole(self, term: Term) -> bool:
        """Whether the term is made of whole numbers and counts by sums and products."""
        if isinstance(term, Add | Neg | Mul):
            return all(map(self.is_whole, children(term)))
        return term in self.wholes or whole_number(term) is not None

    @property
    def invertible(self) -> list[Term]:
        return sorted(self._invertible, key=repr)


def inverse_rests_on(matrix: Term, premises: Products) -> list[Term] | None:
    """The matrices and numbers whose being invertible makes this one so, by the way that it is written."""
    match matrix:
        case b.IDENTITY:
            return []
        case Sym() if matrix in premises.units:
            return []
        case Pow(_, exponent) if b.is_negative(exponent):
            return []
        case Pow(body) | Neg(body) | Group(body) | Frac(body) | Call("transpose" | "adj", (body,)):
            return [body]
        case Mul(factors) if all(premises.order(factor) or not premises.shape(factor) for factor in factors):
            return list(factors)
    return None


def premises_of(goal: Assertion, *more: f.Fact) -> Premises:
    return Premises(goal.sizes, (*goal.facts, *goal.implied, *more), goal.means, goal.counts)
