"""Optimization problems, and the certificates that a method hands to the kernel about them.

Numbers in them are scalars of ``stepsolve.exact``. A *lemma* is a value rewritten so that its sign is plain.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal

from stepsolve.model.claims import Chain
from stepsolve.model.terms import Sym, Term

Numbers = tuple[Any, ...]
Kind = Literal["affine", "convex", "concave"]


@dataclass(frozen=True, slots=True, eq=False)
class Program:
    """Each constraint is a single relation. Caches know a program by its identity."""

    objective: Term
    constraints: tuple[Chain, ...]
    variables: tuple[Sym, ...]
    maximize: bool = False


@dataclass(frozen=True, slots=True)
class Shape:
    """Why a term is of its kind: a rule, the shapes of its parts, and the rule's numbers (weights or an exponent)."""

    rule: Literal["affine", "hessian", "sum", "max", "min", "norm", "log-sum-exp", "exp", "ln", "power", "signed"]
    term: Term
    kind: Kind
    parts: tuple[Shape, ...] = ()
    numbers: Numbers = ()


@dataclass(frozen=True, slots=True)
class Piece:
    """Why one more condition keeps a set convex. ``shape`` is that of a function whose sublevel set it cuts out."""

    rule: Literal["sublevel", "implied", "interval", "monotone", "one-sided", "epigraph", "cone"]
    condition: Chain
    shape: Shape | None = None
    helpers: tuple[Term, ...] = ()


@dataclass(frozen=True, slots=True)
class Convexity:
    """A convex set and functions on it, once the variables in ``solved`` are put in terms of the others.

    ``inner`` is a point of the set, away from its boundary where that is possible.
    """

    pieces: tuple[Piece, ...]
    shapes: tuple[Shape, ...]
    lemmas: tuple[Term, ...]
    inner: Numbers | None = None
    solved: tuple[tuple[Sym, Term], ...] = ()


@dataclass(frozen=True, slots=True)
class Supported:
    """The Lagrangian is the sum of the convex shapes with these ``weights``, and perhaps a convex quadratic.

    ``pinning`` weighs the constraints so as to show that the optimum cannot move.
    """

    convexity: Convexity
    weights: Numbers
    pinning: Numbers | None = None


@dataclass(frozen=True, slots=True)
class Growth:
    """A combination of the constraints, in which the ``leads`` (variable, exponent) outgrow every other term."""

    weights: Numbers
    leads: tuple[tuple[int, int], ...]


@dataclass(frozen=True, slots=True)
class Quotient:
    """A variable as a product of powers of bounded monomials, each (constraint, its sign, exponents, power)."""

    variable: int
    factors: tuple[tuple[int, int, tuple[int, ...], Any], ...]


@dataclass(frozen=True, slots=True)
class Factor:
    """A constraint (times ``sign``) makes a product positive, and so puts one factor on this side of zero."""

    variable: int
    side: int
    constraint: int
    sign: int


Bound = Growth | Quotient | Factor


@dataclass(frozen=True, slots=True)
class Exhaustive:
    """The points that matter are bounded, and these are the critical points of every active set.

    ``levels`` are the values on whole curves of them. The last weight of a bound is for "no worse than the optimum".
    """

    bounds: tuple[Bound, ...]
    points: tuple[Numbers, ...]
    levels: Numbers
    lemmas: tuple[Term, ...]


@dataclass(frozen=True, slots=True)
class Inequality:
    """A combination of the constraints, with the objective or without it, whose sign is plain."""

    weights: Numbers
    lemmas: tuple[Term, ...] = ()


@dataclass(frozen=True, slots=True)
class Curve:
    """A point that depends on ``parameter``, which grows without bound."""

    parameter: Sym
    point: Numbers


Certificate = Supported | Exhaustive | Inequality | Curve


@dataclass(frozen=True, slots=True)
class Minimizer:
    """Where the Lagrangian is least, for the multipliers ``names`` that meet the ``conditions``.

    Each of the ``directions`` goes with one of the conditions that are equations: L is linear along it.
    """

    names: tuple[Sym, ...]
    conditions: tuple[Chain, ...]
    directions: tuple[Numbers, ...]
    point: Numbers
    convexity: Convexity


@dataclass(frozen=True, slots=True)
class Attained:
    """With these multipliers the Lagrangian is convex, and is stationary at the point."""

    multipliers: Numbers
    point: Numbers
    support: Supported


@dataclass(frozen=True, slots=True)
class Primal:
    """What settles the program itself: its optimal points, the multipliers of the first, and a certificate."""

    certificate: Certificate | None
    points: tuple[Numbers, ...]
    multipliers: Numbers | None
