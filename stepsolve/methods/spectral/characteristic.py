"""The characteristic polynomial, expanded and factored, and its roots."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import starmap
from math import floor

from stepsolve.exact.decide import rounded
from stepsolve.exact.factoring import factorise
from stepsolve.exact.generators import Symbol, symbol
from stepsolve.exact.numbers import ONE, ZERO, Scalar, coefficients, horner, numerator, parts, symbols, total
from stepsolve.exact.radicals import roots_of
from stepsolve.exact.trigonometry import angles, forms
from stepsolve.messages.errors import Undecided
from stepsolve.methods import arithmetic
from stepsolve.methods.arithmetic import Matrix, Rows
from stepsolve.methods.linear.cofactors import is_triangular
from stepsolve.methods.linear.determinant import determinant
from stepsolve.methods.roots import Listed, listed_roots
from stepsolve.methods.worksheet import Worksheet, alike
from stepsolve.model import build as b
from stepsolve.model.claims import Chain, Define, chain, define
from stepsolve.model.steps import Work, say
from stepsolve.model.terms import Apply, Sym, Term
from stepsolve.model.theorems.spectral import Eigenvalues, IrreducibleFactor, NoRationalRoot, SignChanges
from stepsolve.questions.spectral import Characteristic, Polynomial

_LARGEST_EXPANDED = 4  # a larger dense determinant in λ is not worked by cofactors
_MOST_TRIALS = 8  # of rational roots to show


@dataclass(frozen=True, slots=True)
class Spectrum:
    """A matrix with its characteristic polynomial. ``head`` is the polynomial's name, where it was given one."""

    matrix: Term
    rows: Matrix
    unknown: Symbol
    polynomial: Scalar
    head: Sym | None
    roots: list[Listed]

    @property
    def named(self) -> list[tuple[Listed, Sym]]:
        """Each eigenvalue once for each time that it occurs, with that occurrence's name."""
        return [(root, name) for root in self.roots for name in root.names]

    @property
    def determinant(self) -> Scalar:
        return coefficients(self.polynomial, self.unknown)[0] * (-ONE) ** len(self.rows)


def shifted(rows: Matrix, value: Scalar) -> Rows:
    """λI − A."""
    return [[value - entry if i == j else -entry for j, entry in enumerate(row)] for i, row in enumerate(rows)]


def shifted_term(matrix: Term, value: Term) -> Term:
    return b.sub(b.mul(value, b.IDENTITY), matrix)


def _by_traces(rows: Matrix) -> tuple[list[Scalar], list[Scalar]]:
    """The traces of the powers, and from them by Newton's identities the coefficients, highest first."""
    power, traces = rows, list[Scalar]()
    found: list[Scalar] = [ONE]
    for k in range(1, len(rows) + 1):
        traces.append(total(row[i] for i, row in enumerate(power)))
        found.append(-arithmetic.dot(reversed(found), traces) / k)
        power = arithmetic.product(power, rows) if k < len(rows) else power
    return traces, found


def polynomial_of(rows: Matrix, unknown: Symbol) -> Scalar:
    return horner(reversed(_by_traces(rows)[1]), unknown.value())


def monic_factors(polynomial: Scalar, unknown: Symbol) -> list[tuple[Scalar, int]]:
    """Over Q if the coefficients are rational; otherwise a linear factor for each root, if those can be found."""
    is_rational = all(isinstance(each, Fraction) for each in coefficients(polynomial, unknown))
    if symbols(polynomial) == {unknown} and not is_rational and not angles(polynomial, fixed=True):
        try:
            return [(unknown.value() - root, count) for root, count in roots_of(polynomial, unknown)]
        except Undecided:
            return [(polynomial / coefficients(polynomial, unknown)[-1], 1)]
    ways = ([pair for pair in factorise(form)[1] if unknown in symbols(pair[0])] for form in forms(polynomial))
    found = max(ways, key=lambda factors: sum(count for _, count in factors))
    monic = [(each / coefficients(each, unknown)[-1], count) for each, count in found]

    def order(pair: tuple[Scalar, int]) -> tuple[int, Fraction]:
        terms = coefficients(pair[0], unknown)
        return len(terms) - (terms[0] == 0), terms[0] if isinstance(terms[0], Fraction) else ZERO

    return sorted(monic, key=order)


