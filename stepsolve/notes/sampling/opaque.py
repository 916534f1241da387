"""What has no value that we know, but obeys laws: unknown functions, probabilities and expectations."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from stepsolve.kernel.evaluation.scope import Scope
from stepsolve.messages.errors import Undecided
from stepsolve.model import terms as t
from stepsolve.model.terms import Sym, Term, children
from stepsolve.notes.interpret.context import names_of
from stepsolve.notes.interpret.unknowns import (
    MOMENTS,
    family_of,
    is_defined,
    is_moment,
    is_probability,
    is_unknown_derivative,
)
from stepsolve.notes.sampling import grids
from stepsolve.notes.sampling.binders import Binders
from stepsolve.notes.sampling.grids import NoValue, Number, Value, cells, multiply, number, subtract, total
from stepsolve.notes.sampling.points import Point, chance
from stepsolve.notes.sampling.programs import Program

_OUTCOMES, _PLACE = 3, Sym("place")
_DERIVATIVES = {"prime": 1, "nabla": 1, "prime-prime": 2, "hessian": 2}
_RELATIONS = frozenset("=≠<>≤≥")
_SYMMETRIC = frozenset("∪∩")


class Sampler(Binders):
    """Any term. ``random`` has the families of the names that an expectation averages over.

    With ``independent``, so are those names.
    """

    def __init__(
        self, scope: Scope, formal: bool, random: Iterable[str], independent: bool, varied: Sequence[Sym] = ()
    ) -> None:
        super().__init__(scope, formal, varied)
        self.random, self.independent = sorted(random), independent

    def make(self, term: Term) -> Program:
        match term:
            case t.Apply():
                return self._applied(term)
            case t.Deriv(body, wrt, style) if is_unknown_derivative(term, self.scope):
                return self._unknown(Sym(f"∂{len(wrt)}{style == 'hessian'}"), (body, *wrt), self._shape_of(term))
            case t.Call("cases" | "set" | "prime" | "at" | "between" | "softmax" as name, args):
                return self._unknown(Sym(name), args, lambda _: None)
        return super().make(term)

    def _shape_of(self, derivative: t.Deriv) -> Callable[[Point], tuple[int, int] | None]:
        variables = [name for name in derivative.wrt or children(derivative.body)[:1] if isinstance(name, Sym)]
        return self.shape(*(key for name in variables[:1] for key in (name.key, f"{name.stem}_")))

    def _applied(self, term: t.Apply) -> Program:
        head, args = term.head, term.args
        if is_defined(term, self.scope):
            definition, parts, key = self.scope.functions[head.key], list(map(self, args)), f"{head.key}()"
            unknown = self._unknown(head, args, lambda _: None)
            return lambda point: (
                unknown(point)
                if key in point.opening
                else self.opened(key, definition, [part(point) for part in parts], point)
            )
        if is_moment(term) and (MOMENTS[head.name] == "mean" or self._is_random(term)):
            return self._moment(term)
        if is_probability(term):
            return self._probability(term)
        if head == Sym("Γ") and len(args) == 1:
            argument = self(args[0])
            return lambda point: math.gamma(number(argument(point)))
        if head.accent in _DERIVATIVES and len(args) == 1:
            slope = self(t.Apply(replace(head, accent=""), (_PLACE,)))
            for _ in range(_DERIVATIVES[head.accent]):
                slope = self._by(slope, _PLACE)
            function, place = self._function_of(_PLACE, slope), self(args[0])
            return lambda point: function(point, place(point))
        if head.name in _RELATIONS and len(args) == 2:  # an event is the same with its terms moved across
            return self._unknown(head, (t.Add((args[0], t.Neg(args[1]))),), lambda _: None)
        if head.name in _SYMMETRIC:
            return self._unordered(head, args)
        return self._unknown(head, args, self.shape(f"{head.stem}()"))

    def _is_random(self, term: Term) -> bool:
        return any(family_of(name) in self.random for name in names_of(self.scope, term).free)

    def _argument(self, term: Term) -> Callable[[Point], list[Number]]:
        """What has no value is still the same thing wherever it is written alike."""
        try:
            program = self(term)
        except Undecided:
            return lambda _: [chance(repr(term))]

        def run(point: Point) -> list[Number]:
            try:
                return [math.atan(x) if abs(x) == math.inf else x for x in cells(program(point))]
            except (NoValue, Undecided):
                return [chance(repr(term))]

        return run

    def _unknown(self, head: Sym, args: Iterable[Term], shape_at: Callable[[Point], tuple[int, int] | None]) -> Program:
        key_at, parts = self.key(head), list(map(self._argument, args))

        def run(point: Point) -> Value:
            point.pay(4)
            key = key_at(point) + point.worlds.get(family_of(head), "")
            return point.function(key, [x for part in parts for x in part(point)], shape_at(point))

        return run

    def _unordered(self, head: Sym, args: Iterable[Term]) -> Program:
        """A positive function that does not mind the order of its arguments."""
        key_at, parts = self.key(head), list(map(self._argument, args))

        def run(point: Point) -> Value:
            point.pay(4)
            marks = sum(math.sin(sum(x.real * (1.3 + k) for k, x in enumerate(part(point)))) for part in parts)
            return point.function(key_at(point), [marks, len(parts)], positive=True)

        return run

    def _probability(self, term: t.Apply) -> Program:
        """p(a | b) is p(a, b)/p(b), from which the product rule and Bayes' rule follow."""
        joint = self._unordered(term.head, term.args)
        if term.bar is None:
            return joint
        given = self._unordered(term.head, term.args[term.bar :])
        return lambda point: joint(point) / given(point)

    def _moment(self, term: t.Apply) -> Program:
        """Over a few outcomes, with weights that depend on the subscript and on what is given."""
        count = term.bar or len(term.args)
        parts, kind = list(map(self, term.args[:count])), MOMENTS[term.head.name]
        law = self._label(t.Add((Sym("E", term.head.sub), *term.args[count:])))

        def run(point: Point) -> Value:
            weights, samples = [], []
            for weight, worlds in self._outcomes(law(point)):
                point.pay(4)
                with point.within(worlds):
                    samples.append([part(point) for part in parts])
                weights.append(weight)

            def mean(values: Iterable[Value]) -> Value:
                return multiply(1 / sum(weights), total(map(multiply, weights, values)))

            means = [mean(column) for column in zip(*samples, strict=True)]
            point.largest = max(point.largest, grids.size(samples[0][0]))
            if kind == "mean":
                return means[0]
            gaps = [list(map(subtract, sample, means)) for sample in samples]
            return mean(multiply(gap[0], grids.transposed(gap[-1])) for gap in gaps)

        return run

    def _outcomes(self, law: str) -> list[tuple[float, dict[str, str]]]:
        if not self.independent or len(self.random) > 4:
            return [(0.2 + chance(law, k), dict.fromkeys(self.random, f"@{k}")) for k in range(_OUTCOMES)]
        outcomes: list[tuple[float, dict[str, str]]] = [(1.0, {})]
        for stem in self.random:
            outcomes = [
                (weight * (0.2 + chance(law + stem, k)), worlds | {stem: f"@{k}"})
                for weight, worlds in outcomes
                for k in range(_OUTCOMES)
            ]
        return outcomes
