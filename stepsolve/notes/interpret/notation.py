"""Settle what the letters of a formula mean here: E the identity, e Euler's number, f′ a derivative."""

from dataclasses import replace
from math import prod

from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.kernel.decide.compare import term_of
from stepsolve.kernel.evaluation.scope import Definition, Scope
from stepsolve.model import build
from stepsolve.model import terms as t
from stepsolve.model.claims import Chain
from stepsolve.model.terms import Sym, Term, names_in, rebuild, walk
from stepsolve.notes.interpret.context import Context
from stepsolve.notes.interpret.ellipses import without_dots

_E, _I, _D, _BLANK = Sym("e"), Sym("i"), Sym("d"), t.Text("")
_MOMENTS, _RANDOM = (Sym("E"), Sym("D")), "XYZ"
_WEIGHT, _SIGMA = Sym("π"), Sym("σ")


class Notation:
    def __init__(self, chains: list[Chain], context: Context) -> None:
        self.context = context
        self.parts = [each for chain in chains for term in chain.terms for each in walk(term)]
        self.names = {each for each in self.parts if isinstance(each, Sym)}
        self.constants: dict[Term, Term] = {Sym("I"): build.IDENTITY, Sym("O"): build.ZERO_MATRIX}
        capitals = {name.name for name in self.names if name.name.isupper()}
        ends_in_unit = any(isinstance(each, t.Mul) and each.factors[-1] == Sym("E") for each in self.parts)
        is_of_matrices = ends_in_unit or "matrix" in context.topics
        self.has_bare_moments = {"E", "D", *_RANDOM} >= capitals and bool(capitals & {*_RANDOM}) and not is_of_matrices
        if Sym("I") not in self.names and not self.has_bare_moments:
            self.constants[Sym("E")] = build.IDENTITY
        if self.names == {_E} or any(map(_shows_euler, self.parts)):
            self.constants[_E] = t.Const("e")
        indexing = any(_I in names_in(*each.sub) for each in self.names) or any(each.terms[0] == _I for each in chains)
        summing = any(isinstance(each, t.Big) and each.index == _I for each in self.parts)
        only_equations = all(link.sign in ("=", "to") for each in chains for link in each.links)
        if _I in self.names and not (indexing or summing) and (only_equations or any(map(_is_phase, self.parts))):
            self.constants[_I] = t.Const("i")
        self.heads = {each.head for each in self.parts if isinstance(each, t.Apply) and context.is_new(each.head)}
        self.bounds = [part.upper for part in self.parts if isinstance(part, t.Big)]
        leading = sum(each.factors[:-1].count(_D) for each in self.parts if isinstance(each, t.Mul))
        self.has_differentials = 1 < leading == self.parts.count(_D) and "d" not in self.scope.names

    @property
    def scope(self) -> Scope:
        return self.context.scope

    def chain(self, chain: Chain) -> Chain:
        """A name at the head of a chain is left as it is, since it may be getting a new meaning."""
        first, *rest = chain.terms
        match first, rest:
            case t.Const("pi"), [t.Num(value)] if 0 <= value <= 1:  # a probability, named π
                first = _WEIGHT
            case t.Apply(head, args, None), _:
                first = t.Apply(head, self._parameters(head, args))
            case Sym("D", ()), [t.Call("abs" | "det", (t.Matrix() as matrix,)), *_]:
                self.context.focus = matrix
        is_head = isinstance(first, Sym) or isinstance(first, t.Apply) and all(isinstance(x, Sym) for x in first.args)
        return replace(chain, terms=(first if is_head and chain.links else self(first), *map(self, rest)))

    def __call__(self, term: Term) -> Term:
        match term:
            case t.Num():
                return term
            case Sym():
                return self._name(term)
            case t.Apply(Sym("Re" | "Im" as part), (inside,)) if not self.context.names(number := self(inside)).free:
                return _part_of(number, part)
            case t.Apply(head, (t.Add((*place, build.ZERO | t.Neg(build.ZERO) as side)),), None):  # a one-sided limit
                one_sided = replace(head, accent="plus" if side == build.ZERO else "minus")
                return t.Apply(one_sided, (self(build.add(*place)),))
            case t.Apply(head, args, None):
                return without_dots(self._applied(head, tuple(map(self, self._parameters(head, args)))))
            case t.Mul((*before, Sym() as head, t.Add() | t.Mul() as inside)) if head in self.heads:
                return self(build.mul(*before, t.Apply(head, (inside,))))  # beside D(X), D(2X + 1) is no product
            case t.Call("factorial", (t.Call("factorial", (inner,)),)):
                return _double_factorial(self(inner))
            case t.Mul(factors) if self.has_bare_moments and (grouped := _with_moments(factors)) != factors:
                return self(build.mul(*grouped))
            case t.Call("entry", (t.Const("pi"), *indices)):
                return self(replace(_WEIGHT, sub=tuple(indices)))
            case t.Const("pi") if _WEIGHT.key in self.scope.names:
                return _WEIGHT
            case t.Mul(factors) if self.has_differentials and _D in factors[:-1]:
                k = factors.index(_D)
                return self(build.mul(*factors[:k], build.call("differential", factors[k + 1]), *factors[k + 2 :]))
            case t.Call("det" | "abs" | "adj", (Sym() as name,)) if name.name.isupper():
                self.context.focus = name
            case t.Call("prime", (body,)):
                return self._primed(self(body))
            case t.Call("between", (body, low, high, *named)):
                return self._between(self(body), self(low), self(high), names_in(*named)) or term
            case t.Call("where", (body, Sym() as variable, place)) if not any(
                isinstance(x, t.Deriv) for x in walk(body)
            ):
                return t.Group(t.substitute(self(body), {variable: t.Group(self(place))}))
            case t.Call("at", (t.Call("prime", (Sym(accent="prime") as head,)), point)):
                return self(t.Apply(replace(head, accent="prime-prime"), (point,)))
            case t.Pow(Sym() as base, index) if _is_upper_index(base, index):
                return self(replace(base, sub=(index, *base.sub), accent=f"{base.accent}-upper".lstrip("-")))
            case t.Deriv(t.Mul((first, *rest)), (), "nabla" | "hessian") if _applied_in(first):
                return self(t.Mul((replace(term, body=first), *rest)))
            case t.Deriv(t.Call("transpose", (t.Apply() as body,)), (), "nabla"):
                return build.transpose(self(replace(term, body=body)))
            case t.Deriv(t.Apply(head, (point,)), (), "nabla" | "hessian" as style) if (
                head.key not in self.scope.functions
            ):
                return t.Apply(replace(head, accent=style), (self(point),))
            case t.Call("abs", (Sym() as name,)) if term in self.bounds:
                return Sym(f"|{name.name}|", name.sub)  # the number of members of a set
            case t.Matrix(rows) if any(_BLANK in row for row in rows):
                return self._filled(term)
            case t.Call("at", (primed, point)):
                found = self(primed)
                return found if isinstance(found, t.Deriv) and found.wrt == (point,) else term
            case t.Deriv(body, (t.Call("transpose", (variable,)),), style):
                return build.transpose(t.Deriv(self(body), (variable,), style))
            case t.Deriv(body, (first, t.Call("transpose", (second,))), style):
                return t.Deriv(self(body), (first, second), style)
            case t.Deriv(t.Apply(head, point), wrt) if self._is_at_a_point(head, point, wrt):
                return self._at_point(term, head, point)
            case t.Frac(top, t.Matrix(((_, _) as pair,), None, True)):  # (α, β)/(β, β) has inner products
                above = t.Call("inner", top.rows[0]) if isinstance(top, t.Matrix) and top.inline else top
                return t.Frac(self(above), self(t.Call("inner", pair)))
            case t.Deriv(t.Apply(_, (Sym() as variable,)) as body, (), style):
                return t.Deriv(self(body), (variable,), style)
            case t.Big(condition=t.Apply(Sym("∈"))):
                return rebuild(term, self)
            case t.Big("prod", index, body=t.Mul(factors)) if cut := _next_product(index, factors):
                return self(t.Mul((replace(term, body=build.mul(*factors[:cut])), *factors[cut:])))
            case t.Big(op, index, lower, upper, body, condition):
                upper = self(upper) if upper else self._bound(index)
                self.context.count = upper if isinstance(upper, Sym) and index.name == "i" else self.context.count
                return t.Big(op, index, self(lower) if lower else build.ONE, upper, self(body), condition)
        return without_dots(rebuild(term, self))

    def _parameters(self, head: Sym, args: tuple[Term, ...]) -> tuple[Term, ...]:
        """L(μ, σ²) is a function of μ and σ."""
        if head.key in self.scope.functions and _SIGMA not in self.scope.functions[head.key].parameters:
            return args
        return tuple(_SIGMA if each == build.power(_SIGMA, 2) else each for each in args)

    def _is_at_a_point(self, head: Sym, point: tuple[Term, ...], wrt: tuple[Term, ...]) -> bool:
        """∇f(1, 2) is the gradient at that point, not the gradient of a number."""
        parameters = self.scope.functions[head.key].parameters if head.key in self.scope.functions else ()
        moved = bool(parameters) and point != parameters and set(wrt) <= set(parameters)
        return moved and not set(wrt) & set(names_in(*point))

    def _at_point(self, derivative: t.Deriv, head: Sym, point: tuple[Term, ...]) -> Term:
        parameters = self.scope.functions[head.key].parameters
        general = replace(derivative, body=t.Apply(head, parameters), wrt=derivative.wrt or parameters)
        name = replace(head, accent="-".join([derivative.style, *(str(parameters.index(x)) for x in general.wrt)]))
        self.context.scope = self.scope.plus(functions={name.key: Definition(general, parameters)})
        return t.Apply(name, tuple(map(self, point)))

    def _between(self, body: Term, low: Term, high: Term, named: list[Sym]) -> Term | None:
        """The variable is the one that is named, or that the formula integrates by, or the only one."""
        free = self.context.names(body).free & self.names
        integrated = (part.variable for part in self.parts if isinstance(part, t.Integral) and part.variable in free)
        variable = next(iter((*named, *integrated)), next(iter(free)) if len(free) == 1 else Sym("x"))
        if variable not in names_in(body):
            return None

        def at(end: Term) -> Term:
            is_infinite = build.INFINITY in walk(end)
            return t.Group(
                t.Limit(variable, end, "", body) if is_infinite else t.substitute(body, {variable: t.Group(end)})
            )

        return build.minus(at(high), at(low))

    def _filled(self, matrix: t.Matrix) -> Term:
        """An empty cell is a zero, unless a whole row or column is empty and only makes room."""
        if any(set(line) == {_BLANK} for line in (*matrix.rows, *zip(*matrix.rows, strict=True))):
            return matrix
        return rebuild(matrix, lambda cell: build.ZERO if cell == _BLANK else self(cell))

    def _bound(self, index: Sym) -> Term:
        """The upper bound of a sum that shows none."""
        shown = (each.upper for each in self.parts if isinstance(each, t.Big) and each.index == index and each.upper)
        letters = (each for each in map(Sym, "nmN") if each in self.names)
        is_inner = index.name != "i" and any(isinstance(each, t.Big) and each.index == _I for each in self.parts)
        return next(shown, None) or (Sym(f"#{index.key}") if is_inner else next(letters, self.context.count))

    def _name(self, name: Sym) -> Term:
        scope = self.scope
        if name.key in scope.names:
            return name
        if name.key in scope.functions:
            return t.Apply(name, scope.functions[name.key].parameters)
        match name:
            case Sym(_, (t.Mul((rows, columns), "times"),)):
                bare = replace(name, sub=())
                if bare.key not in scope.names and bare not in self.constants:
                    self.context.scope = scope.plus(shapes={bare.key: (rows, columns)})
                return self(bare)
            case Sym("1", (size,)):
                self.context.scope = scope.plus(shapes={name.key: (size, build.ONE)})
            case Sym("I" | "E", (Sym("n" | "m" | "d" | "p" | "N"),), ""):
                return build.IDENTITY
            case Sym("I", (t.Num(size),), "") if size in range(2, 10):
                return term_of(Mat.identity(int(size)), scope)
            case Sym(_, _, "prime") if replace(name, accent="").key in scope.names:
                return self._primed(replace(name, accent="")) if name.name in "yf" else name
        return self.constants.get(name, name)

    def _applied(self, head: Sym, args: tuple[Term, ...]) -> Term:
        """k(x) is a product if k is a number; L(x, y) is L if L was written out in x and y."""
        is_looked_up = (
            len(args) == 1
            and head.key in self.scope.names
            and isinstance(args[0], t.Num)
            and args[0].value > 0
            and not self.context.matrix(head)
        )  # t(15)
        if is_looked_up or self.has_bare_moments and head in _MOMENTS:
            return t.Apply(head, args)
        if head.key in self.scope.functions or head.key not in self.scope.names:
            is_factor = len(args) == 1 and head in (Sym("λ"), Sym("k")) and head.key not in self.scope.functions
            return t.Mul((head, *args)) if is_factor else t.Apply(head, args)
        written_in = names_in(self.scope.names[head.key].term)
        if self.scope.names[head.key].value is None and all(each in written_in for each in args):
            return head
        is_factor = len(args) == 1 and (not self.context.names(head).free or bool(self.context.matrix(head)))
        return t.Mul((head, *args)) if is_factor else t.Apply(head, args)

    def _primed(self, body: Term) -> Term:
        if isinstance(body, t.Matrix) or any(each.name.isupper() for each in names_in(body)):
            return build.transpose(body)
        free = self.context.names(body).free
        is_parametric = "x" in self.scope.names and self.context.names(Sym("x")).free == free  # y′ is still by x
        variable = next(iter(free)) if len(free) == 1 and not is_parametric else Sym("x")
        return t.Deriv(body, (variable,), "d") if variable in free else t.Call("prime", (body,))


