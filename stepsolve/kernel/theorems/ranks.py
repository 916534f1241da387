"""The rank of a matrix that has no entries, and the solutions of Ax = b that it governs."""

from stepsolve.kernel.core.citing import Place, checks, require
from stepsolve.kernel.facts import formulas as c
from stepsolve.kernel.facts.formulas import Formula
from stepsolve.kernel.facts.grounds import Grounds, infers, links_of, only_equation
from stepsolve.kernel.theorems.deductions import has_independent_columns, is_invertible
from stepsolve.meaning.setting import Shape, measured, rank
from stepsolve.meaning.words import Sum
from stepsolve.model import build as b
from stepsolve.model import facts as f
from stepsolve.model.claims import Sign, relation
from stepsolve.model.terms import Mul, Term
from stepsolve.model.theorems import ranks as said
from stepsolve.model.theorems.deductions import Inference


@checks(said.RanksCompared)
def _(theorem: said.RanksCompared, at: Place) -> None:
    grounds, pairs = Grounds.at(at), ((theorem.matrix, theorem.rank), (theorem.augmented, theorem.augmented_rank))
    require(all(grounds.relates(rank(matrix), "=", count) for matrix, count in pairs), "the ranks")


def require_by_law(theorem: Inference, grounds: Grounds, *law: Formula) -> None:
    """Each sign of each conclusion follows from the premises and these instances of the law."""
    links = [link for fact in theorem.conclusions for link in links_of(fact)]
    require(all(grounds.setting.is_scalar(link) and grounds.shows(link, *law) for link in links), "the law")


def _says(grounds: Grounds, left: b.Like, sign: Sign, right: b.Like) -> Formula:
    return grounds.of_atoms(relation(left, sign, right))


def _shape(matrix: Term, grounds: Grounds) -> Shape:
    shape = grounds.setting.shape(matrix)
    require(shape, "a matrix")
    assert shape
    return shape


def _same_ranks(theorem: Inference, grounds: Grounds, matrix: Term) -> list[Formula]:
    """Whatever has a rank in the conclusions and equals the matrix has its rank."""
    ranks = measured((term for fact in theorem.conclusions for term in f.terms_of(fact)), "rank")
    equal: list[Term] = [own for own in ranks if grounds.are_equal(own.args[0], matrix)]
    if _is_regular_multiple(grounds.algebra(matrix)):
        equal.append(_shape(matrix, grounds)[0])
    return [_says(grounds, own, "=", rank(matrix)) for own in equal]


def _is_regular_multiple(words: Sum) -> bool:
    """Of the identity."""
    return set(words) == {()} and c.zero(words[()]) == c.FALSE


@infers(said.RankKept)
def _(theorem: said.RankKept, grounds: Grounds) -> None:
    left, right = theorem.left, theorem.right
    if theorem.wording == "rank-invertible":
        require(all(is_invertible(own, grounds) for own in (left, right) if own), "invertible factors")
    require(not left or has_independent_columns(left, grounds), "independent columns")
    has_independent_rows = not right or is_invertible(right, grounds)
    require(has_independent_rows or right and grounds.relates(rank(right), "=", _shape(right, grounds)[0]), "the rows")
    product = Mul(tuple(filter(None, (left, theorem.middle, right))))
    kept = _says(grounds, rank(product), "=", rank(theorem.middle))
    require_by_law(theorem, grounds, kept, *_same_ranks(theorem, grounds, product))


@infers(said.RankOfProduct)
def _(theorem: said.RankOfProduct, grounds: Grounds) -> None:
    left, right, product = rank(theorem.left), rank(theorem.right), Mul((theorem.left, theorem.right))
    inner = _shape(theorem.left, grounds)[1]
    require(inner == _shape(theorem.right, grounds)[0], "the sizes")
    if theorem.wording in ("rank-zero-product", "rank-null-vectors"):
        require(grounds.are_equal(product, b.ZERO_MATRIX), "a product of zero")
        law = [_says(grounds, b.plus(left, right), "<=", inner)]
    elif theorem.wording in ("rank-product", "rank-part"):
        law = [_says(grounds, rank(product), "<=", own) for own in (left, right)]
    else:
        law = [_says(grounds, b.plus(left, right), "<=", b.plus(rank(product), inner))]
    require_by_law(theorem, grounds, *law, *_same_ranks(theorem, grounds, product))


