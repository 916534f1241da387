"""A gradient by the chain rule: forwards to name the layers, and backwards through them to each variable."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from stepsolve.meaning.arrays import SCALAR
from stepsolve.meaning.broadcasting import Broadcast, index_of
from stepsolve.meaning.exponentials import exponent_of, with_usual_names
from stepsolve.meaning.letters import put
from stepsolve.meaning.products import summands
from stepsolve.methods.fitting.gradients.array_calculus import ArrayCalculus
from stepsolve.methods.fitting.gradients.collecting import diagonal_of
from stepsolve.methods.fitting.gradients.matrix_calculus import Product
from stepsolve.methods.fitting.gradients.slopes import is_entrywise, slopes
from stepsolve.methods.worksheet import Worksheet, worked
from stepsolve.model import build as b
from stepsolve.model.claims import Chain, Define, chain, define
from stepsolve.model.operators import operator_of
from stepsolve.model.terms import (
    Add,
    Apply,
    Big,
    Call,
    Deriv,
    Group,
    Mul,
    Neg,
    Sym,
    Term,
    children,
    names_in,
    substitute,
    walk,
)
from stepsolve.syntax.latex import latex

_LONGEST_LINE = 400  # in characters of LaTeX: a longer line of working is left out


@dataclass(frozen=True, slots=True)
class Layer:
    """``formula`` is in the names of earlier layers, and ``error`` names the gradient by this one."""

    name: Sym
    formula: Term
    error: Sym


class Backpropagation:
    def __init__(
        self, sheet: Worksheet, name: Sym, shapes: Broadcast, variables: Sequence[Sym], symmetric: Sequence[Sym] = ()
    ) -> None:
        self.sheet, self.name, self.shapes, self.variables, self.symmetric = sheet, name, shapes, variables, symmetric
        self.top = with_usual_names(shapes.term)  # the function, in the names of the layers
        self.layers: list[Layer] = []
        self.outputs: dict[Term, Term] = {}  # the name of each activation that feeds a later layer
        self._meanings: dict[Sym, Term] = {}

    def calculus(self, variable: Sym) -> ArrayCalculus:
        return ArrayCalculus(self.shapes, variable, self.symmetric)

    def head(self, variable: Sym) -> Deriv:
        return Deriv(self.name, (variable,), "partial" if self.shapes.of(variable) == SCALAR else "nabla")

    def gradients(self) -> list[Term]:
        """Writes the working. The results are in the function's own letters."""
        self.local_rules()
        self._forward()
        if self.layers:
            with self.sheet.inside("grad.backward" if self.layers[1:] else "grad.by-layer"):
                for layer in reversed(self.layers):
                    self._backward(layer)
        lines, results = [], []
        for variable in self.variables:
            forms = self._forms(variable)
            results.append(self._opened(forms[-1], variable))
            lines.append(worked(self.head(variable), *self._under_the_sum(variable), *forms, results[-1]))
        has_sum = any(isinstance(part, Big) for part in walk(self.top))
        self.sheet.step("grad.to-variables" if self.layers else "grad.termwise" if has_sum else "grad.chain", *lines)
        return results

    def local_rules(self) -> None:
        """The derivative of each standard function in it, once."""
        if self.top != self.shapes.term:
            self.sheet.note("grad.usual-names", chain(self.name, self.top))
        point, lines = self.sheet.claim("t", "u", "s"), dict[str, Chain]()
        for part in walk(self.top):
            if isinstance(part, Call) and part.name in ("sigmoid", "tanh", "relu") and self._varies(part):
                own = b.call(part.name, point)
                lines[part.name] = chain(Deriv(own, (point,), "d"), slopes(own, self.shapes)[0][1])
        if lines:
            self.sheet.step("grad.local-rules", *lines.values())

    def _varies(self, term: Term) -> bool:
        return not {*self.variables, *self._meanings}.isdisjoint(names_in(term))

    def _is_activation(self, term: Term) -> bool:
        is_function = isinstance(term, Call) and operator_of(term).shape in ("function", "entrywise", "vector")
        is_kinked = isinstance(term, Call) and term.name in ("max", "min") and is_entrywise(term, self.shapes)
        is_named = is_function or is_kinked or isinstance(term, Apply) or exponent_of(term)
        return bool(is_named) and self.shapes.of(term) != SCALAR

    def _mixes(self, term: Term) -> bool:
        """Whether the term has a product of arrays at its top."""
        if isinstance(term, Add | Neg | Group):
            return any(map(self._mixes, children(term)))
        return isinstance(term, Mul) and sum(self.shapes.of(each) != SCALAR for each in term.factors) > 1

    def _inputs(self, term: Term) -> list[Term]:
        """What an activation or a norm is taken of, from the inside out."""
        found = [own for part in children(term) for own in self._inputs(part)]
        if self._is_activation(term) or found and isinstance(term, Call) and term.name == "norm":
            found += [own for own in children(term) if self._mixes(own) and self._varies(own)]
        return [own for own in dict.fromkeys(found) if not any(map(index_of, names_in(own)))]

    def _forward(self) -> None:
        if not (inputs := self._inputs(self.top)):
            return
        letters = [self.sheet.claim(*choices) for choices in ("zuv", "δεη", "haq")]
        lines, formulas = list[Define](), list(inputs)
        for k in range(len(formulas)):
            name, error, output = (b.sym(each.name, *[k + 1] * (len(inputs) > 1)) for each in letters)
            formula = formulas[k]
            self.shapes = self.shapes.with_name(name, formula).with_name(error, formula).with_name(output, formula)
            self.layers.append(Layer(name, formula, error))
            self._meanings[name] = put(formula, self._meanings)
            lines.append(define(name, substitute(formula, self.outputs)))
            self.top, *formulas = (substitute(each, {formula: name}) for each in (self.top, *formulas))
            later = (part for each in formulas[k + 1 :] for part in walk(each))
            if fed := next((own for own in later if self._is_activation(own) and name in children(own)), None):
                self.outputs[fed] = output
                self._meanings[output] = put(fed, self._meanings)
                lines.append(define(output, fed))
        words = "grad.forward" if self.layers[1:] else "grad.name-inner"
        self.sheet.step(words, *lines)
        self.sheet.note("grad.then", chain(self.name, substitute(self.top, self.outputs)))

    def _products(self, calculus: ArrayCalculus) -> list[Product]:
        """From the function itself, and from each layer that uses the variable, weighted by that layer's error."""
        found = calculus.gradient(calculus.scalar(self.top))
        for layer in self.layers:
            if layer.error in self._meanings and calculus.variable in names_in(layer.formula):
                found += calculus.weighted(layer.formula, layer.error)
        return found

    def _forms(self, variable: Sym) -> list[Term]:
        """The gradient as the chain rule gives it, and then collected."""
        calculus, shape = self.calculus(variable), self.shapes.of(variable)
        products = self._products(calculus)
        raw, tidy = calculus.shown(products, shape == SCALAR), calculus.tidy(products, shape)
        if any(map(diagonal_of, walk(raw))):  # a reader multiplies by entries, and not by a diagonal matrix
            raw = b.add(*(calculus.tidy([product], shape) for product in products))
        is_worth_showing = len(latex(tidy)) < len(latex(raw)) < _LONGEST_LINE
        return [substitute(each, self.outputs) for each in (*[raw] * is_worth_showing, tidy)]

    def _backward(self, layer: Layer) -> None:
        forms = self._forms(layer.name)
        line = worked(self.head(layer.name), *forms)
        if forms[-1] == b.ZERO:
            self.sheet.note(None, line)
        else:
            self.sheet.note(None, define(layer.error, *line.terms))
            self._meanings[layer.error] = put(forms[-1], self._meanings)

    def _under_the_sum(self, variable: Sym) -> list[Term]:
        def inside(term: Term) -> Term | None:
            match term:
                case Big(op, index, lower, upper, body):
                    return Big(op, index, lower, upper, replace(self.head(variable), body=body))
                case Neg(body) if own := inside(body):
                    return Neg(own)
                case Mul((*front, last)) if not any(map(self._varies, front)) and (own := inside(last)):
                    return Mul((*front, own)) if self.shapes.of(last) == SCALAR else None
            return None

        return [] if self.layers else list(filter(None, [inside(self.top)]))

    def _opened(self, term: Term, variable: Sym) -> Term:
        if not self.layers or term == b.ZERO:
            return term
        calculus, shape = self.calculus(variable), self.shapes.of(variable)
        unit = [calculus.ones(shape[0])] * (shape[0] != 1)  # a number among the summands is added to each entry
        opened = (put(each, self._meanings) for each in summands(term))
        words = ([each, *unit] if self.shapes.of(each) == SCALAR else [each] for each in opened)
        return calculus.tidy([calculus.product(1, word) for word in words], shape)

    def second(self, gradient: Term, variable: Sym) -> Term:
        """The derivative of a scalar or a column by a scalar or a column, with a row for each of its entries."""
        calculus, shape = self.calculus(variable), (self.shapes.of(gradient)[0], self.shapes.of(variable)[0])
        if shape[0] == 1:
            found = calculus.tidy(calculus.gradient(calculus.scalar(gradient)), (shape[1], 1))
        else:
            found = calculus.tidy(calculus.jacobian(gradient), shape)
        return b.ZERO_MATRIX if found == b.ZERO and shape[1] != 1 else found
