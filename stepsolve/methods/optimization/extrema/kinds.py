"""The kind of each stationary point, by the second derivatives of Lagrange's function along the constraints."""

from collections.abc import Mapping, Sequence
from itertools import combinations_with_replacement

from stepsolve.exact.decide import sign
from stepsolve.exact.numbers import Scalar
from stepsolve.exact.polynomials import gradient, value_of
from stepsolve.methods import arithmetic
from stepsolve.methods.arithmetic import Rows
from stepsolve.methods.linear.cofactors import value_of as determinant
from stepsolve.methods.optimization.extrema.degenerate import settled
from stepsolve.methods.optimization.extrema.forms import evaluated, plainly
from stepsolve.methods.optimization.extrema.setting import Setting
from stepsolve.methods.optimization.tools.points import value_at
from stepsolve.methods.optimization.tools.simplex import Vector, null_space, solved
from stepsolve.methods.optimization.writing import COMPARED, put
from stepsolve.model import build as b
from stepsolve.model.claims import Chain, Define, chain, define, relation
from stepsolve.model.steps import say
from stepsolve.model.terms import Apply, Matrix, Num, Sym, Term
from stepsolve.model.theorems import extrema as said
from stepsolve.questions.extrema import Classified


def _kind_of(minors: Sequence[Scalar]) -> said.Kind:
    """From the leading principal minors."""
    signs = list(map(sign, minors))
    if signs[-1] == 0:
        return "undecided"
    if all(own > 0 for own in signs):
        return "min"
    return "max" if all(own == (-1) ** order for order, own in enumerate(signs, 1)) else "saddle"


def _compared(line: Chain, value: Scalar) -> Chain:
    return line.then(COMPARED[sign(value)], 0)