def in_powers(sheet: Worksheet, polynomial: Scalar, unknown: Symbol) -> Term:
    """Collected by powers of the unknown, highest first."""
    terms = list(enumerate(coefficients(polynomial, unknown)))[::-1]

    def power(k: int, weight: Scalar) -> Term:
        if not k or len(parts(weight)[0]) == 1 and angles(weight, fixed=True):  # 2λ cos t, with the cosine last
            return sheet.term(weight * unknown.value() ** k)
        return b.mul(sheet.term(weight), b.power(unknown.name, k))

    return b.add(*starmap(power, terms))


def factored(sheet: Worksheet, polynomial: Scalar, unknown: Symbol) -> Term:
    return b.mul(
        *(b.power(in_powers(sheet, each, unknown), count) for each, count in monic_factors(polynomial, unknown))
    )


def write_polynomial(sheet: Worksheet, matrix: Term, rows: Matrix, unknown: Symbol) -> tuple[Scalar, Sym | None]:
    """Write |λI − A| worked out. It is given a name if it has roots that square roots do not reach."""
    traces, found = _by_traces(rows)
    polynomial = horner(reversed(found), unknown.value())
    factors = monic_factors(polynomial, unknown)
    is_long = any(len(coefficients(each, unknown)) > 3 for each, _ in factors) and symbols(polynomial) == {unknown}
    head = sheet.fresh("p", "q") if is_long else None
    sheet.reserve(*([head] if head else []))
    start = [*([Apply(head, (unknown.name,))] if head else []), b.det(shifted_term(matrix, unknown.name))]
    ends = [in_powers(sheet, polynomial, unknown), factored(sheet, polynomial, unknown)]
    sparse = is_triangular(rows) or 3 * sum(each != 0 for row in rows for each in row) <= 7 * len(rows) <= 42
    if len(rows) > _LARGEST_EXPANDED and not sparse:
        line = _by_newton(sheet, matrix, traces, found, unknown, start).then("=", ends[0]).then("=", ends[1])
        sheet.note(None, Define(line) if head else line)
        return polynomial, head
    method = "elimination" if len(factors) > 1 or factors[0][1] > 1 else "cofactor"
    work = determinant(sheet, shifted(rows, unknown.value()), *start, method=method, short=True, expand=True)
    line = _ending_in(work.chain, sheet, polynomial, *ends)
    with sheet.inside(say("spectral.polynomial", how=work.how), Define(line) if head else line):
        work.write_minors(sheet)
    return polynomial, head


def _ending_in(line: Chain, sheet: Worksheet, polynomial: Scalar, expanded: Term, product: Term) -> Chain:
    """The chain with its last lines written by powers of λ, and with monic factors."""
    tidy, was_expanded = (sheet.term(polynomial), sheet.factored(polynomial)), sheet.term(polynomial) in line.terms
    while len(line.terms) > 2 and line.terms[-1] in tidy:
        line = Chain(line.terms[:-1], line.links[:-1])
    for each in (expanded, product) if was_expanded else (product,):
        line = line if alike(line.terms[-1], each) else line.then("=", each)
    return line


