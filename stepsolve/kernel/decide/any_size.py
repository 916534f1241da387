"""Relations between matrices whose sizes are letters, as relations between scalars: see ``words``."""

from fractions import Fraction

from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import ONE, ZERO, Generator, Scalar, reciprocal
from stepsolve.exact.radicals import sqrt
from stepsolve.exact.scalars import function, power
from stepsolve.kernel.algebra.signs import ALLOWED, Fact
from stepsolve.kernel.algebra.values import Value
from stepsolve.kernel.algebra.words import SCALAR, UNIT, Algebra, Letter, Word, Words, added, number
from stepsolve.kernel.evaluation.evaluator import Evaluator
from stepsolve.kernel.evaluation.names import Names
from stepsolve.kernel.evaluation.scope import Relation, Scope
from stepsolve.messages.errors import Undecided
from stepsolve.model import build as b
from stepsolve.model import terms as t
from stepsolve.model.terms import Sym, Term, names_in

_HIGHEST_POWER = 6


class AnySize:
    """``varying`` are the names that a differential moves."""

    def __init__(self, scope: Scope, varying: frozenset[Sym] = frozenset()) -> None:
        self.scope, self.varying, self.algebra = scope, varying, Algebra()
        self._opening: set[str] = set()
        self._entries: dict[Word, Scalar] = {}
        self._vectors: set[Letter] = set()

    def facts(self, relation: Relation, consequences: bool = False) -> list[Fact]:
        """A matrix equation is read at one entry, the same for all of a shape: each word there is one unknown.

        Among the ``consequences`` of r = 0 for a column r is vᵀr = 0, for each vector v in sight.
        """
        gap, sign = self(relation[0]) + self(relation[2]).scaled(-ONE), relation[1]
        if sign not in ALLOWED or sign != "=" and gap.shape != SCALAR:
            raise Undecided("kernel.sign")
        if gap.shape == SCALAR:
            return [(gap.scalar, ALLOWED[sign])]
        gaps = [gap]
        if consequences:
            rows = (Words.of((each.T,)) for each in sorted(self._vectors) if each.shape == gap.shape)
            gaps += [self.algebra.times(row, gap) for row in rows]
        return [(self._entry(each), ALLOWED["="]) for each in gaps]

    def _entry(self, value: Words) -> Scalar:
        if value.shape == SCALAR:
            return value.scalar
        for word in value.terms:
            self._entries.setdefault(word, symbol(Sym(f"entry{len(self._entries)}")).value())
        return sum((c * self._entries[word] for word, c in value.terms.items()), ZERO)

    def are_one_system(self, first: Relation, second: Relation) -> bool:
        """Whether the equations are Mx = c and x = M⁻¹c. M is invertible, since its inverse was written."""
        match second:
            case x, "=", t.Mul((t.Pow(matrix, b.MINUS_ONE), *rest)) if first[1] == "=":
                gap = self(first[0]) + self(first[2]).scaled(-ONE)
                solved = self(t.Mul((matrix, x))) + self(t.Mul(tuple(rest))).scaled(-ONE)
                return gap == solved and self(second[2]).shape == self(x).shape
        return False

    def __call__(self, term: Term) -> Words:
        match term:
            case t.Sym() if term.key in self.scope.names and self.scope.names[term.key].value is None:
                return self._opened(term.key, self.scope.names[term.key].term)
            case t.Sym() if letter := self._letter(term):
                self._vectors |= {letter} if letter.shape[1] == UNIT else set()
                return Words.of((letter,))
            case t.Apply(head, args) if (known := self.scope.functions.get(head.key)) and known.parameters == args:
                return self._opened(f"{head.key}()", known.term)
            case t.Const("identity"):
                return Words.of(())
            case t.Const("zero"):
                return number(ZERO)
            case t.Add(terms):
                return added(map(self, terms))
            case t.Neg(body):
                return self(body).scaled(-ONE)
            case t.Group(body):
                return self(body)
            case t.Mul(factors):
                return self.algebra.product(list(map(self, factors)))
            case t.Frac(top, bottom):
                return self(top).scaled(reciprocal(self(bottom).scalar))
            case t.Pow(base, exponent):
                return self._power(self(base), self(exponent).scalar)
            case t.Call():
                return self._call(term)
            case t.Deriv(body, wrt, style) if len(wrt) == 1 or wrt and style in ("partial", "d"):
                found = self(body)
                for each in wrt * (2 if style == "hessian" else 1):
                    found = self._by(found, each)
                return found
        if not isinstance(value := Evaluator(self.scope, _only_scalars)(term), Scalar):
            raise Undecided("kernel.needs-trials")
        return number(value)

    def _opened(self, key: str, body: Term) -> Words:
        if key in self._opening:
            raise Undecided("kernel.needs-trials")
        self._opening.add(key)
        try:
            return self(body)
        finally:
            self._opening.remove(key)

    def _letter(self, name: Sym, prefix: str = "") -> Letter | None:
        sizes = None if name.key in self.scope.names else self.scope.shapes.get(name.key)
        if sizes is None or sizes == (b.ONE, b.ONE):
            return None
        rows, columns = (UNIT if each == b.ONE else repr(each) for each in sizes)
        return Letter(prefix + name.key, (rows, columns))

    def _power(self, base: Words, exponent: Scalar) -> Words:
        if base.shape == SCALAR:
            return number(power(base.scalar, exponent))
        if exponent == -1:
            return self.algebra.inverse(base)
        if isinstance(exponent, Fraction) and exponent in range(2, _HIGHEST_POWER + 1):
            return self.algebra.product([base] * int(exponent))
        raise Undecided("kernel.needs-trials")

    def _call(self, term: t.Call) -> Words:
        algebra, first = self.algebra, self(term.args[0]) if term.args else number(ZERO)
        is_vector = UNIT in first.shape and first.shape != SCALAR
        match term.name, term.args[1:]:
            case "transpose", ():
                return first.T
            case "tr", ():
                return number(algebra.trace(first))
            case "det" | "abs", () if UNIT not in first.shape and first.shape[0] == first.shape[1]:
                return number(algebra.determinant(first))
            case "norm", order if order in ((), (Sym("F"),)) or order == (b.term(2),) and is_vector:
                return number(sqrt(algebra.trace(algebra.times(first.T, first))))
            case "sign", () if is_vector:  # constant between its jumps
                return Words.of((Letter(f"sign {first.text}", first.shape),))
            case "norm", (b.ONE,) if is_vector:
                return number(algebra.trace(algebra.times(self(b.call("sign", term.args[0])).T, first)))
            case "differential", () if self.varying:
                return self._moved(first, self.varying, "d ")
        return number(function(term.name, [self(each).scalar for each in term.args]))

    def _moved(self, value: Words, names: frozenset[Sym], prefix: str) -> Words:
        moves: dict[str, Words] = {}
        scalars: dict[Generator, Scalar] = {}
        for name in names:
            if name.key in self.scope.names or names_in(*name.sub) and not self._letter(name):
                raise Undecided("kernel.no-variable")
            if step := self._letter(name, prefix):
                moves[name.key] = Words.of((step,))
            else:
                amount = symbol(Sym(prefix + name.name, name.sub, name.accent)).value() if prefix == "d " else ONE
                scalars[symbol(name, name.key in self.scope.positive)] = amount
        return self.algebra.differential(value, moves, scalars)

    def _by(self, value: Words, name: Term) -> Words:
        if not isinstance(name, Sym):
            raise Undecided("kernel.no-variable")
        change, step = self._moved(value, frozenset([name]), "step "), self._letter(name, "step ")
        return self.algebra.gradient(change, step) if step else change


def _only_scalars(evaluator: Names, name: Sym) -> Value:
    if evaluator.shape_of(name) is not None:
        raise Undecided("kernel.needs-trials")
    return symbol(name, name.key in evaluator.scope.positive).value()
