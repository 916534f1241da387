"""From facts to facts: the steps of algebra and of logic."""

from dataclasses import replace

from stepsolve.exact.calculus import derivative
from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import ONE, denominator, symbols
from stepsolve.exact.scalars import power
from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.kernel.core.citing import Place, checks, require
from stepsolve.kernel.core.claims import assume, relations
from stepsolve.kernel.evaluation.scope import Definition, Scope
from stepsolve.kernel.facts import formulas as c
from stepsolve.kernel.facts.grounds import CONTRADICTION, Grounds, infers, links_of, only_equation, sole
from stepsolve.kernel.facts.reals import implies, is_impossible
from stepsolve.kernel.facts.translation import has_rank, has_solutions
from stepsolve.meaning import words
from stepsolve.meaning.letters import put
from stepsolve.meaning.setting import beside, is_block, is_explicit, meanings, measured, rank
from stepsolve.model import build as b
from stepsolve.model import facts as f
from stepsolve.model.claims import System, relation
from stepsolve.model.terms import Call, Mul, Pow, Sym, Term, children, names_in
from stepsolve.model.theorems import deductions as said
from stepsolve.questions.facts import Search


@checks(said.Given)
def _(theorem: said.Given, at: Place) -> Scope:
    goal = at.asked(Search)
    entries = {name.key: Definition(term) for name, term in goal.entries.items()}
    scope = at.scope.plus(names=entries, shapes={name.key: shape for name, shape in goal.sizes.items()})
    return Grounds(goal, scope).learning(goal.facts)


@infers(said.MatrixOfForm)
def _(theorem: said.MatrixOfForm, grounds: Grounds) -> None:
    (form,) = (own for own in grounds.goal.forms if own.name == theorem.form)
    value = sole(list(map(f.gist, theorem.conclusions)), f.Value)
    require(value.name == form.matrix and len(theorem.conclusions) == 1, "the name of the matrix")
    vector = b.column(form.variables)
    require(grounds.shows(f.Property(value.term, "symmetric")), "symmetry")
    gap = grounds.value.scalar(Mul((b.transpose(vector), value.term, vector))) - grounds.value.scalar(form.term)
    require(not gap and not set(names_in(value.term)) & set(form.variables), "the form")


@infers(said.Means)
def _(theorem: said.Means, grounds: Grounds) -> None:
    meant = list(meanings(sole(theorem.premises, f.Fact), grounds.setting))
    require(all(f.gist(fact) in meant for fact in theorem.conclusions), "the definition")


def has_independent_columns(matrix: Term, grounds: Grounds) -> bool:
    shape = grounds.setting.shape(matrix)
    said_so = [own for own in grounds.premises if isinstance(own, f.Independence) and own.holds]
    if not shape or any(beside(fact.vectors) == matrix for fact in said_so):
        return bool(shape)
    return shape[0] == shape[1] and is_invertible(matrix, grounds) or grounds.relates(rank(matrix), "=", shape[1])


def is_invertible(matrix: Term, grounds: Grounds) -> bool:
    match matrix:
        case Pow(body, _) | Call("transpose" | "adj", (body,)) if is_invertible(body, grounds):
            return True
    if not (order := grounds.setting.order(matrix)):
        return False
    if {f.Property(matrix, "invertible"), f.Property(matrix, "orthogonal")} & set(grounds.premises):
        return True
    return grounds.relates(b.det(matrix), "!=", 0) or grounds.relates(rank(matrix), "=", order)


def _follows(fact: f.Fact, grounds: Grounds) -> bool:
    match fact:
        case f.Value(chain=chain) | f.Relation(chain) if chain.links[0].sign == "=":
            return _are_equal(*chain.terms, grounds=grounds)
        case f.Property(subject, "symmetric", True):
            return grounds.are_equal(b.transpose(subject), subject)
        case f.Property(subject, "orthogonal", True):
            products = Mul((b.transpose(subject), subject)), Mul((subject, b.transpose(subject)))
            return bool(grounds.setting.order(subject)) and any(grounds.are_equal(own, b.IDENTITY) for own in products)
        case f.Property(subject, "invertible", True):
            return is_invertible(subject, grounds) or _divides_an_invertible(subject, grounds)
        case f.Independence(vectors, True):
            blocks = [own.name for own in grounds.premises if isinstance(own, f.Value) and own.term == beside(vectors)]
            return any(has_independent_columns(own, grounds) for own in (beside(vectors), *blocks))
    return grounds.shows(fact)


