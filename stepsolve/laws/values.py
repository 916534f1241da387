"""What a term comes to by multiplying out and collecting alone. Any other part is an atom, taken as it stands."""

from contextlib import suppress
from fractions import Fraction
from functools import reduce
from hashlib import sha256

from stepsolve.exact.numbers import ONE, ZERO, Scalar
from stepsolve.exact.scalars import scalar_of
from stepsolve.exact.written import factored, written
from stepsolve.limits import spend
from stepsolve.meaning.letters import put
from stepsolve.meaning.products import Products, word
from stepsolve.messages.errors import Undecided, Undefined
from stepsolve.model import build as b
from stepsolve.model import terms as t
from stepsolve.model.terms import Sym, Term
from stepsolve.syntax.latex import latex

Word = tuple[Term, ...]
Sum = dict[Word, Scalar]  # the empty word is 1, or the identity
_MOST_WORDS = 400


class Values:
    """Parts that differ only in the order of their summands are one atom."""

    def __init__(self, setting: Products) -> None:
        self.setting = setting
        self.atoms: dict[Sym, Term] = {}
        self._first: dict[str, Term] = {}
        self._sums: dict[Term, Sum] = {}

    def __call__(self, term: Term) -> Sum:
        if term not in self._sums:
            self._sums[term] = {own: factor for own, factor in self._sum(term).items() if factor != 0}
        return self._sums[term]

    def scalar(self, term: Term) -> Scalar:
        return scalar_of(self._in_atoms(term))

    def are_equal(self, left: Term, right: Term) -> bool:
        with suppress(Undecided, Undefined):
            return not any(added(self(left), scaled(-ONE, self(right))).values())
        return False

    def written(self, value: Scalar, as_product: bool = False) -> Term:
        return self.setting.tidy(put(factored(value) if as_product else written(value), self.atoms))

    def term_of(self, words: Sum, is_array: bool) -> Term:
        if not is_array:
            return self.written(words.get((), ZERO))
        parts = [t.Mul((self.written(factor), word(own))) for own, factor in words.items()]
        return self.setting.tidy(b.add(*parts)) if parts else b.ZERO_MATRIX

    def key(self, term: Term) -> str:
        """The same for terms with one value."""
        if isinstance(term, Sym | t.Num | t.Const):
            return latex(term)
        pairs = (([self._name(letter) for letter in own], latex(written(factor))) for own, factor in self(term).items())
        return repr(sorted(pairs))

    def _name(self, atom: Term) -> str:
        match atom:
            case Sym():
                return atom.key
            case t.Big(op, index, _, upper, body):
                depth = sum(isinstance(part, t.Big) for part in t.walk(body))
                return f"{op} {upper} {self.key(self._reindexed(body, index, b.sym('index', depth)))}"
            case t.Mul(factors):
                return " ".join(map(self._name, factors))
        label = atom.name if isinstance(atom, t.Call | t.Const) else type(atom).__name__
        return f"{label}({[self.key(part) for part in t.children(atom)]})"

    def _reindexed(self, body: Term, index: Sym, other: Sym) -> Term:
        """Members that are arrays keep their index, since their shapes are known by name."""
        return body if self.setting.arrays_in(body) else t.substitute(body, {index: other})

    def _sum(self, term: Term) -> Sum:
        spend(3)
        setting = self.setting
        if not setting.shape(term):
            return {(): self.scalar(term)}
        if term in (b.IDENTITY, b.ZERO_MATRIX) or term in setting.units:
            return {} if term == b.ZERO_MATRIX else {(): ONE}
        if isinstance(term, t.Add):
            return added(*map(self, term.terms))
        numbers, arrays = setting.split(term)
        if arrays == [term]:
            return {(self._first.setdefault(self._name(term), term),): ONE}
        return reduce(_times, map(self, (*numbers, *arrays)))

    def _in_atoms(self, term: Term) -> Term:
        match term:
            case Sym(sub=()) | t.Num() | t.Const():
                return term
            case t.Mul(factors) if any(map(self.setting.shape, factors)):
                numbers, arrays = self.setting.split(term)
                return b.mul(*map(self._in_atoms, numbers), self._atom(t.Mul(tuple(arrays))))
            case t.Call(_, args) if any(map(self.setting.shape, args)):
                return self._atom(term)
            case Sym() | t.Big() | t.Deriv() | t.Call("sigmoid" | "log" | "lg"):
                return self._atom(term)
        return t.rebuild(term, self._in_atoms)

    def _atom(self, term: Term) -> Sym:
        """Its name sorts after the letters, so that it is written after them."""
        key = self._name(term)
        rank = f"{ord(term.name[0]):06}" if isinstance(term, Sym) else "999999"
        name = Sym(f"ω{rank}h{sha256(key.encode()).hexdigest()[:12]}")
        self.atoms.setdefault(name, word(term.factors) if isinstance(term, t.Mul) else term)
        return name


def added(*parts: Sum) -> Sum:
    total: Sum = {}
    for part in parts:
        for own, factor in part.items():
            total[own] = total.get(own, ZERO) + factor
    if len(total) > _MOST_WORDS:
        raise Undecided("find.too-long")
    return {own: factor for own, factor in total.items() if factor != 0}


def scaled(factor: Scalar, words: Sum) -> Sum:
    return {own: factor * other for own, other in words.items()}


def _times(left: Sum, right: Sum) -> Sum:
    return added(*({first + second: x * y for second, y in right.items()} for first, x in left.items()))


def is_number(value: Scalar) -> bool:
    return isinstance(value, Fraction)
