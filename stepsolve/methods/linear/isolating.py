"""A matrix equation is simplified in letters before any number goes in: to LXR = C, with what cancels cancelled."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import reduce
from itertools import groupby

from stepsolve.exact.core.field import Scalar, divide
from stepsolve.exact.numbers import ONE, ZERO
from stepsolve.meaning import words as w
from stepsolve.meaning.words import Letter, Rules, Sum, Word
from stepsolve.methods.arithmetic import Rows, common_content
from stepsolve.methods.linear.calculator import Calculator
from stepsolve.methods.linear.cofactors import value_of
from stepsolve.methods.worksheet import Worksheet
from stepsolve.model import build as b
from stepsolve.model.claims import Chain, relation
from stepsolve.model.terms import Add, Call, Group, Mul, Neg, Num, Pow, Sym, Term, mentions

Values = dict[Sym, Scalar | Rows]
UNIT: Sum = {(): ONE}
_ANY_SHAPE = (Sym("m"), Sym("n"))
_HIGHEST_POWER = 6  # a higher one is left whole


@dataclass(frozen=True)
class Isolated:
    """left · X · right = constant. It came from the form before by multiplying by the letter ``by``."""

    left: Sum
    right: Sum
    constant: Sum
    by: Letter | None = None
    on_left: bool = False

    @property
    def weight(self) -> tuple[int, int]:
        """How many letters stand beside X, and how heavy the whole is."""
        beside = [word for words in (self.left, self.right) for word in words]
        return sum(map(len, beside)), sum(
            w.heaviness(word)[0] + len(word) for word in (*beside, *beside, *self.constant)
        )


class Simplifier:
    def __init__(self, sheet: Worksheet, unknown: Sym, values: Values) -> None:
        self.sheet, self.unknown = sheet, unknown
        self.value = Calculator(sheet.scratch(), values)
        self._rules = Rules(lambda base: value_of(self.value(base).rows), lambda _: ZERO)

    def forms(self, sides: list[Term]) -> list[Isolated]:
        """The equation collected, if it can be, and then each form that is simpler than the last."""
        found = self._collected(w.less(*map(self._words, sides)))
        forms = [self._tidied(found)] if found else []
        while forms and (simpler := min(self._multiples(forms[-1]), key=lambda own: own.weight, default=None)):
            if simpler.weight >= forms[-1].weight:
                break
            forms.append(self._tidied(simpler))
        return forms

    def equation(self, form: Isolated) -> Chain:
        return relation(self.around(form, self.unknown), "=", self.term(form.constant))

    def around(self, form: Isolated, middle: Term) -> Term:
        left, right = (b.ONE if words == UNIT else self.term(words) for words in (form.left, form.right))
        return b.mul(left, middle, right)

    def term(self, words: Sum) -> Term:
        """The longest words come first, but not a negative one before a positive."""
        order = sorted(words, key=lambda word: (b.is_negative(self.sheet.term(words[word])), -len(word), word))
        order = order if len(order) == 2 else sorted(words, key=lambda word: (-len(word), word))
        terms = [b.mul(self.sheet.term(words[word]), *(_powers(word) or [b.IDENTITY])) for word in order]
        return b.add(*terms) if terms else b.ZERO_MATRIX

    def quotient(self, form: Isolated) -> Sum | None:
        """The polynomial that X is, if all is in one matrix and the factors beside X divide the other side."""
        beside = self._rules.times(form.left, form.right)
        letters = {letter for word in (*beside, *form.constant) for letter in word}
        if len(letters) != 1 or len(beside) < 2 or not form.constant:
            return None
        (letter,) = letters
        top, bottom = (
            [words.get((letter,) * k, ZERO) for k in range(max(map(len, words)) + 1)]
            for words in (form.constant, beside)
        )
        quotient, remainder = divide(top, bottom)
        return None if any(remainder) else {(letter,) * k: own for k, own in enumerate(quotient) if own}

    def _words(self, term: Term) -> Sum:
        match term:
            case Add(terms):
                return w.added(map(self._words, terms))
            case Group(body):
                return self._words(body)
            case Neg(body):
                return w.scaled(-ONE, self._words(body))
            case Mul(factors):
                return reduce(self._rules.times, map(self._words, factors))
            case Pow(base, Num(count)) if count in range(2, _HIGHEST_POWER + 1):
                return reduce(self._rules.times, [self._words(base)] * int(count))
        if not mentions(term, self.unknown) and not (item := self.value(term)).shape:
            return w.scaled(item.rows[0][0], UNIT)
        return {(_letter(term),): ONE}

    def _collected(self, zero: Sum) -> Isolated | None:
        """The terms in X are one product if their table, by what stands left and right of X, has rank one."""
        x, table, constant = _letter(self.unknown), dict[Word, dict[Word, Scalar]](), {}
        for word, factor in zero.items():
            if x in word:
                table.setdefault(word[: word.index(x)], {})[word[word.index(x) + 1 :]] = factor
            elif any(mentions(letter.base, self.unknown) for letter in word):
                return None
            else:
                constant[word] = -factor
        first = next(iter(table.values()), {})
        right = w.scaled(1 / next(iter(first.values()), ONE), first)
        left = {word: ratio for word, own in table.items() if (ratio := w.ratio(own, right))}
        return Isolated(left, right, constant) if table and len(left) == len(table) else None

    def _multiples(self, form: Isolated) -> Iterator[Isolated]:
        """The form times a matrix that stands in it, or times its inverse, on either side."""
        times = self._rules.times
        for base in dict.fromkeys(letter.base for word in (*form.left, *form.right) for letter in word):
            rows = self.value(base).rows
            if len(rows) != len(rows[0]) or not value_of(rows):
                continue
            for letter in map(_letter, (base, b.inverse(base))):
                by: Sum = {(letter,): ONE}
                if any(own.base == base for word in form.left for own in word[:1]):
                    yield Isolated(times(by, form.left), form.right, times(by, form.constant), letter, True)
                if any(own.base == base for word in form.right for own in word[-1:]):
                    yield Isolated(form.left, times(form.right, by), times(form.constant, by), letter, False)

    def _tidied(self, form: Isolated) -> Isolated:
        """With no number that could be divided out, and as few minus signs as may be."""
        if len(form.left) == 1 < len(form.right):
            (size,) = form.left.values()
            form = replace(form, left=w.scaled(1 / size, form.left), right=w.scaled(size, form.right))
        side = "right" if len(form.left) == 1 < len(form.right) else "left"
        beside: Sum = getattr(form, side)
        numbers = [own for own in (*beside.values(), *form.constant.values()) if isinstance(own, Fraction)]
        size = common_content(beside.values()) * (-1 if 2 * sum(own < 0 for own in numbers) > len(numbers) else 1)
        beside, constant = w.scaled(1 / size, beside), w.scaled(1 / size, form.constant)
        return (
            replace(form, left=beside, constant=constant)
            if side == "left"
            else replace(form, right=beside, constant=constant)
        )


def _letter(term: Term) -> Letter:
    match term:
        case Pow(base, b.MINUS_ONE):
            return replace(_letter(base), form="inverse") if not _letter(base).form else _whole(term)
        case Call("adj", (base,)) if not _letter(base).form:
            return replace(_letter(base), form="adj")
    return _whole(term)


def _whole(term: Term) -> Letter:
    return Letter("", False, repr(term), _ANY_SHAPE, term)


def _powers(word: Word) -> list[Term]:
    return [b.power(letter.term, len(list(run))) for letter, run in groupby(word)]