def _divides_an_invertible(matrix: Term, grounds: Grounds) -> bool:
    """A premise is XY = cE, for a square X and a number c that is not zero."""
    for fact in (own for own in grounds.premises if isinstance(own, f.Relation) and own.chain.links[0].sign == "="):
        product, result = fact.chain.terms
        if isinstance(product, Mul) and product.factors[0] == matrix and grounds.setting.order(matrix):
            multiple = words.ratio(grounds.plain(result), grounds.plain(b.IDENTITY))
            if multiple is not None and not symbols(multiple) and multiple:
                return True
    return False


def _are_equal(left: Term, right: Term, *, grounds: Grounds) -> bool:
    if grounds.setting.shape(left) or grounds.setting.shape(right):
        return grounds.are_equal(left, right) or _is_inverse(left, right, grounds)
    match left, right:
        case Call("det" | "tr" | "rank" as name, (x,)), Call(other, (y,)) if name == other and grounds.are_equal(x, y):
            return True
    ranks = [own for fact in grounds.premises for own in measured(f.terms_of(fact), "rank") if grounds.is_concrete(own)]
    return grounds.relates(left, "=", right, *map(grounds.rank_by_entries, ranks)) or not grounds.algebra.scalar(
        left
    ) - grounds.algebra.scalar(right)


def _is_inverse(left: Term, right: Term, grounds: Grounds) -> bool:
    """Of square matrices, XY = E is enough for X⁻¹ = Y."""
    is_inverted = isinstance(left, Pow) and left.exponent == b.MINUS_ONE
    return is_inverted and grounds.are_equal(Mul((children(left)[0], right)), b.IDENTITY)


@infers(said.Follows)
def _(theorem: said.Follows, grounds: Grounds) -> None:
    for fact in theorem.conclusions:
        require(all(_follows(link, grounds) for link in links_of(fact)), "the algebra")
        grounds = Grounds(grounds.goal, grounds.scope, (*grounds.premises, f.gist(fact)))


@infers(said.Multiplied)
def _(theorem: said.Multiplied, grounds: Grounds) -> None:
    equation, *others = theorem.premises
    assert isinstance(equation, f.Equation)
    chain = only_equation(theorem)
    require([link.sign for link in (*equation.chain.links, *chain.links)] == ["=", "="], "two equations")
    factors = [own for own in (theorem.left, theorem.right) if own]
    require(all(is_invertible(own.base, grounds) for own in factors if isinstance(own, Pow)), "the inverses")
    algebra = grounds.by_names(others)
    gap = words.less(*map(algebra, equation.chain.terms))
    for_left, for_right = (algebra(own or b.IDENTITY) for own in (theorem.left, theorem.right))
    product = algebra.rules.times(algebra.rules.times(for_left, gap), for_right)
    multiple = words.ratio(words.less(*map(algebra, chain.terms)), algebra.settled(product))
    require(multiple is not None and not symbols(denominator(multiple)), "the product")


@infers(said.Determinants)
def _(theorem: said.Determinants, grounds: Grounds) -> None:
    ((left, link, right),) = sole(theorem.premises, f.Equation).chain.relations()
    order = grounds.setting.order(b.plus(left, right))
    require(link.sign == "=" and order, "equal square matrices")
    values = []
    for side in (left, right):
        multiple = words.ratio(grounds.plain(side), {(): ONE})
        size = grounds.plain.scalar(order or b.ONE)
        values.append(grounds.plain.scalar(b.det(side)) if multiple is None else power(multiple, size))
    for stated in map(grounds.plain.scalar, only_equation(theorem).terms):
        require(not all(value - stated for value in values), "the determinant")


