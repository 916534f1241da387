"""Work out an expression in matrices from the inside, one operation to a step."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import Literal

from stepsolve.exact.decide import conjugate
from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import ONE, ZERO, Exact, Scalar, reciprocal, symbols, total
from stepsolve.exact.scalars import function, power, scalar_of
from stepsolve.limits import within
from stepsolve.messages.errors import InputError
from stepsolve.methods import arithmetic
from stepsolve.methods.arithmetic import Rows
from stepsolve.methods.linear.adjugate import inverse_by_adjugate, write_adjugate
from stepsolve.methods.linear.blocks import has_short_inverse, is_diagonal, write_inverse_of_two, write_short_inverse
from stepsolve.methods.linear.cofactors import multiplied, value_of
from stepsolve.methods.linear.determinant import determinant
from stepsolve.methods.linear.echelon import Start
from stepsolve.methods.linear.inverse import write_determinant, write_inverse
from stepsolve.methods.linear.norms import write_norm
from stepsolve.methods.parameters.case import Case, Split
from stepsolve.methods.worksheet import Worksheet, then, worked
from stepsolve.model import build as b
from stepsolve.model import terms as t
from stepsolve.model.claims import Chain, assumed, chain, define, relation
from stepsolve.model.steps import say
from stepsolve.model.terms import Sym, Term, names_in
from stepsolve.model.theorems.linear import InvertibleOnlyIf, Rank, Stretched
from stepsolve.questions.linear import norm_term

_SPARE_NAMES = "BCDFGHKLPQ"
_MOST_SHOWN_PRODUCTS = 36  # past this, a product's entries are not written out one by one


@dataclass(frozen=True, slots=True)
class Item:
    """A part of the expression and its value. With ``identity``, the value is the multiple of the identity."""

    term: Term
    value: Scalar | Rows
    identity: bool = False

    @property
    def shape(self) -> tuple[int, int] | None:
        return (len(self.value), len(self.value[0])) if isinstance(self.value, list) else None

    @property
    def size(self) -> str:
        return "{}×{}".format(*self.shape or (1, 1))

    @property
    def rows(self) -> Rows:
        return self.value if isinstance(self.value, list) else [[self.value]]

    @property
    def scalar(self) -> Scalar:
        if self.identity or self.shape not in (None, (1, 1)):
            raise InputError("calc.needs-scalar")
        return self.rows[0][0]


def sum_of(terms: list[Term]) -> Term:
    return b.add(*terms) if names_in(*terms) else b.plus(*terms)


class Calculator:
    """Where the arithmetic is only a means, it is ``brief``: no entry is worked on its own."""

    def __init__(self, sheet: Worksheet, values: dict[Sym, Scalar | Rows], brief: bool = False) -> None:
        self.sheet, self.values, self.brief = sheet, values, brief
        self._done: dict[Term, Item] = {}
        self.stretched = False  # whether a scalar or a vector was added to a matrix
        self.provided: list[Chain] = []  # that the matrices which are inverted have inverses
        self._explained: set[str] = set()
        self._powers: set[Term] = set()
        self._numbers: dict[Term, Term] = {
            name: sheet.entry(x) for name, x in values.items() if not isinstance(x, list)
        }

    def with_values(self, term: Term) -> Term:
        """The term with the scalars that are known by now put in."""
        return t.substitute(term, self._numbers)

    def shown(self, item: Item) -> Term:
        if item.identity:
            return item.term
        return self.sheet.matrix(item.rows) if item.shape else self.sheet.entry(item.scalar)

    def __call__(self, term: Term) -> Item:
        if term not in self._done:
            found = self._done[term] = self._work(term)
            from_matrices = any(each.shape for part in t.children(term) if (each := self._done.get(part)))
            if from_matrices and not found.shape:
                self._numbers[found.term] = self.shown(found)
        return self._done[term]

    def _work(self, term: Term) -> Item:
        match term:
            case t.Sym():
                return Item(term, self.values.get(term, symbol(term).value()))
            case t.Const("identity"):
                return Item(term, ONE, identity=True)
            case t.Num() | t.Const():
                return Item(term, scalar_of(term))
            case t.Group(body):
                return self(body)
            case t.Matrix(rows):
                if len(set(map(len, rows))) > 1:
                    raise InputError("calc.no-value", why=say("read.ragged"))
                return Item(term, [[self(each).scalar for each in row] for row in rows])
            case t.Add(terms):
                return self._sum(terms)
            case t.Neg(body):
                inner = self(body)
                return self._scaled(t.Neg(inner.term), Item(b.MINUS_ONE, -ONE), inner)
            case t.Mul((t.Num() as number, *rest), "") if self.brief and rest[1:]:  # the number goes in last
                return self._scaled(term, self(number), self(t.Mul(tuple(rest))))
            case t.Mul(factors, sign):
                return self._product([self(each) for each in factors], sign == "cdot")
            case t.Frac(top, bottom):
                above, below = self(top), self(bottom)
                factor = Item(t.Frac(b.ONE, below.term), reciprocal(below.scalar))
                if above.shape or above.identity:
                    return self._scaled(t.Frac(above.term, below.term), factor, above)
                return Item(t.Frac(above.term, below.term), above.scalar * factor.scalar)
            case t.Pow(base, exponent):
                return self._power(self(base), self(exponent))
            case t.Call(name, args):
                return self._call(name, args)
        raise InputError("calc.unsupported")

    def _write(self, key: str, term: Term, *lines: Term, value: Scalar | Rows) -> Item:
        single = isinstance(value, list) and len(value) == len(value[0]) == 1 and key == "product"
        result = Item(term, value[0][0] if isinstance(value, list) and single else value)
        words = say("calc.likewise", result=term) if key in self._explained else say(f"calc.{key}")
        words = say("calc.work-out", result=term) if self.brief else words
        self._explained.add(key)
        self.sheet.step(words, worked(term, *lines, self.shown(result)))
        return result

    def _entrywise(self, write: Callable[..., Term], *items: Item) -> Term:
        rows = zip(*(self.sheet.matrix(each.rows).rows for each in items), strict=True)
        return b.matrix([write(*cells) for cells in zip(*row, strict=True)] for row in rows)

    def _sum(self, terms: tuple[Term, ...]) -> Item:
        negative = [isinstance(each, t.Neg) for each in terms]
        items = [self(each.body if isinstance(each, t.Neg) else each) for each in terms]

        def joined(parts: list[Term]) -> Term:
            grouped = [t.Group(x) if k and b.is_negative(x) and not negative[k] else x for k, x in enumerate(parts)]
            return t.Add(tuple(t.Neg(each) if minus else each for each, minus in zip(grouped, negative, strict=True)))

        if not (shapes := [each.shape for each in items if each.shape]):
            if len({each.identity for each in items}) > 1:
                raise InputError("calc.identity-plus-scalar")
            value = total(each.rows[0][0] * (-1) ** minus for each, minus in zip(items, negative, strict=True))
            return Item(joined([each.term for each in items]), value, items[0].identity)
        shape = max(shapes, key=lambda each: each[0] * each[1])
        beside_power = any(each in self._powers for item in items if item.shape for each in t.walk(item.term))
        items = [self._stretched(each, shape, beside_power) for each in items]
        rows = arithmetic.scaled(ZERO, items[0].rows)
        for each, minus in zip(items, negative, strict=True):
            rows = arithmetic.added(rows, each.rows, -ONE if minus else ONE)
        lines = [] if self.brief else [joined(list(map(self.shown, items)))]
        if lines and not negative[0] and not symbols(*(entry for each in items for row in each.rows for entry in row)):
            lines.append(self._entrywise(lambda *cells: joined(list(cells)), *items))
        return self._write("sum", joined([each.term for each in items]), *lines, value=rows)

    def _stretched(self, item: Item, shape: tuple[int, int], beside_power: bool) -> Item:
        """A term of a sum as a matrix of the sum's shape, with a step where that takes a convention."""
        if item.shape == shape:
            return item
        if item.identity and shape[0] == shape[1]:
            return Item(item.term, arithmetic.scaled(item.rows[0][0], arithmetic.identity(shape[0])))
        entries, ones = [each for row in item.rows for each in row], b.matrix([[1] * shape[1]] * shape[0])
        if not item.shape and not item.identity:
            if beside_power:
                raise InputError("calc.scalar-beside-power")
            formula, row = b.mul(item.term, ones), entries * shape[1]
        elif item.shape and min(item.shape) == 1 < min(shape) and len(entries) == shape[1]:
            across = item.term if item.shape[0] == 1 else b.transpose(item.term)
            formula, row = t.Mul((b.column([1] * shape[0]), across)), entries
        else:
            raise InputError("calc.cannot-add", left="{}×{}".format(*shape), right=item.size)
        self.stretched = True
        result = Item(self.sheet.claim(*_SPARE_NAMES), [list(row) for _ in range(shape[0])])
        words = Stretched(item.term, result.term, is_vector=bool(item.shape))
        self.sheet.step(words, define(result.term, formula, self.shown(result)))
        return result

    def _named(self, item: Item) -> Sym:
        if isinstance(item.term, Sym):
            return item.term
        name = self.sheet.claim(*_SPARE_NAMES)
        self.sheet.note(say("calc.name", name=define(name, item.term)))
        return name

    def _scaled(self, term: Term, factor: Item, item: Item) -> Item:
        if not item.shape:
            return Item(term, factor.rows[0][0] * item.rows[0][0], factor.identity or item.identity)
        size = self.sheet.entry(factor.rows[0][0])
        lines = [b.mul(size, self.shown(item))]
        is_plain = not symbols(factor.rows[0][0], *(x for row in item.rows for x in row))
        if size not in (b.ONE, b.MINUS_ONE) and is_plain and not self.brief:
            lines.append(self._entrywise(lambda cell: b.times(size, cell), item))
        lines = [] if size == b.ZERO else lines
        return self._write("scalar-multiple", term, *lines, value=arithmetic.scaled(factor.rows[0][0], item.rows))

    def _product(self, items: list[Item], dotted: bool) -> Item:
        def joined(left: Item, right: Item) -> Term:
            front = left.term.factors if isinstance(left.term, t.Mul) and not left.term.sign else (left.term,)
            return t.Mul((*front, right.term))

        def times(left: Item, right: Item) -> Item:
            if not left.shape or not right.shape:
                factor, other = (right, left) if left.shape else (left, right)
                return self._scaled(joined(left, right), factor, other)
            if dotted and left.shape == right.shape and min(left.shape) == 1:
                return self._inner(t.Mul((left.term, right.term), "cdot"), left, right)
            return self._multiplied(joined(left, right), left, right)

        return reduce(times, items)

    def _inner(self, term: Term, left: Item, right: Item) -> Item:
        a, c = ([entry for row in each.rows for entry in row] for each in (left, right))
        if len(a) != len(c):
            raise InputError("calc.cannot-add", left=left.size, right=right.size)
        a = list(map(conjugate, a))
        return self._write("inner", term, self._row_by_column(a, c), value=arithmetic.dot(a, c))

    def _row_by_column(self, row: list[Scalar], column: list[Scalar]) -> Term:
        pairs = zip(row, column, strict=True)
        sign: Literal["cdot", "times"] = "cdot" if symbols(*row, *column) else "times"
        terms = (b.times(self.sheet.entry(a), self.sheet.entry(c)) for a, c in pairs)
        return b.plus(*(t.Mul(each.factors, sign) for each in terms if isinstance(each, t.Mul)))

    def _multiplied(self, term: Term, left: Item, right: Item) -> Item:
        if len(left.rows[0]) != len(right.rows):
            raise InputError("calc.cannot-multiply", left=left.size, right=right.size)
        lines: list[Term] = [t.Mul((self.shown(left), self.shown(right)))]
        columns = arithmetic.transposed(right.rows)
        are_few = len(left.rows) * len(right.rows) * len(columns) <= _MOST_SHOWN_PRODUCTS
        if are_few and _is_short(left) and _is_short(right) and not self.brief:
            cells = [[self._row_by_column(row, column) for column in columns] for row in left.rows]
            lines.append(cells[0][0] if len(cells) == len(columns) == 1 else b.matrix(cells))
        return self._write("product", term, *lines, value=arithmetic.product(left.rows, right.rows))

    def _square(self, item: Item) -> Rows:
        if item.identity or len(item.rows) != len(item.rows[0]):
            raise InputError("calc.needs-square", shape=item.size) if item.shape else InputError("calc.identity-size")
        return item.rows

    def _power(self, base: Item, exponent: Item) -> Item:
        term = t.Pow(base.term, exponent.term)
        if not base.shape:
            return Item(term, power(base.rows[0][0], exponent.scalar), base.identity)
        self._powers.add(term)
        rows, count = self._square(base), exponent.scalar
        if not isinstance(count, Fraction) or count.denominator > 1:
            raise InputError("calc.exponent")
        within("exponent", abs(int(count)))
        if count in (0, 1):
            return self._write(f"power-{count}", term, value=rows if count else arithmetic.identity(len(rows)))
        if count == -1:
            return Item(term, self._inverse(base))
        step = 1 if count > 0 else -1
        first, second = (count / 2, count / 2) if count % 2 == 0 else (count - step, Fraction(step))
        left, right = (self._raised(base, each) for each in (first, second))
        return self._multiplied(term, left, right)

    def _raised(self, base: Item, count: Fraction) -> Item:
        self._done[base.term] = base
        return self(b.power(base.term, count))

    def _inverse(self, item: Item) -> Rows:
        has_numbers = not symbols(*(entry for row in item.rows for entry in row))
        if has_numbers and has_short_inverse(item.rows) and is_diagonal(item.rows):
            return write_short_inverse(self.sheet, item.term, item.rows)
        if has_numbers and self.brief and len(item.rows) == 2 and value_of(item.rows):
            with self.sheet.inside(say("calc.inverse", operand=item.term)):
                return write_inverse_of_two(self.sheet, item.term, item.rows)
        with self.sheet.inside(say("calc.inverse", operand=item.term)), self.sheet.continuing():
            name = self._named(item)
            if has_numbers:
                found = write_inverse(self.sheet, name, item.rows)
            elif value := write_determinant(self.sheet, name, item.rows, settled=False).value:
                if Case().doubtful(value):
                    self.provided.append(when := relation(self.sheet.factored(value), "!=", 0))
                    self.sheet.note(then(InvertibleOnlyIf(name, when), say("calc.assume", when=assumed(when))))
                found = inverse_by_adjugate(self.sheet, name, item.rows, value)
            else:
                found = None
        if found is None:
            raise InputError("calc.singular")
        return found

    def _call(self, name: str, args: tuple[Term, ...]) -> Item:
        if name == "norm":
            return self._norm(self(args[0]), args[1:])
        items = [self(each) for each in args]
        first, term = items[0], t.Call(name, tuple(each.term for each in items))
        put_in = t.Call(name, tuple(map(self.shown, items)))
        if name in ("transpose", "hermitian"):
            flip = arithmetic.transposed if name == "transpose" else arithmetic.adjoint
            return self._write(name, term, put_in, value=flip(first.rows)) if first.shape else first
        if name == "inner" or name == "abs" and first.shape and min(first.shape) == 1 < max(first.shape):
            return self._inner(term, *items) if name == "inner" else self._norm(first, ())
        if name == "hadamard":
            if first.shape != items[1].shape:
                raise InputError("calc.cannot-add", left=first.size, right=items[1].size)
            rows = [[a * c for a, c in zip(*pair, strict=True)] for pair in zip(first.rows, items[1].rows, strict=True)]
            return self._write(
                name, term, put_in, self._entrywise(lambda *cells: multiplied(list(cells)), *items), value=rows
            )
        if name in ("tr", "det", "adj", "rank") or name == "abs" and first.shape:
            return self._of_matrix("det" if name == "abs" else name, first)
        if first.shape and len(items) == 1 and name not in ("max", "min", "diag", "pinv"):
            rows = [[function(name, [each]) for each in row] for row in first.rows]
            inside = "abs" if name == "absolute" else name
            return self._write(
                "entrywise", term, self._entrywise(lambda cell: t.Call(inside, (cell,)), first), value=rows
            )
        if any(each.shape for each in items):
            raise InputError("calc.of-matrix", name=name)
        return Item(term, function(name, [each.scalar for each in items]))

    def _of_matrix(self, name: str, item: Item) -> Item:
        term, sheet = b.call(name, item.term), self.sheet
        if name == "rank":
            try:
                count = len(Start(item.term, item.rows).echelon(sheet, Case(), "echelon.forward").pivots)
            except Split:
                raise InputError("calc.rank-depends") from None
            sheet.note(Rank(term.args[0], count), chain(term, count))
            return Item(term, Fraction(count))
        rows = self._square(item)
        if name == "tr":
            diagonal = [row[k] for k, row in enumerate(rows)]
            return self._write("trace", term, sum_of(list(map(sheet.entry, diagonal))), value=total(diagonal))
        if name == "adj":
            with sheet.inside(say("calc.adjugate", operand=item.term)), sheet.continuing():
                return Item(term, write_adjugate(sheet, self._named(item), rows))
        found = determinant(sheet, rows, term)
        with sheet.inside(say("inverse.determinant", how=found.how), found.chain):
            found.write_minors(sheet)
        return Item(term, found.value)

    def _norm(self, item: Item, written: tuple[Term, ...]) -> Item:
        order: Fraction | str = Fraction(2) if min(item.shape or (1,)) == 1 else "fro"
        if written:
            words: dict[Term, str] = {b.INFINITY: "inf", Sym("F"): "fro"}
            number = written[0].value if isinstance(written[0], t.Num) else Fraction(-1)
            order = words.get(written[0]) or number
            if isinstance(order, Fraction) and order < 1 and order != 0:
                raise InputError("norm.order", order=str(order))
        if (
            symbols(*(each for row in item.rows for each in row))
            and order != "fro"
            and (order != 2 or min(item.shape or (1,)) > 1)
        ):
            raise InputError("calc.norm-symbols")
        value, _ = write_norm(self.sheet, item.term, item.rows, order)
        return Item(norm_term(item.term, order), value)


def _is_short(item: Item) -> bool:
    return all(len(repr(each) if isinstance(each, Exact) else str(each)) <= 12 for row in item.rows for each in row)