def _by_newton(
    sheet: Worksheet, matrix: Term, traces: list[Scalar], found: list[Scalar], unknown: Symbol, start: list[Term]
) -> Chain:
    s, c = sheet.fresh("s", "t").name, sheet.fresh("c", "d").name
    sheet.reserve(Sym(s), Sym(c))
    size = len(traces)
    sums = [define(b.sym(s, k), b.call("tr", b.power(matrix, k)), sheet.term(x)) for k, x in enumerate(traces, 1)]
    sheet.step("spectral.traces", *sums)
    lines = []
    for k in range(1, size + 1):
        inside = b.add(b.sym(s, k), *(b.mul(b.sym(c, j), b.sym(s, k - j)) for j in range(1, k)))
        lines.append(define(b.sym(c, k), b.neg(b.mul(Fraction(1, k), inside)), sheet.term(found[k])))
    sheet.note("spectral.newton", *lines)
    named = (b.mul(b.sym(c, k), b.power(unknown.name, size - k) if k < size else 1) for k in range(1, size + 1))
    return chain(*start, b.add(b.power(unknown.name, size), *named))


def write_eigenvalues(sheet: Worksheet, matrix: Term, rows: Matrix, letter: str = "λ") -> Spectrum:
    unknown = symbol(sheet.fresh(letter, "μ", "ν"))
    polynomial, head = write_polynomial(sheet, matrix, rows, unknown)
    product = factored(sheet, polynomial, unknown)
    claim, roots = listed_roots(sheet, polynomial, unknown, shown=Apply(head, (unknown.name,)) if head else product)
    spectrum = Spectrum(matrix, rows, unknown, polynomial, head, roots)
    if not head:
        sheet.note(Eigenvalues(matrix, unknown.name, claim.equation.terms[0], "spectral.roots"), claim)
        return spectrum
    with sheet.inside(IrreducibleFactor(matrix)):
        if [count for _, count in monic_factors(polynomial, unknown)] == [1]:
            _write_search(sheet, spectrum, head)
        sheet.note(Eigenvalues(matrix, unknown.name, claim.equation.terms[0], "spectral.named-roots"), claim)
    return spectrum


def _write_search(sheet: Worksheet, spectrum: Spectrum, head: Sym) -> None:
    """For an irreducible polynomial: the rational candidates that fail, and the sign changes about the real roots."""
    terms = coefficients(spectrum.polynomial, spectrum.unknown)

    def values(points: list[Fraction]) -> list[Chain]:
        return [chain(Apply(head, (b.term(at),)), sheet.term(horner(terms, at))) for at in points]

    constant = abs(parts(coefficients(numerator(spectrum.polynomial), spectrum.unknown)[0])[0][()])
    divisors = [k for k in range(1, constant + 1) if constant % k == 0] if constant < 1000 else []
    if arithmetic.is_whole(terms) and 0 < 2 * len(divisors) <= _MOST_TRIALS:
        candidates = [ONE * k * side for k in divisors for side in (1, -1)]
        sheet.note(NoRationalRoot(spectrum.matrix), *values(candidates), detail="normal")
    real = [floor(rounded(each.value, 60)[0]) for each in spectrum.roots if each.root and each.root.real]
    ends = sorted({Fraction(k + side) for k in real for side in (0, 1)})
    changes = SignChanges(tuple((b.applied(head, k), b.applied(head, k + 1)) for k in real))
    if 0 < len(set(real)) == len(real) <= _LARGEST_EXPANDED and max(map(abs, real)) < 10**6:
        sheet.note(changes, *values(ends), detail="normal")


def charpoly(sheet: Worksheet, goal: Characteristic) -> Work:
    name, rows, unknown = goal.matrix.name, goal.matrix.rows, symbol(sheet.fresh("λ", "μ", "t"))
    polynomial, _ = write_polynomial(sheet, name, rows, unknown)
    descending = coefficients(polynomial, unknown)[::-1]
    sheet.answer(Polynomial(unknown.name, tuple(map(sheet.term, descending))))
    if len(rows) > 1:
        diagonal = [sheet.term(row[k]) for k, row in enumerate(rows)]
        sheet.check("charpoly.check", chain(b.call("tr", name), b.plus(*diagonal), sheet.term(ZERO - descending[1])))
    return sheet.work("charpoly.title")
