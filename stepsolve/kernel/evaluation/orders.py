"""Compare two formulas in a count at one value of it, with seeded numbers for the letters. It can refute, not prove."""

from fractions import Fraction
from random import Random

from stepsolve.exact.decide import rounded
from stepsolve.kernel.algebra.values import Value
from stepsolve.kernel.evaluation.evaluator import Evaluator
from stepsolve.kernel.evaluation.names import Names
from stepsolve.kernel.evaluation.scope import Scope
from stepsolve.model import build as b
from stepsolve.model.terms import Sym, Term

_DIGITS = 20


def agree_at(left: Term, right: Term, counts: dict[Sym, int], scope: Scope) -> bool:
    """Raises Undecided or Undefined if a side has no value there."""

    def seeded(_: Names, name: Sym) -> Value:
        return Fraction(Random(f"{name.key} {sum(counts.values())}").randint(102, 999), 101)

    values: dict[str, Value] = {name.key: Fraction(count) for name, count in counts.items()}
    return not any(rounded(Evaluator(scope, seeded).binding(values).scalar(b.minus(left, right)), _DIGITS))
