"""Why a function of vectors and matrices is convex, at any size."""

from dataclasses import replace

from stepsolve.exact.scalars import scalar_of
from stepsolve.kernel.algebra.signs import ALLOWED, Known
from stepsolve.kernel.certificates.arrays import Arrays
from stepsolve.kernel.certificates.conditions import fact_of
from stepsolve.kernel.core.citing import Place, checks, require, required
from stepsolve.kernel.decide.entrywise import with_definitions
from stepsolve.kernel.evaluation.scope import Definition
from stepsolve.meaning.broadcasting import ones
from stepsolve.meaning.letters import put
from stepsolve.meaning.ranges import TypicalEntry, kept_positive
from stepsolve.meaning.shapes import size_as_term
from stepsolve.model import build as b
from stepsolve.model.claims import Sign, relation
from stepsolve.model.terms import Add, Apply, Call, Deriv, Group, Mul, Neg, Pow, Sym, Term, names_in, walk
from stepsolve.model.theorems import array_convexity as said
from stepsolve.questions.array_convexity import KindOfArrays

_SMOOTH = (
    "transpose",
    "hadamard",
    "diag",
    "softmax",
    "sigmoid",
    "exp",
    "ln",
    "lg",
    "sqrt",
    "tr",
    "tanh",
    "sinh",
    "cosh",
)


class Bending:
    """The function of the goal, whose domain is where each term of ``positive`` is so."""

    def __init__(self, at: Place) -> None:
        self.arrays, self.scope = at.asked(KindOfArrays).arrays, at.scope
        self.variables = self.arrays.program.variables
        self.steps = {name: replace(name, accent=f"step{k}") for k, name in enumerate(self.variables)}
        self.algebra = Arrays(self.arrays, [(step, self.arrays.shape(name)) for name, step in self.steps.items()])
        self.positive: list[Term] = []

    def require_equal(self, left: Term, right: Term, what: str) -> None:
        self.algebra.require_by_entries(left, right, what, self.scope)

    def require_affine(self, term: Term) -> None:
        """Its value at the middle of two points is the mean of its values at them."""
        ways = ({name: b.add(name, b.mul(side, step)) for name, step in self.steps.items()} for side in (1, -1))
        self.require_equal(Add(tuple(put(term, way) for way in ways)), Mul((b.term(2), term)), "an affine function")

    def has_sign(self, term: Term, sign: Sign) -> bool:
        entry = TypicalEntry(self.algebra.shapes)
        value, *inside = (entry(with_definitions(own, self.scope)) for own in (term, *self.positive))
        conditions = (*self.arrays.bounds, *entry.ranges, *(relation(own, ">", 0) for own in inside))
        return Known(tuple(map(fact_of, conditions))).signs(scalar_of(value)) <= ALLOWED[sign]

    def added_up(self, weight: Term, body: Term, total: said.Total) -> Term:
        shapes = self.algebra.shapes
        if total == "entries":
            weight = weight if self.algebra.is_array(weight) else Mul((weight, ones(size_as_term(shapes.of(body)[0]))))
            return Mul((b.transpose(Group(weight)), Group(body)))
        require(not self.algebra.is_array(weight) and not self.algebra.is_array(body), "scalars")
        require(total == "none" or self.arrays.counted, "samples")
        return self.arrays.over_samples(Mul((weight, body))) if total == "samples" else Mul((weight, body))

    def require_part(self, theorem: said.Composed) -> None:
        part, inner = theorem.part, theorem.part.inner
        self.require_affine(inner)
        require(set(self.variables).isdisjoint(names_in(part.weight)), "a constant weight")
        require(part.outer == "affine" or self.has_sign(part.weight, ">=" if theorem.is_convex else "<="), "its sign")
        self.require_equal(
            part.term, self.added_up(part.weight, self._outer(part.outer, inner), part.total), "the part"
        )

    def _outer(self, outer: said.Outer, u: Term) -> Term:
        rows, columns = self.algebra.shapes.of(u)
        length = b.call("norm", u, *[Sym("F")] * (1 not in (rows, columns))) if rows != 1 else b.call("abs", u)
        convex: dict[said.Outer, Term] = {
            "affine": u,
            "norm": length,
            "one-norm": b.call("norm", u, 1),
            "square": b.power(length, 2) if rows != 1 else b.power(u, 2),
            "abs": b.call("absolute", u),
            "hinge": b.call("max", 0, u),
            "exp": b.call("exp", u),
            "softplus": b.call("ln", b.add(1, b.call("exp", u))),
            "log-sum-exp": b.call("ln", Mul((b.transpose(ones(size_as_term(rows))), b.call("exp", u)))),
            "log-det": Neg(b.call("ln", b.det(u))),
        }
        return convex[outer]

    def require_smooth(self, theorem: said.SecondOrder) -> None:
        function, (x,), v = theorem.function, self.variables, theorem.direction
        self._require_derivatives_exist(with_definitions(function, self.scope))
        algebra, self.algebra = self.algebra, Arrays(self.arrays, [(v, self.arrays.shape(x))])
        heads = [Deriv(theorem.name, (x,), style) for style in ("nabla", "hessian")]
        form = Mul((b.transpose(v), Group(heads[1]), v))
        require([line.terms[0] for line in theorem.lines] == [*heads, form], "the lines")
        for square in theorem.squares:
            self._require_square(square)
        require(
            theorem.lines[-1].terms[-1] == said.sum_of(theorem.squares, theorem.is_convex, self.arrays), "the squares"
        )
        for left, link, right in (own for line in theorem.lines for own in line.relations()):
            require(link.sign == "=", "an equation")
            self.require_equal(put(left, {theorem.name: function}), right, "a derivative")
        self.algebra = algebra

    def _require_derivatives_exist(self, function: Term) -> None:
        """On a convex domain: what must be positive is always so, or is affine and under a logarithm."""
        squared = [part.base for part in walk(function) if isinstance(part, Pow) and part.exponent == b.term(2)]
        calls = [part for part in walk(function) if isinstance(part, Call | Apply)]
        for call in (call for call in calls if not set(self.variables).isdisjoint(names_in(call))):
            name = call.name if isinstance(call, Call) else ""
            is_squared = name == "norm" and call.args[1:] != (b.ONE,) and calls.count(call) == squared.count(call)
            require(name in _SMOOTH or is_squared, "a smooth function")
        for inner in kept_positive(function, self.variables):
            if not self.has_sign(inner, ">"):
                require(b.call("ln", inner) in calls, "a logarithm")
                self.require_affine(inner)
                self.positive.append(inner)

    def _require_square(self, square: said.Square) -> None:
        algebra, is_summed = self.algebra, square.total == "entries"
        require(self.has_sign(square.weight, ">="), "a weight that is not negative")
        require(
            algebra.is_array(square.weight) == is_summed and algebra.is_array(square.base) == square.is_vector, "shapes"
        )
        require(square.total != "samples" or self.arrays.counted, "samples")
        require(not square.middle or algebra.matrices.is_semidefinite(algebra(square.middle)), "a definite matrix")


@checks(said.Composed)
def _(theorem: said.Composed, at: Place) -> None:
    Bending(at).require_part(theorem)


@checks(said.SecondOrder)
def _(theorem: said.SecondOrder, at: Place) -> None:
    meaning = required(at.scope.names.get(theorem.name.key), Definition, "a name for the function")
    require(meaning.term == theorem.function, "its meaning")
    Bending(at).require_smooth(theorem)