@infers(said.Cancelled)
def _(theorem: said.Cancelled, grounds: Grounds) -> None:
    require(has_independent_columns(theorem.factor, grounds), "independent columns")
    blocks = {own.name: own.term for own in theorem.premises if isinstance(own, f.Value) and is_block(own.term)}
    opened = (f.with_terms(own, lambda term: put(term, blocks)) for own in theorem.premises)
    grounds = Grounds(grounds.goal, grounds.scope, list(opened))
    for fact in (link for own in theorem.conclusions for link in links_of(own)):
        assert isinstance(fact, f.Equation)
        left, right = (Mul((theorem.factor, side)) for side in fact.chain.terms)
        if fact.chain.links[0].sign == "=":
            require(grounds.algebra.are_equal(left, right), "the equation before it is cancelled")
        else:
            unequal = [
                own for own in grounds.premises if isinstance(own, f.Relation) and own.chain.links[0].sign == "!="
            ]
            gap = b.minus(*sole(unequal, f.Relation).chain.terms)
            require(
                fact.chain.links[0].sign == "!=" and grounds.algebra.are_equal(b.minus(left, right), gap), "the gap"
            )


def _assuming(facts: tuple[f.Fact, ...], grounds: Grounds) -> Scope:
    """Conditions on letters alone hold from here on, for every claim."""
    chains = [fact.chain for fact in facts if isinstance(fact, f.Equation) and not grounds.setting.arrays_of(fact)]
    return assume(relations(System(tuple(chains))), grounds.scope)


@infers(said.Solved)
def _(theorem: said.Solved, grounds: Grounds) -> Scope:
    conditions = [link for fact in theorem.conclusions for link in links_of(fact)]
    require(all(grounds.setting.is_scalar(own) and grounds.shows(own) for own in conditions), "the solution")
    return _assuming(theorem.conclusions, grounds)


def covers(alternatives: list[System], grounds: Grounds) -> bool:
    """Whether the premises leave no other possibility."""
    ways = [c.all_of(grounds.of_atoms(relation(*own)) for own in relations(system)) for system in alternatives]
    return implies(grounds.by_atoms(), c.any_of(ways))


@checks(said.Candidates)
def _(theorem: said.Candidates, at: Place) -> None:
    require(covers(list(theorem.alternatives), Grounds.at(at, theorem.premises)), "every possibility")


@checks(said.Examined)
def _(theorem: said.Examined, at: Place) -> None:
    Grounds.at(at, [theorem.fact])


@checks(said.Amounts)
def _(theorem: said.Amounts, at: Place) -> Scope:
    grounds = Grounds.at(at, [theorem.fact])
    conditions = [f.related(chain) for chain in theorem.conditions]
    require(all(map(grounds.has_entries, (theorem.fact, *conditions))), "entries")
    case, own = grounds.by_entries(with_premises=False), grounds.translated(theorem.fact)
    stated = c.all_of(map(grounds.translated, conditions))
    require(implies(c.all_of((case, own)), stated) and implies(c.all_of((case, stated)), own), "the equivalence")
    return grounds.learning(conditions)


@checks(said.Impossible)
def _(theorem: said.Impossible, at: Place) -> Scope:
    grounds = Grounds.at(at, theorem.premises)
    require(is_impossible(grounds.by_atoms()) or is_impossible(grounds.by_entries()), "a contradiction")
    return grounds.learning([CONTRADICTION])


def _equations(facts: tuple[f.Fact, ...], unknown: Sym, grounds: Grounds) -> tuple[Mat, Mat]:
    chains = []
    for fact in facts:
        require(grounds.is_concrete(*grounds.setting.arrays_of(fact) - {unknown}), "coefficients with entries")
        is_symmetry = fact == f.Property(unknown, "symmetric")
        chains.append(relation(b.transpose(unknown), "=", unknown) if is_symmetry else sole([fact], f.Equation).chain)
    require(all(chain.links[0].sign == "=" for chain in chains), "equations")
    return grounds.translated.linear_system(chains, unknown)