def _double_factorial(term: Term) -> Term:
    if isinstance(term, t.Num) and term.value in range(1, 100):
        return build.term(prod(range(int(term.value), 0, -2)))
    return t.Apply(Sym("‼"), (term,))


def _with_moments(factors: tuple[Term, ...]) -> tuple[Term, ...]:
    """EXY · DZ is E(XY) · D(Z)."""
    grouped: list[Term] = []
    is_open = False
    for factor in factors:
        is_random = all(name.name in _RANDOM for name in names_in(factor)) and isinstance(factor, Sym | t.Pow)
        if (
            (is_random or isinstance(factor, t.Add))
            and grouped
            and grouped[-1] in _MOMENTS
            and isinstance(head := grouped[-1], Sym)
        ):
            grouped[-1], is_open = t.Apply(head, (factor,)), True
        elif is_random and is_open and isinstance(moment := grouped[-1], t.Apply):
            grouped[-1] = replace(moment, args=(build.mul(*moment.args, factor),))
        else:
            grouped, is_open = [*grouped, factor], False
    return tuple(grouped)


def _part_of(number: Term, part: str) -> Term:
    conjugate, two = build.call("conj", number), build.term(2)
    if part == "Re":
        return t.Frac(t.Add((number, conjugate)), two)
    return t.Frac(build.minus(number, conjugate), t.Mul((two, t.Const("i"))))


