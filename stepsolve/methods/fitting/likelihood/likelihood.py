"""The likelihood of a sample of any size, its logarithm and its derivative, in terms of sums over the sample."""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction

import sympy as sp

from stepsolve.exact.bridge import from_sympy, to_sympy
from stepsolve.exact.expressions import expr_of, term_of
from stepsolve.exact.numbers import Scalar, total
from stepsolve.limits import within
from stepsolve.methods.fitting.likelihood.densities import Density, Expr
from stepsolve.methods.fitting.notation import over_product, over_rows
from stepsolve.methods.fitting.samples import Column, moment
from stepsolve.model import build as b
from stepsolve.model.terms import Const, Sym, Term, substitute

_SUM = "ϡ"  # stands for a sum while SymPy works, and sorts after every letter in use


@dataclass(frozen=True, slots=True)
class Peak:
    """The derivative is factor × (value − θᵏ), where k is ``power``."""

    value: Expr
    power: Fraction
    factor: Expr


class Likelihood:
    def __init__(self, density: Density, count: Sym) -> None:
        self.density, self.count, self.n = density, count, expr_of(count)
        self.sums: dict[Expr, Expr] = {}  # the symbol that stands for the sum of each function of x

    def summed(self, expr: Expr) -> Expr:
        """The sum of a function of x over the sample."""
        result = sp.S.Zero
        for summand in sp.Add.make_args(expr):
            outside, inside = summand.as_independent(self.density.x, as_Add=False)
            if not summand.has(self.density.x):
                result += self.n * summand
            else:
                result += outside * self.sums.setdefault(inside, expr_of(b.sym(_SUM, len(self.sums))))
        return result

    def sums_in(self, *exprs: Expr) -> list[Expr]:
        """The functions of x whose sums are used."""
        return [body for body, name in self.sums.items() if any(each.has(name) for each in exprs)]

    def entry(self, expr: Expr) -> Term:
        return self.density.at_entry(term_of(expr))

    def shown(self, expr: Expr, values: dict[Expr, Term] | None = None) -> Term:
        """With ``values`` for n and the sums, the line with the numbers put in."""
        named = {name: over_rows(self.entry(body), self.count) for body, name in self.sums.items()}
        return substitute(term_of(expr), {term_of(name): each for name, each in (named | (values or {})).items()})

    def product(self) -> Term:
        """The likelihood, with the powers of each base collected."""
        x, above, below = self.density.x, list[Term](), list[Term]()
        for base, exponent in sorted(self.density.powers.items(), key=lambda pair: pair[0].has(x)):
            if base.has(x) and exponent.has(x):
                above.append(over_product(b.power(self.entry(base), self.entry(exponent)), self.count))
                continue
            raised = exponent if base.has(x) else self.summed(exponent)
            shown = over_product(self.entry(base), self.count) if base.has(x) else term_of(base)
            if base != sp.E and all(each.could_extract_minus_sign() for each in sp.Add.make_args(raised)):
                below.append(b.power(shown, self.shown(-raised)))
            else:
                above.append(b.power(Const("e") if base == sp.E else shown, self.shown(raised)))
        return b.frac(b.mul(*above), b.mul(*below))

    def logarithm(self) -> Term:
        x, summands = self.density.x, []
        for base, exponent in self.density.powers.items():
            log = b.ONE if base == sp.E else b.call("ln", self.entry(base))
            if not base.has(x):
                summands.append(b.mul(self.shown(self.summed(exponent)), log))
            elif exponent.has(x):
                summands.append(over_rows(b.mul(self.entry(exponent), log), self.count))
            elif exponent.is_Add and all(each.could_extract_minus_sign() for each in exponent.args):
                summands.append(b.neg(b.mul(term_of(-exponent), over_rows(log, self.count))))
            else:
                summands.append(b.mul(term_of(exponent), over_rows(log, self.count)))
        return b.add(*summands)

    def score(self) -> list[Expr]:
        """The derivative of each summand of the logarithm."""
        x, theta, found = self.density.x, self.density.theta, []
        for base, exponent in self.density.powers.items():
            if base.has(x):
                found.append(self.summed((exponent * sp.log(base)).diff(theta)))
                continue
            found.append(self.summed(self._apart(exponent.diff(theta))) * sp.log(base))
            if base.has(theta):
                found.append(sp.Mul(self.summed(exponent), base.diff(theta), 1 / base))
        return [each for each in found if each != 0]

    def _apart(self, expr: Expr) -> Expr:
        """With only those brackets opened that hold the parameter together with x."""
        x, theta = self.density.x, self.density.theta
        summands = sp.Add.make_args(expr)
        return sp.Add(*(sp.expand(e) if e.as_independent(x, as_Add=False)[1].has(theta) else e for e in summands))

    def peak(self, score: Expr) -> Peak | None:
        """Where the derivative is zero, if a factor that holds the data is linear in a power of the parameter."""
        theta, t = self.density.theta, sp.Dummy(positive=True)
        if any(body.has(theta) for body in self.sums_in(score)):
            return None
        for k in map(sp.S, (1, 2, sp.Rational(1, 2), 3, 4)):
            in_t = sp.factor(score.subs(theta, t ** (1 / k)))
            moving = [each for each in sp.Mul.make_args(in_t) if each.has(t) and self.sums_in(each)]
            if len(moving) == 1 and moving[0].is_polynomial(t) and sp.degree(moving[0], t) == 1:
                value = sp.factor(-moving[0].subs(t, 0) / moving[0].diff(t))
                factor = sp.factor(-in_t / moving[0] * moving[0].diff(t)).subs(t, t**k).subs(t, theta)
                if k == 1 and sp.expand(value).as_coeff_Add()[0]:
                    value = sp.expand(value)  # −1 − n/S, rather than (−n − S)/S
                return Peak(value, Fraction(k.p, k.q), factor)
        return None

    def sum_at(self, body: Expr, sample: Column) -> Scalar:
        x = self.density.x
        if body.is_Pow and body.base == x and body.exp.is_Integer and body.exp > 0 or body == x:
            return moment(*[sample] * int(sp.degree(body, x)))
        within("sum-terms", len(sample))
        return total(k * from_sympy(body.subs(x, to_sympy(each))) for each, k in Counter(sample.values).items())
