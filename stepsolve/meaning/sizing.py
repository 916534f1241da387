"""The shapes of the names in a set of facts. A guess is refused."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from stepsolve.limits import within
from stepsolve.meaning.arrays import named_sizes
from stepsolve.meaning.conventions import is_capital, kinds_in_notes
from stepsolve.meaning.facts import stated_shapes
from stepsolve.meaning.indexed import places_among
from stepsolve.meaning.setting import Shape, count_of, is_explicit
from stepsolve.meaning.shapes import Fit, Kind, Known, Misfit, best_fits
from stepsolve.messages.errors import InputError
from stepsolve.model import build as b
from stepsolve.model import facts as f
from stepsolve.model.terms import Call, Matrix, Mul, Sym, Term, children, names_in, rebuild, walk

_VECTOR_LETTERS = "αβγξηζ"
_OBLONG = ("real", "scalar", "constant", "vector", "matrix", "full-row-rank", "full-column-rank")
_MOST_TRIES, _MOST_NAMES = 3_000, 60


@dataclass(frozen=True)
class Sized:
    """The rows and columns of each array."""

    sizes: dict[Sym, Shape]
    fit: Fit

    def settled(self, term: Term) -> Term:
        """With bars as a determinant or a length, inner products with a transpose, and tuples of numbers as rows."""
        match term := term if isinstance(term, Sym) else rebuild(term, self.settled):
            case Call("abs" | "norm", (body,)) if 1 in (self.fit(body) or ()):
                return b.sqrt(self._inner(body, body))
            case Call("abs", (body,)) if self.fit(body):
                return b.det(body)
            case Call("inner", (left, right)) | Mul((left, right), "cdot") if self._are_columns(left, right):
                return self._inner(left, right)
            case Mul(factors, "cdot" | "times") if any(map(self.fit, factors)):
                return Mul(factors)
            case Matrix(rows, inline=True) if not any(map(self.fit, children(term))):
                return Matrix(rows)
            case Call("transpose", (Matrix(rows, inline=False) as row,)) if not any(map(self.fit, children(row))):
                return b.matrix(zip(*rows, strict=True))
        return term

    def _are_columns(self, *terms: Term) -> bool:
        return all((self.fit(term) or (0, 0))[1] == 1 for term in terms)

    def _inner(self, left: Term, right: Term) -> Term:
        return Mul((b.transpose(left), right) if self._are_columns(left) else (left, b.transpose(right)))


def as_columns(facts: Sequence[f.Fact]) -> list[f.Fact]:
    """Unless a size is stated, a small letter that was typed as one row is a column, and P = (p₁, p₂) has columns."""
    stated = {fact.subject for fact in facts if isinstance(fact, f.Size)}

    def turned(fact: f.Fact) -> f.Fact:
        match fact:
            case f.Value(name, Matrix((row,), inline=False)) if not is_capital(name) and name not in stated:
                return replace(fact, term=b.column(row))
            case f.Value(name, Matrix((row,), inline=False)) if name not in stated and all(
                map(_has_numbered_name, row)
            ):
                return replace(fact, term=b.side_by_side(*row))
        return fact

    return list(map(turned, facts))


def _has_numbered_name(term: Term) -> bool:
    return any(name.sub for name in names_in(term))


def sized(facts: Sequence[f.Fact], goals: Sequence[Term], squares: Sequence[Term]) -> Sized:
    """``squares`` are goals that must be square."""
    terms = [*goals, *(term for fact in facts for term in f.terms_of(fact))]
    names = names_in(*terms)
    if len(names) > _MOST_NAMES:
        raise InputError("find.too-many-names", most=_MOST_NAMES)
    stated = stated_shapes(facts)
    declared = {fact.name: _shape(fact.term) for fact in facts if isinstance(fact, f.Value) and _is_filled(fact.term)}
    known = Known({name.key: shape for name, shape in {**declared, **stated.sizes}.items()})
    options = _options(facts, terms, names) | {name.key: [kind] for name, kind in stated.kinds.items()}
    options |= {key: ["matrix"] for key in known.declared}

    def fits_of(some: Sequence[f.Fact], wanted: Sequence[Term] = ()) -> list[Fit]:
        def require(fit: Fit) -> None:
            for fact in some:
                _require_fit(fact, fit)
            for goal in wanted:
                _require_square(goal, fit) if goal in squares else _require_bars(goal, fit)
            if fit.renamed():
                raise Misfit

        return best_fits(known, options, require, _MOST_TRIES)

    if not (fits := fits_of(facts, goals)):
        culprit = next((fact for k, fact in enumerate(facts) if not fits_of(facts[: k + 1])), None)
        raise InputError("find.misfit", fact=culprit.source) if culprit else InputError("find.goal-misfit")
    fits = [fit for fit in fits if _scalar_vector_letters(fit) == min(map(_scalar_vector_letters, fits))]
    if doubtful := [name for name in names if len({fit.kinds[name.key] for fit in fits}) > 1]:
        raise InputError("shape.guess", names=[name.spelling for name in doubtful], name=doubtful[0].spelling)
    arrays = [name for name in names if fits[0](name)]
    sizes = named_sizes(fits[0], [*arrays, *(name for name in names if name not in arrays)], stated) if names else {}
    for size in (size for shape in sizes.values() for size in shape):
        within("spectral", count_of(size) or 0)
    return Sized({name: sizes[name.key] for name in arrays}, fits[0])


def _is_filled(term: Term) -> bool:
    return is_explicit(term) and not any(map(is_capital, children(term)))


def _shape(matrix: Term) -> Shape:
    assert isinstance(matrix, Matrix)
    return b.term(len(matrix.rows)), b.term(len(matrix.rows[0]))


def _scalar_vector_letters(fit: Fit) -> int:
    return sum(key[0] in _VECTOR_LETTERS and kind == "scalar" for key, kind in fit.kinds.items())


def _options(facts: Sequence[f.Fact], terms: Sequence[Term], names: Sequence[Sym]) -> dict[str, list[Kind]]:
    """Capitals are matrices, α and its like are vectors, and other small letters go by where they stand."""
    parts = [part for term in terms for part in walk(term)]
    scalars = {*names_in(*filter(_is_filled, parts)), *places_among(terms, names)}
    placed = kinds_in_notes(parts, names, lambda name: name.key, scalars=False)
    vectors = {own for fact in facts if isinstance(fact, f.Independence) for own in fact.vectors}
    columns = (own for part in parts if isinstance(part, Matrix) and part.inline for own in part.rows[0])
    vectors |= {own for own in columns if isinstance(own, Sym) and (own.sub or own.name in "uvwxyz")}
    products = (part.factors for part in parts if isinstance(part, Mul))
    vectors |= {factors[-1] for factors in products if isinstance(factors[-2], Matrix)}

    def kinds(name: Sym) -> list[Kind]:
        if name in scalars:
            return ["scalar"]
        if is_capital(name):
            return ["matrix", "vector"]
        is_vector = name.name in _VECTOR_LETTERS or name in vectors or placed[name.key][0] == "vector"
        return ["vector", "scalar"] if is_vector else ["scalar", "vector"]

    return {name.key: kinds(name) for name in names}


def _require_square(term: Term, fit: Fit) -> None:
    if not fit.square(fit(term)):
        raise Misfit


def _require_bars(term: Term, fit: Fit) -> None:
    """Bars about a matrix are its determinant."""
    fit(term)
    for part in walk(term):
        if isinstance(part, Call) and part.name == "abs" and 1 not in (shape := fit(part.args[0]) or (1,)):
            fit.square((shape[0], shape[-1]))


def _require_fit(fact: f.Fact, fit: Fit) -> None:
    for term in f.terms_of(fact):
        _require_bars(term, fit)
    match fact:
        case f.Value(chain=chain) | f.Relation(chain) | f.Solutions(chain):
            fit.alike(chain.terms)
        case f.Size(subject) if not isinstance(subject, Sym):
            raise Misfit
        case f.Property(subject, quality) if quality not in _OBLONG:
            _require_square(subject, fit)
        case f.Pair(left, right):
            _require_square(b.plus(left, right), fit)
        case f.Spectrum(subject, values):
            _require_square(b.plus(subject, b.call("diag", *values)), fit)
        case f.Inertia(subject) | f.Eigenvalue(subject):
            _require_square(subject, fit)
            fit.alike([*f.terms_of(fact)[1:], b.ONE])
        case f.Independence(vectors) if (fit.alike(vectors) or (0, 0))[1] != 1:
            raise Misfit
    if isinstance(fact, f.Solutions) and fact.unknown and not fit(fact.unknown):
        raise Misfit