def _is_upper_index(base: Sym, index: Term) -> bool:
    """A bold vector has no powers, so xᵗ is one of a sequence. A Greek letter is a label on anything bold."""
    is_vector = base.name.islower() and index != build.term(2) and not build.is_negative(index)
    return base.bold and (is_vector or isinstance(index, Sym) and not index.name.isascii())


def _applied_in(term: Term) -> bool:
    return isinstance(term.args[0] if isinstance(term, t.Call) and term.name == "transpose" else term, t.Apply)


def _next_product(index: Sym, factors: tuple[Term, ...]) -> int:
    """Where another product over the same index begins, and so this one ends."""
    return next((k for k, factor in enumerate(factors) if isinstance(factor, t.Big) and factor.index == index), 0)


def _is_phase(term: Term) -> bool:
    """In e^{ix} the i is imaginary even beside an inequality, where it is otherwise a number."""
    match term:
        case t.Pow(Sym("e") | t.Const("e"), exponent) | t.Call("exp", (exponent,)):
            return _I in names_in(exponent)
    return False


def _shows_euler(term: Term) -> bool:
    match term:
        case t.Pow(Sym("e", (), ""), exponent):
            return exponent != build.term(2)
        case t.Call("ln" | "log", args):
            return _E in names_in(*args)
        case t.Integral(_, lower, upper):
            return _E in names_in(*filter(None, (lower, upper)))
    return isinstance(term, t.Limit)
