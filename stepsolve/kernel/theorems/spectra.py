"""What facts say of eigenvalues, and what eigenvalues say of a matrix."""

from collections.abc import Sequence
from itertools import combinations, combinations_with_replacement

from stepsolve.exact.decide import is_real
from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import coefficients, symbols
from stepsolve.exact.radicals import roots_of
from stepsolve.kernel.core.citing import Place, checks, require
from stepsolve.kernel.facts import formulas as c
from stepsolve.kernel.facts.grounds import Grounds, infers, links_of, only_equation, sole
from stepsolve.kernel.facts.reals import is_impossible
from stepsolve.kernel.theorems.deductions import is_invertible
from stepsolve.kernel.theorems.ranks import require_by_law
from stepsolve.meaning.setting import beside, count_of, rank, shifted
from stepsolve.meaning.spectral import StandIn
from stepsolve.model import build as b
from stepsolve.model import facts as f
from stepsolve.model.claims import relation
from stepsolve.model.terms import Mul, Sym, Term, substitute
from stepsolve.model.theorems import spectra as said


@checks(said.AreSymmetric)
def _(theorem: said.AreSymmetric, at: Place) -> None:
    require(all(Grounds.at(at).shows(f.Property(matrix, "symmetric")) for matrix in theorem.matrices), "symmetry")


def _order(matrix: Term, grounds: Grounds) -> Term:
    order = grounds.setting.order(matrix)
    require(order, "a square matrix")
    assert order
    return order


def _is_eigenvector(matrix: Term, vector: Term, value: Term, grounds: Grounds) -> bool:
    """Or zero."""
    return grounds.are_equal(Mul((matrix, vector)), Mul((value, vector)))


def _are_independent(vectors: Sequence[Term], grounds: Grounds) -> bool:
    listed = (own.vectors for own in grounds.premises if isinstance(own, f.Independence) and own.holds)
    if len(set(vectors)) == len(vectors) and any(set(vectors) <= set(own) for own in listed):
        return True
    if grounds.is_concrete(*vectors):
        return grounds.shows(f.Independence(tuple(vectors)))
    is_long = len(vectors) == 1 and grounds.relates(Mul((b.transpose(vectors[0]), vectors[0])), "!=", 0)
    return is_long or grounds.relates(rank(beside(vectors)), "=", len(vectors))


@infers(said.HasEigenvectors)
def _(theorem: said.HasEigenvectors, grounds: Grounds) -> None:
    root = sole([sole(theorem.conclusions, f.Fact)], f.Eigenvalue)
    require(all(_is_eigenvector(root.subject, own, root.value, grounds) for own in theorem.vectors), "Aξ = λξ")
    require(0 < root.times == len(theorem.vectors) and _are_independent(theorem.vectors, grounds), "independence")


@infers(said.HasNullSpace)
def _(theorem: said.HasNullSpace, grounds: Grounds) -> None:
    root = sole([sole(theorem.conclusions, f.Fact)], f.Eigenvalue)
    matrix = shifted(root.subject, root.value)
    if theorem.wording == "characteristic":
        require(root.times == 1 and grounds.relates(b.det(matrix), "=", 0), "the determinant")
    else:
        require(grounds.relates(b.plus(rank(matrix), root.times), "<=", _order(root.subject, grounds)), "the rank")


@infers(said.AllEigenvalues)
def _(theorem: said.AllEigenvalues, grounds: Grounds) -> None:
    spectrum = sole([sole(theorem.conclusions, f.Fact)], f.Spectrum)
    roots = [own for own in theorem.premises if isinstance(own, f.Eigenvalue) and own.subject == spectrum.subject]
    require(all(grounds.relates(x.value, "!=", y.value) for x, y in combinations(roots, 2)), "different eigenvalues")
    known = [root.value for root in roots for _ in range(root.times)]
    require(len(spectrum.values) == count_of(_order(spectrum.subject, grounds)), "the order")
    require(list(spectrum.values[: len(known)]) == known, "the known eigenvalues")
    require(len(spectrum.values) - len(known) == (theorem.wording != "count"), "how many are left")
    if theorem.wording == "trace":
        trace = grounds.algebra.scalar(b.call("tr", spectrum.subject))
        require(not trace - grounds.algebra.scalar(b.plus(*spectrum.values)), "the trace")
    elif theorem.wording == "determinant":
        require(all(grounds.relates(value, "!=", 0) for value in known), "nonzero eigenvalues")
        require(grounds.relates(b.det(spectrum.subject), "=", b.times(*spectrum.values)), "the determinant")