@infers(said.AllSolutions)
def _(theorem: said.AllSolutions, grounds: Grounds) -> None:
    """It solves them, and has as many independent directions as the rank leaves."""
    chain = only_equation(theorem)
    unknown, *forms = chain.terms
    assert isinstance(unknown, Sym)
    require(all(link.sign == "=" for link in chain.links) and grounds.is_concrete(*forms), "a value")
    require(grounds.is_fresh(*theorem.constants) and not grounds.is_concrete(unknown), "fresh constants")
    matrix, right = _equations(theorem.premises, unknown, grounds)
    first, *others = map(grounds.translated.matrix, forms)
    require(all(map(first.equals, others)) and first.shape == grounds.setting.counts(unknown), "one value")
    solution, constants = Mat.of([entry] for entry in first), list(map(symbol, theorem.constants))
    directions = [Mat.of([derivative(entry, constant)] for entry in solution) for constant in constants]
    require(symbols(*(entry for own in directions for entry in own)).isdisjoint(constants), "linear in the constants")
    wanted = (
        *map(c.zero, matrix @ solution - right),
        *(c.negated(c.zero(denominator(entry))) for entry in solution),
        has_rank(matrix, matrix.shape[1] - len(constants)),
        has_rank(Mat.beside(directions), len(constants)) if constants else c.TRUE,
    )
    require(implies(grounds.by_entries(with_premises=False), c.all_of(wanted)), "the general solution")


@checks(said.NoSolution)
def _(theorem: said.NoSolution, at: Place) -> Scope:
    grounds = Grounds.at(at, theorem.equations)
    matrix, right = _equations(theorem.equations, theorem.unknown, grounds)
    require(implies(grounds.by_entries(with_premises=False), has_solutions(matrix, right, "none")), "the ranks")
    return grounds.learning([CONTRADICTION])


@infers(said.Lettered)
def _(theorem: said.Lettered, grounds: Grounds) -> None:
    """A symmetric matrix may have a letter twice, and a diagonal one zeros."""
    (value,) = map(f.gist, theorem.conclusions)
    assert isinstance(value, f.Value)
    require(is_explicit(value.term) and grounds.setting.shape(value.term) == grounds.setting.sizes[value.name], "size")
    width = grounds.setting.counts(value.name)[1] or 1
    entries = {divmod(k, width): entry for k, entry in enumerate(children(value.term))}
    if f.Property(value.name, "diagonal") in theorem.premises:
        entries = {(i, j): entry for (i, j), entry in entries.items() if i == j or entry != b.ZERO}
    if f.Property(value.name, "symmetric") in theorem.premises:
        entries = {(i, j): entry for (i, j), entry in entries.items() if i <= j or entry != entries.get((j, i))}
    letters = [entry for entry in entries.values() if isinstance(entry, Sym)]
    require(len(letters) == len(entries) and grounds.is_fresh(*letters), "fresh letters")
    require(not grounds.is_concrete(value.name), "an unknown matrix")


@infers(said.Named)
def _(theorem: said.Named, grounds: Grounds) -> Scope:
    scope = grounds.scope
    for fact in theorem.conclusions:
        name, *forms = sole([fact], f.Equation).chain.terms
        shape = grounds.setting.shape(forms[0])
        require(isinstance(name, Sym) and grounds.is_fresh(name) and shape, "a fresh name")
        require(all(link.sign == "=" for link in sole([fact], f.Equation).chain.links), "a definition")
        require(all(grounds.are_equal(forms[0], own) for own in forms[1:]), "one value")
        scope = scope.plus(shapes={name.key: shape} if shape else {})
    return scope


@infers(said.Chosen)
def _(theorem: said.Chosen, grounds: Grounds) -> Scope:
    require(grounds.goal.any_one, "that one solution is enough")
    for fact in theorem.conclusions:
        first, *others = links_of(fact)
        require(isinstance(first, f.Value) and first.name.key not in grounds.scope.names, "an unknown")
        require(all(map(grounds.shows, others)), "one value")
    return replace(_assuming(tuple(map(f.gist, theorem.conclusions)), grounds), has_choices=True)
