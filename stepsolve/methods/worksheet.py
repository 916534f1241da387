"""The sheet that a method writes its steps on."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from fractions import Fraction

from stepsolve.exact.generators import IMAGINARY
from stepsolve.exact.numbers import Exact, Generator, Scalar, denominator, generators, symbols
from stepsolve.exact.written import factored, figures, places_to_write, written
from stepsolve.inputs.entries import require_one_meaning
from stepsolve.inputs.matrices import Given
from stepsolve.model.build import first_free, sym
from stepsolve.model.claims import Chain, Claim, Theorem, chain
from stepsolve.model.figures import Figure
from stepsolve.model.steps import Answered, Detail, Lang, Message, Role, Step, Work, say
from stepsolve.model.terms import Matrix, Num, Sym, Term, names_in
from stepsolve.questions.goal import Input
from stepsolve.syntax.latex import latex

_MOST_PLACES, _SPARE_PLACES = 8, 2
_CONVENTIONAL = "EIOeiπλ"
Text = Message | Theorem | str | None


class Worksheet:
    """Where words are asked for, a bare key stands for a message with no arguments."""

    def __init__(self, lang: Lang = "en", digits: int = 4) -> None:
        self.lang, self.digits = lang, digits
        self.names: dict[Generator, Term] = {}  # what the named roots are called
        self.figures: list[Figure] = []
        self.inputs: list[Term] = []  # as the user wrote them
        self.in_decimals = False  # whether the input has decimals, so that 5/2 is written 2.5
        self._open: list[list[Step]] = [[]]
        self._taken: set[str] = set()
        self._introduced: set[Sym] = set()
        self._continuing = False

    # Values as terms

    def term(self, value: Scalar) -> Term:
        if self.in_decimals and isinstance(value, Fraction) and (places := places_to_write(value, _MOST_PLACES)):
            return Num(value, places)
        return written(value, self.names)

    def factored(self, value: Scalar) -> Term:
        return factored(value, self.names)

    def entry(self, value: Scalar) -> Term:
        """As an entry of a matrix: expanded, unless it is a quotient with symbols."""
        return self.factored(value) if isinstance(value, Exact) and list(value.bottom) != [()] else self.term(value)

    def matrix(self, rows: Iterable[Iterable[Scalar]], bar: int | None = None) -> Matrix:
        return Matrix(tuple(tuple(map(self.entry, row)) for row in rows), bar)

    def column(self, entries: Iterable[Scalar]) -> Matrix:
        return self.matrix([each] for each in entries)

    def decimal(self, value: Scalar) -> Term:
        """Correctly rounded; a whole number stays as it is."""
        whole = is_plain(value) and denominator(value) == 1
        return self.term(value) if whole else figures(value, self.digits)

    def decimals(self, rows: Iterable[Iterable[Scalar]]) -> Matrix:
        return Matrix(tuple(tuple(map(self.decimal, row)) for row in rows))

    def is_short(self, value: Scalar) -> bool:
        """Whether its decimal ends soon enough to be written in full."""
        return isinstance(value, Fraction) and places_to_write(value, self.digits + _SPARE_PLACES) is not None

    def near(self, line: Chain, value: Scalar | Sequence[Sequence[Scalar]]) -> Chain:
        """The line, going on to the value in decimals: exactly if they are short, and otherwise rounded."""
        rows = value if isinstance(value, Sequence) else [[value]]
        are_exact = all(self.is_short(entry) for row in rows for entry in row)
        shown = Matrix(tuple(tuple(map(_in_full, row)) for row in rows)) if are_exact else self.decimals(rows)
        return line.then("=" if are_exact else "approx", shown if isinstance(value, Sequence) else shown.rows[0][0])

    def with_decimal(self, chain: Chain, value: Scalar) -> Chain:
        """The chain, ending in a decimal if the value is an irrational number."""
        return chain if is_plain(value) or symbols(value) else chain.then("approx", self.decimal(value))

    # Names

    def reserve(self, *terms: Term) -> None:
        """Keep the user's letters from being used for anything else."""
        self._taken |= {name.name for name in names_in(*terms)}

    def fresh(self, *letters: str) -> Sym:
        """The first of these letters that the user has not used."""
        return first_free(letters, self._taken)

    def claim(self, *letters: str) -> Sym:
        """A fresh letter, which is then kept for this use."""
        self.reserve(name := self.fresh(*letters))
        return name

    def introduce(self, given: Given, *letters: str, index: int | None = None, unless: str = "") -> Input:
        """An input as typed, and simplified if that differs, under its own name or else the first fresh letter.

        ``unless`` lists the letters that the solution has another use for.
        """
        self.reserve(given.term)
        self.in_decimals |= any(isinstance(entry, Num) and entry.places for row in given.term.rows for entry in row)
        self.inputs.append(given.term)
        require_one_meaning(self.inputs)
        name, tidy, notes = self.fresh(*letters), self.matrix(given.rows), given.notes
        same = all(isinstance(entry, Num) for row in given.term.rows for entry in row) or alike(given.term, tidy)
        name = name if index is None else sym(name.name, index)
        if given.name and self._may_keep(given.name, name, unless):
            self.reserve(name := given.name)
        elif given.name and given.name != name:
            notes = (*notes, say("input.renamed", typed=given.name, name=name))
        self._introduced.add(name)
        return Input(name, given.term, given.rows, None if same else tidy, notes)

    def _may_keep(self, typed: Sym, usual: Sym, unless: str) -> bool:
        """A matrix takes a capital, and a vector a small letter. α₂ may follow α₁."""
        is_free = typed.name not in self._taken or any(
            own.name == typed.name and own.sub and typed.sub for own in self._introduced
        )
        is_spoken_for = typed.name in _CONVENTIONAL + unless or typed in self._introduced
        return is_free and not is_spoken_for and typed.name.isupper() == usual.name.isupper()

    # Steps

    def write(self, role: Role, text: Text | Answered, claims: Sequence[Claim], detail: Detail = "brief") -> None:
        role = "note" if self._continuing and role != "case" else role
        self._open[-1].append(Step(say(text) if isinstance(text, str) else text, tuple(claims), (), role, detail))

    def step(self, text: Text, *claims: Claim, detail: Detail = "brief") -> None:
        self.write("step", text, claims, detail)

    def note(self, text: Text, *claims: Claim, detail: Detail = "brief") -> None:
        self.write("note", text, claims, detail)

    def answer(self, value: object) -> None:
        """The goal's Answer is printed here, from this value."""
        self.write("answer", Answered(value), ())

    def check(self, text: Text, *claims: Claim) -> None:
        self.write("check", text or ("step.checking" if self._continuing else None), claims, "normal")

    @contextmanager
    def inside(self, text: Text, *claims: Claim, role: Role = "step", detail: Detail = "brief") -> Iterator[None]:
        """A step whose sub-steps are those written in the block."""
        self.write(role, text, claims, detail)
        self._open.append([])
        try:
            yield
        finally:
            inner = self._open.pop()
            self._open[-1][-1] = replace(self._open[-1][-1], steps=tuple(inner))

    def supposing(self) -> AbstractContextManager[None]:
        """A case with no heading: what is assumed in the block ends with it."""
        return self.inside(None, role="case")

    @contextmanager
    def continuing(self) -> Iterator[None]:
        """Steps, answers and checks written in the block run on as notes, with no number or heading."""
        before, self._continuing = self._continuing, True
        try:
            yield
        finally:
            self._continuing = before

    @contextmanager
    def as_one_step(self) -> Iterator[None]:
        """What is written in the block has one number, and runs on from its first line."""
        start = len(self._open[-1])
        with self.continuing():
            yield
        written = self._open[-1]
        first = next((k for k in range(start, len(written)) if written[k].text), None)
        if first is not None and not self._continuing:
            written[first] = replace(written[first], role="step", detail="brief")

    def scratch(self) -> "Worksheet":
        """A sheet for work that will not be shown."""
        other = Worksheet(self.lang, self.digits)
        other.names, other._taken, other.in_decimals = dict(self.names), set(self._taken), self.in_decimals
        return other

    @property
    def steps(self) -> tuple[Step, ...]:
        return tuple(self._open[0])

    def work(self, title: str, method: str | None = None) -> Work:
        return Work(method, say(title), self.steps, tuple(self.figures))


def _in_full(value: Scalar) -> Num:
    assert isinstance(value, Fraction)
    return Num(value, places_to_write(value) or None)


def then(first: Message | Theorem, second: Message | Theorem) -> Message:
    """One sentence after another."""
    return say("step.then", first=first, second=second)


def is_plain(value: Scalar) -> bool:
    """Whether a number needs no decimal beside it: its real and imaginary parts are rational."""
    return generators(value) <= {IMAGINARY}


def alike(left: Term, right: Term) -> bool:
    """Whether two terms differ at most in the order of their parts, so that showing both would be no step."""
    return sorted(latex(left).replace("+", "")) == sorted(latex(right).replace("+", ""))


def worked(first: Term, *rest: Term) -> Chain:
    """first = … = last, without the lines that would only repeat or reorder the one before."""
    kept = [first]
    for each in rest:
        if len(kept) > 1 and alike(kept[-1], each):
            kept.pop()
        if len(kept) > 1 or latex(first) != latex(each):
            kept.append(each)
    return chain(*kept)