@infers(said.Annulled)
def _(theorem: said.Annulled, grounds: Grounds) -> None:
    conclusion, unknown = sole(theorem.conclusions, f.Fact), symbol(theorem.unknown)
    polynomial = grounds.value.scalar(theorem.polynomial)
    require(symbols(polynomial) == {unknown}, "a polynomial with numbers")
    terms = enumerate(coefficients(polynomial, unknown))
    at_matrix = b.plus(*(Mul((grounds.plain.written(own), b.power(conclusion.subject, k))) for k, own in terms))
    require(grounds.algebra.are_equal(at_matrix, b.ZERO_MATRIX), "p(A) = O")
    roots = roots_of(polynomial, unknown)
    if theorem.wording == "annulled-simply":
        require(conclusion == f.Property(conclusion.subject, "diagonalizable"), "the conclusion")
        require(all(count == 1 for _, count in roots), "simple roots")
        return
    if theorem.wording == "annulled-real":
        require(f.Property(conclusion.subject, "symmetric") in theorem.premises, "symmetry")
        roots = [(root, count) for root, count in roots if is_real(root)]
    listed = sole([conclusion], f.Among).values
    require(set(map(grounds.value.scalar, listed)) == {root for root, _ in roots}, "the roots")


@infers(said.OnlySpectrum)
def _(theorem: said.OnlySpectrum, grounds: Grounds) -> None:
    among, spectrum = sole(theorem.premises[:1], f.Among), sole([sole(theorem.conclusions, f.Fact)], f.Spectrum)
    require(among.subject == spectrum.subject, "one matrix")
    require(len(spectrum.values) == count_of(_order(among.subject, grounds)), "the order")
    for values in combinations_with_replacement(among.values, len(spectrum.values)):
        if sorted(values, key=repr) != sorted(spectrum.values, key=repr):
            stand_in = StandIn.of(f.Spectrum(among.subject, values), among.subject, theorem.premises)
            assert stand_in
            versions = (stand_in.version_of(fact, grounds.setting, theorem.premises) for fact in theorem.premises[1:])
            require(is_impossible(c.all_of(map(grounds.translated, filter(None, versions)))), "the other lists")


@infers(said.OrderedSpectrum)
def _(theorem: said.OrderedSpectrum, grounds: Grounds) -> None:
    among, spectrum = sole(theorem.premises, f.Among), sole(theorem.conclusions, f.Spectrum)
    letters = [own for own in spectrum.values if isinstance(own, Sym)]
    require(among.subject == spectrum.subject and grounds.is_fresh(*letters), "fresh letters")
    require(len(letters) == len(spectrum.values) == count_of(_order(among.subject, grounds)), "the order")
    require(all(is_real(grounds.value.scalar(own)) for own in among.values), "real eigenvalues")
    law = [c.any_of(grounds.of_atoms(relation(own, "=", root)) for root in among.values) for own in letters]
    law += [grounds.of_atoms(relation(x, ">=", y)) for x, y in combinations(letters, 2)]
    links = [link for fact in theorem.conclusions if fact is not spectrum for link in links_of(fact)]
    require(all(grounds.setting.is_scalar(link) and grounds.shows(link, *law) for link in links), "the conditions")


@infers(said.StandsIn)
def _(theorem: said.StandsIn, grounds: Grounds) -> None:
    stand_in = StandIn.of(theorem.premises[0], theorem.subject, theorem.premises)
    require(stand_in, "a stand-in")
    assert stand_in
    case = Grounds(grounds.goal, grounds.scope, theorem.premises[1:])
    for link in (link for fact in theorem.conclusions for link in links_of(fact)):
        version = stand_in.version_of(link, grounds.setting, theorem.premises) or link
        is_tautology = isinstance(version, f.Relation) and version.chain == relation(
            version.chain.terms[0], "=", version.chain.terms[0]
        )
        require(is_tautology or case.shows(version), "what holds of the stand-in")


@infers(said.HoldsOfStandIn)
def _(theorem: said.HoldsOfStandIn, grounds: Grounds) -> None:
    source, fact, *others = theorem.premises
    stand_in = StandIn.of(source, theorem.subject, others)
    require(stand_in and (stand_in.version_of(fact, grounds.setting, others),) == theorem.conclusions, "the same fact")


@infers(said.RankOfSpectrum)
def _(theorem: said.RankOfSpectrum, grounds: Grounds) -> None:
    spectrum = sole(theorem.premises, f.Spectrum)
    zeros = [own for own in spectrum.values if not grounds.value.scalar(own)]
    require(all(grounds.relates(own, "!=", 0) for own in spectrum.values if own not in zeros), "the nonzero ones")
    is_diagonalizable = f.Property(spectrum.subject, "diagonalizable") in theorem.premises
    require(len(zeros) <= 1 if theorem.wording == "rank-simple" else is_diagonalizable, "enough eigenvectors")
    count = len(spectrum.values) - len(zeros)
    require_by_law(theorem, grounds, grounds.of_atoms(relation(rank(spectrum.subject), "=", count)))