class Classifier:
    def __init__(self, setting: Setting) -> None:
        self.setting, self.sheet, names = setting, setting.sheet, setting.variables
        self.pairs = list(combinations_with_replacement(names, 2))
        self.second = {pair: setting.derivative(*pair) for pair in self.pairs}
        self.second |= {(v, u): term for (u, v), term in self.second.items()}
        self.by_matrix = bool(setting.gs) or len(names) > 2
        self.letters = [self.sheet.claim(letter) for letter in ("HZD" if self.by_matrix else "ABC")]

    def classify(self, points: list[Vector]) -> tuple[Classified, ...]:
        self._write_second()
        with self.sheet.inside("extrema.classify" if points[1:] else "extrema.classify-one"):
            return tuple(self._classified(point, number) for number, point in enumerate(points, 1))

    def _write_second(self) -> None:
        setting, names = self.setting, self.setting.variables
        if self.by_matrix:
            hessian = b.matrix([self.second[u, v] for v in names] for u in names)
            self.sheet.step(
                said.SecondDerivatives(self.letters[0], setting.multipliers), define(self.letters[0], hessian)
            )
            return
        words = say("extrema.second", names=self.letters) if names[1:] else "extrema.second-one"
        self.sheet.step(words, *(setting.derivative_line(*pair) for pair in self.pairs))

    def _classified(self, point: Vector, number: int) -> Classified:
        setting, sheet, shown = self.setting, self.sheet, self.setting.shown(point)
        place = dict(zip(setting.variables, point, strict=True))
        value = evaluated(sheet, setting.goal.program.objective, place, setting.goal.at(shown))
        with sheet.supposing():
            if self.by_matrix:
                kind = self._by_minors(point, place, number)
            else:
                kind = self._in_plane(shown, place) if point[1:] else self._on_line(shown, place)
            proof = settled(setting, point) if kind == "undecided" else None
            kind = proof.kind if proof else kind
            if kind in ("min", "max"):
                sheet.note(None, value)
        return Classified(shown, value.terms[-1], kind, proof)

    def _on_line(self, shown: said.Coordinates, place: Mapping[Sym, Scalar]) -> said.Kind:
        head, (term,) = Apply(self.setting.primed(2), shown), self.second.values()
        line, value = evaluated(self.sheet, term, place, head), value_at(term, place)
        self.sheet.note(said.HessianAt(self.setting.variables, shown, (), head), _compared(line, value))
        self.sheet.note(said.SecondTest(shown, kind := _kind_of([value]), "plain"))
        return kind

    def _in_plane(self, shown: said.Coordinates, place: Mapping[Sym, Scalar]) -> said.Kind:
        sheet, (first, mixed, last) = self.sheet, self.letters
        values = [value_at(self.second[pair], place) for pair in self.pairs]
        terms = dict(zip(self.letters, self.setting.shown(values), strict=True))
        hessian = said.HessianAt(self.setting.variables, shown, (), b.matrix([[first, mixed], [mixed, last]]))
        sheet.note(hessian, *(define(letter, term) for letter, term in terms.items()))
        formula, value = b.sub(b.mul(first, last), b.power(mixed, 2)), values[0] * values[2] - values[1] ** 2
        middle = [put(formula, terms)] * all(isinstance(term, Num) for term in terms.values())
        test = _compared(chain(formula, *middle, plainly(sheet, value)), value)
        sheet.note(None, test, *[_compared(chain(first), values[0])] * (sign(value) > 0))
        sheet.note(said.SecondTest(shown, kind := _kind_of([values[0], value]), "plain"))
        return kind

    def _by_minors(self, point: Vector, place: dict[Sym, Scalar], number: int) -> said.Kind:
        setting, sheet, shown = self.setting, self.sheet, self.setting.shown(point)
        slopes, *normals = (
            [value_of(slope, setting.unknowns, point) for slope in gradient(function, setting.unknowns)]
            for function in (setting.f, *setting.gs)
        )
        weights, free = solved(arithmetic.transposed([*normals, slopes]), len(normals)) or ([], {0: []})
        if free:
            sheet.note(said.Irregular(shown))
            return "undecided"
        multipliers = dict(zip(setting.multipliers, weights, strict=True))
        hessian = [[value_at(self.second[u, v], place | multipliers) for v in place] for u in place]
        name = b.sym(self.letters[0].name, number)
        stated = tuple(relation(letter, "=", plainly(sheet, value)) for letter, value in multipliers.items())
        sheet.note(said.HessianAt(setting.variables, shown, stated, name), define(name, self._matrix(hessian)))
        head, form = self._on_tangents(shown, name, hessian, normals) if normals else (name, hessian)
        minors = [determinant([row[:order] for row in form[:order]]) for order in range(1, len(form) + 1)]
        if form[1:]:
            self._write_minors(head, form, minors)
        sheet.note(said.SecondTest(shown, kind := _kind_of(minors), "minors" if form[1:] else "plain"))
        return kind

    def _on_tangents(self, shown: said.Coordinates, name: Sym, hessian: Rows, normals: Rows) -> tuple[Term, Rows]:
        sheet, basis = self.sheet, b.sym(self.letters[1].name, *name.sub)
        tangents = list(map(arithmetic.primitive, null_space(normals, len(hessian))))
        columns = arithmetic.transposed(tangents)
        sheet.note(said.Tangents(shown, basis, self._matrix(normals)), define(basis, self._matrix(columns)))
        head = b.mul(b.transpose(basis), name, basis)
        form = arithmetic.product(tangents, arithmetic.product(hessian, columns))
        line = chain(head, b.mul(*map(self._matrix, (tangents, hessian, columns))))
        if form[1:]:
            line = line.then("=", self._matrix(form))
        else:
            line = _compared(line.then("=", plainly(sheet, form[0][0])), form[0][0])
        sheet.note("extrema.on-tangents", line)
        return head, form

    def _write_minors(self, head: Term, form: Rows, minors: list[Scalar]) -> None:
        names, lines = [b.sym(self.letters[2].name, order) for order in range(1, len(form) + 1)], []
        for order, (name, value) in enumerate(zip(names, minors, strict=True), 1):
            corner = [b.det(self._matrix([row[:order] for row in form[:order]]))] * (order > 1)
            lines.append(Define(_compared(chain(name, *corner, plainly(self.sheet, value)), value)))
        self.sheet.note(said.LeadingMinors(head, tuple(names)), *lines)

    def _matrix(self, rows: Rows) -> Matrix:
        return b.matrix(map(self.setting.shown, rows))