@infers(said.RankOfSum)
def _(theorem: said.RankOfSum, grounds: Grounds) -> None:
    total, both = b.plus(theorem.left, theorem.right), b.plus(rank(theorem.left), rank(theorem.right))
    require_by_law(theorem, grounds, _says(grounds, rank(total), "<=", both), *_same_ranks(theorem, grounds, total))


@infers(said.RankOfGram)
def _(theorem: said.RankOfGram, grounds: Grounds) -> None:
    matrix, turned = theorem.matrix, b.transpose(theorem.matrix)
    products = Mul((matrix, turned)), Mul((turned, matrix))
    if theorem.wording == "rank-gram":
        require_by_law(theorem, grounds, *(_says(grounds, rank(own), "=", rank(matrix)) for own in products))
    else:
        require(grounds.relates(rank(matrix), ">=", 1), "a matrix that is not zero")
        require_by_law(theorem, grounds, _says(grounds, b.call("tr", products[0]), ">", 0))


@infers(said.RankOfAdjugate)
def _(theorem: said.RankOfAdjugate, grounds: Grounds) -> None:
    own, other, order = rank(theorem.matrix), rank(b.call("adj", theorem.matrix)), _shape(theorem.matrix, grounds)[0]
    ways = (
        (_says(grounds, own, "=", order), _says(grounds, other, "=", order)),
        (_says(grounds, own, "=", b.minus(order, 1)), _says(grounds, other, "=", 1)),
        (_says(grounds, own, "<=", b.minus(order, 2)), _says(grounds, other, "=", 0)),
    )
    require_by_law(theorem, grounds, c.any_of(map(c.all_of, ways)))


@infers(said.RankAndDeterminant)
def _(theorem: said.RankAndDeterminant, grounds: Grounds) -> None:
    order = grounds.setting.order(theorem.matrix)
    require(order, "a square matrix")
    assert order
    is_singular = _says(grounds, b.det(theorem.matrix), "=", 0)
    singular = is_singular, _says(grounds, rank(theorem.matrix), "<=", b.minus(order, 1))
    regular = c.negated(is_singular), _says(grounds, rank(theorem.matrix), "=", order)
    require_by_law(theorem, grounds, c.any_of(map(c.all_of, (singular, regular))))


@infers(said.RankOfOuterProducts)
def _(theorem: said.RankOfOuterProducts, grounds: Grounds) -> None:
    words = grounds.algebra(theorem.matrix)
    require(all(any(letter.shape[1] == b.ONE for letter in word) for word in words), "outer products")
    require_by_law(theorem, grounds, _says(grounds, rank(theorem.matrix), "<=", len(words)))


@infers(said.SolutionSet)
def _(theorem: said.SolutionSet, grounds: Grounds) -> None:
    matrix, basis, particular = theorem.matrix, theorem.basis, theorem.particular
    chain = only_equation(theorem)
    unknown, *forms = chain.terms
    require(all(link.sign == "=" for link in chain.links) and not grounds.is_concrete(unknown), "an unknown")
    require(grounds.algebra.are_equal(Mul((matrix, unknown)), theorem.right), "the equation")
    require(grounds.algebra.are_equal(Mul((matrix, particular)) if particular else b.ZERO, theorem.right), "Aη = b")
    require(all(grounds.algebra.are_equal(Mul((matrix, own)), b.ZERO) for own in basis), "Aξ = 0")
    require(not basis or grounds.shows(f.Independence(basis)), "independence")
    require(grounds.relates(b.plus(rank(matrix), len(basis)), "=", _shape(matrix, grounds)[1]), "the rank")
    require(grounds.is_fresh(*theorem.constants), "fresh constants")
    multiples = (Mul(pair) for pair in zip(theorem.constants, basis, strict=True))
    general = b.add(particular or b.ZERO, *multiples)
    require(all(grounds.are_equal(own, general) for own in forms), "the general solution")