@infers(said.SimpleEigenvalues)
def _(theorem: said.SimpleEigenvalues, grounds: Grounds) -> None:
    kind = sole(theorem.premises, f.Property)
    require(kind == f.Property(kind.subject, "distinct-eigenvalues"), "distinct eigenvalues")
    least = b.minus(_order(kind.subject, grounds), 1)
    require_by_law(theorem, grounds, grounds.of_atoms(relation(rank(kind.subject), ">=", least)))


@infers(said.Transformed)
def _(theorem: said.Transformed, grounds: Grounds) -> None:
    change = theorem.change
    require(is_invertible(change, grounds), "an invertible change")
    for pair in (sole([fact], f.Pair) for fact in theorem.conclusions):
        conjugate = Mul((b.inverse(change) if pair.kind == "similar" else b.transpose(change), pair.left, change))
        commutes = pair.kind == "similar" and grounds.are_equal(Mul((pair.left, change)), Mul((change, pair.right)))
        require(pair.holds and (commutes or grounds.are_equal(conjugate, pair.right)), "the equation")


@infers(said.SameInertia)
def _(theorem: said.SameInertia, grounds: Grounds) -> None:
    pair, inertia = sole(theorem.premises, f.Pair), sole([sole(theorem.conclusions, f.Fact)], f.Inertia)
    require((pair.kind, pair.holds) == ("congruent", True) and inertia.subject in (pair.left, pair.right), "congruence")
    other = pair.right if inertia.subject == pair.left else pair.left
    require(grounds.shows(f.Inertia(other, inertia.positive, inertia.negative)), "the inertia")


def _require_eigenvectors(matrix: Term, pairs: Sequence[tuple[Term, Term]], grounds: Grounds) -> None:
    require(f.Property(matrix, "symmetric") in grounds.premises, "symmetry")
    require(all(_is_eigenvector(matrix, vector, value, grounds) for vector, value in pairs), "Aξ = λξ")


@infers(said.OrthogonalEigenvectors)
def _(theorem: said.OrthogonalEigenvectors, grounds: Grounds) -> None:
    _require_eigenvectors(theorem.matrix, theorem.pairs, grounds)
    (first, value), (second, other) = theorem.pairs
    require(grounds.relates(value, "!=", other), "different eigenvalues")
    require(only_equation(theorem) == relation(Mul((b.transpose(first), second)), "=", 0), "the inner product")


def _eigen_equations(theorem: said.Complement | said.SquareRoot) -> list[tuple[Term, Term, Term]]:
    """The A, ξ and λ of each conclusion Aξ = λξ."""
    triples = []
    for fact in theorem.conclusions:
        ((left, link, right),) = sole([fact], f.Relation).chain.relations()
        require(link.sign == "=" and isinstance(left, Mul) and len(left.factors) == 2, "an equation Aξ = λξ")
        assert isinstance(left, Mul)
        matrix, vector = left.factors
        triples.append((matrix, vector, substitute(right, {vector: b.ONE})))
    return triples


@infers(said.Complement)
def _(theorem: said.Complement, grounds: Grounds) -> None:
    spectrum = sole(theorem.premises, f.Spectrum)
    _require_eigenvectors(spectrum.subject, theorem.pairs, grounds)
    require(_are_independent([vector for vector, _ in theorem.pairs], grounds), "independence")
    left = list(map(grounds.value.scalar, spectrum.values))
    for _, value in theorem.pairs:
        require(grounds.value.scalar(value) in left, "an eigenvalue")
        left.remove(grounds.value.scalar(value))
    for fact, (matrix, vector, value) in zip(theorem.conclusions, _eigen_equations(theorem), strict=True):
        require(
            matrix == spectrum.subject and set(left) == {grounds.value.scalar(value)}, "the eigenvalue that is left"
        )
        require(grounds.are_equal(f.terms_of(fact)[1], Mul((value, vector))), "a multiple of the vector")
        products = (Mul((b.transpose(own), vector)) for own, _ in theorem.pairs)
        require(all(grounds.relates(product, "=", 0) for product in products), "orthogonality")


@infers(said.SquareRoot)
def _(theorem: said.SquareRoot, grounds: Grounds) -> None:
    """(C + √λE)(C − √λE)ξ = 0, and the first factor is invertible."""
    require(f.Property(theorem.matrix, "positive-definite") in theorem.premises, "definiteness")
    for fact, (matrix, vector, value) in zip(theorem.conclusions, _eigen_equations(theorem), strict=True):
        require(matrix == theorem.matrix and grounds.relates(value, ">", 0), "a positive root")
        require(grounds.are_equal(f.terms_of(fact)[1], Mul((value, vector))), "a multiple of the vector")
        require(_is_eigenvector(b.power(matrix, 2), vector, b.power(value, 2), grounds), "C²ξ = λξ")
