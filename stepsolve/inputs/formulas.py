"""Typed functions, equations and constraints, plain or in LaTeX."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import pairwise
from string import ascii_uppercase
from typing import Any

from stepsolve.inputs.entries import entry_term, is_sympy, refuse_words
from stepsolve.meaning.conventions import affine_products, is_capital, plainly_numbers, written_as_arrays
from stepsolve.meaning.functions import functions_among, with_functions
from stepsolve.meaning.letters import euler_notes, put, with_euler
from stepsolve.messages.errors import InputError
from stepsolve.model import build as b
from stepsolve.model.claims import Chain, Implication, Sign, System, relation
from stepsolve.model.steps import Message
from stepsolve.model.terms import Apply, Call, Matrix, Mul, Sym, Term, names_in, rebuild, walk
from stepsolve.syntax.cursor import Dialect
from stepsolve.syntax.tokens import ReadError, narrow
from stepsolve.syntax.typed import Typed
from stepsolve.syntax.vocabulary import GREEK

_HEAD = re.compile(r"\s*[A-Za-z]\w*\s*(?:\([\w\s,{}\\]*\))?\s*=(?!=)")
_TRAILING_STAR = re.compile(r"(?<=[A-Z)])\*(?=\s*(?:$|[)|+=^]))")  # A* with no factor after it is the adjugate
_SUBJECT_TO = re.compile(r"^(?:\\text\{)?\s*(?:s\.\s?t\.|subject to)[\s:}]*")
_NAME = rf"(?:\\?(?:{'|'.join(GREEK)})|[A-Za-zα-ω])_?\{{?\d{{0,2}}\}}?"
_LISTED = re.compile(
    rf"(?P<before>(?:^|[,;\n])\s*)(?P<names>{_NAME}(?:\s*,\s*{_NAME}){{1,30}})"
    r"(?P<bound>\s*(?:[<>]=?|!=|[≤≥⩽⩾≠]|\\[gl](?:t|eq?(?:slant)?))\s*-?[\d./]+)(?=\s*(?:$|[,;\n]))"
)
_AT_MOST = r"\s*(?:<=?|[≤⩽]|\\l(?:t|eq?(?:slant)?))\s*"
_BETWEEN = re.compile(rf"\d{_AT_MOST}{_NAME}\s*,\s*{_NAME}{_AT_MOST}[\d.]+")
_EXPONENT = re.compile(r"[\d.]e[-+]\d+")
_OPEN_EXPONENT = re.compile(r"(?<!\\[a-z])e\^(-?(?:[\d.]+|[a-zα-ω]))([a-zα-ω])(?![a-z(])")  # e^2x
_AND = re.compile(r"(?<=[\w)|}])\s+and\s+|且")
_PROSE = re.compile(
    r"(?<=[\w)|},])\s+(?:and|or|if|for|where|when|with|mod)\s+(?=[\w(|\\])|(?<![\\\w])(?:inf|infty|nan)\b"
)
_ALTERNATIVE = re.compile(
    r"\b(?:or|if|when|otherwise)\b|[或若当]|如果"
)  # relations are only ever read as holding together
_SYMPY_SIGNS: dict[str, Sign] = {"==": "=", "!=": "!=", "<": "<", "<=": "<=", ">": ">", ">=": ">="}


@contextmanager
def _locating(source: Any) -> Iterator[None]:
    try:
        yield
    except ReadError as error:
        raise InputError("input.formula", formula=str(source)[:60], at=error.at + 1, why=error.message) from None


@dataclass(frozen=True, slots=True)
class _Line:
    """One input: text that is ready to be read, or the chain that a SymPy object or a number is."""

    source: Any
    content: str | Chain
    is_term: bool = False


@dataclass(frozen=True, slots=True)
class Formulas:
    """A problem's function and relations, read together, so that a letter has one meaning in all of them."""

    function: Term | None
    relations: tuple[Chain, ...]
    notes: tuple[Message, ...] = ()
    abutting: tuple[tuple[Sym, Sym], ...] = ()
    matrix_factors: tuple[Sym, ...] = ()

    @property
    def terms(self) -> tuple[Term, ...]:
        return (*filter(None, [self.function]), *(side for chain in self.relations for side in chain.terms))

    def with_terms(self, terms: Sequence[Term]) -> "Formulas":
        """The same problem with other terms, in the order of ``terms``."""
        rest = iter(terms)
        function = self.function and next(rest)
        relations = tuple(replace(chain, terms=(next(rest), next(rest))) for chain in self.relations)
        return replace(self, function=function, relations=relations)

    def meaning(self, declared: Collection[Sym] = (), values: Mapping[Sym, Term] | None = None) -> "Formulas":
        """With the values put in, and e settled."""
        terms = with_euler([put(term, values or {}) for term in self.terms], declared)
        return replace(self.with_terms(terms), notes=(*self.notes, *euler_notes(*terms)))

    def in_scalars(self, variables: Collection[Sym] = (), scalars: Collection[Sym] = ()) -> "Formulas":
        """As formulas in numbers. One that is written as of vectors or matrices is refused, and never read so."""
        marked = [*written_as_arrays(self.terms), *self.matrix_factors]
        if arrays := [name for name in dict.fromkeys(marked) if name not in scalars]:
            raise InputError("shape.needs-scalars", names=[name.spelling for name in arrays])
        self._refuse_matrix_products(variables, scalars)
        return self.with_terms(list(map(_barred, self.terms)))

    def _refuse_matrix_products(self, variables: Collection[Sym], scalars: Collection[Sym]) -> None:
        terms = [*filter(None, [self.function]), *(b.minus(*chain.terms) for chain in self.relations)]
        names = names_in(*terms)
        doubtful = set(names) - {*scalars, *plainly_numbers(terms)}
        abutting = [(left, right) for left, right in self.abutting if is_capital(left)]
        for key, pairs in (("matrix-product", affine_products(terms, variables or names)), ("abutting", abutting)):
            for left, right in filter(doubtful.issuperset, pairs):
                raise InputError(f"shape.{key}", left=left.spelling, right=right.spelling)


def _barred(term: Term) -> Term:
    """Of a number, abs(x) is |x|."""
    term = rebuild(term, _barred)
    return Call("abs", term.args) if isinstance(term, Call) and term.name == "absolute" else term


def _read_lines(
    lines: Sequence[_Line], declared: Collection[Sym], of_matrices: bool = False, unnamed: Collection[str] = ()
) -> tuple[list[list[Chain]], Formulas]:
    """Each line's chains, and how they were read. The lines are read twice: first to see which letters have values."""
    named = frozenset([*"r" * (of_matrices and Sym("r") not in declared), *unnamed])
    dialect = Dialect(plain=True, functions=named)
    first = [_parsed(line, dialect) for line in lines]
    valued = {name.name for name in declared}.union(*(reader.standing for reader, _ in first))
    valued |= set(ascii_uppercase if of_matrices else "")
    notes: list[Message] = []

    def settled(term: Term) -> Term:
        return with_functions(_ranked(term) if of_matrices else term, notes, unnamed)

    read = []
    for line, (reader, chains) in zip(lines, first, strict=True):
        with _locating(line.source):
            if functions := functions_among(reader.openings, valued):
                chains = _parsed(line, replace(dialect, functions={*functions, *named}))[1]
            read.append([replace(chain, terms=tuple(map(settled, chain.terms))) for chain in chains])
    abutting = tuple(pair for reader, _ in first for pair in reader.abutting)
    factors = tuple(name for reader, _ in first for name in reader.matrix_factors)
    return read, Formulas(None, (), tuple(notes), abutting, factors)


def _ranked(term: Term) -> Term:
    """r(A) is the rank of a matrix, and r(u, v) that of vectors."""
    match term := rebuild(term, _ranked):
        case Apply(Sym("r" | "R", ()), args):
            return b.call("rank", args[0] if len(args) == 1 else b.side_by_side(*args))
    return term


def _parsed(line: _Line, dialect: Dialect) -> tuple[Typed, list[Chain]]:
    if isinstance(line.content, Chain):
        return Typed("", dialect), [line.content]
    with _locating(line.source):
        refuse_words(line.content, longest=6)
        if word := _PROSE.search(re.sub(r"\\text\w*\s*\{[^{}]*\}", lambda text: "." * len(text[0]), line.content)):
            raise ReadError("input.word", word.start(), word=word[0].strip())
        if power := _OPEN_EXPONENT.search(line.content):
            raise ReadError("read.open-exponent", power.start(), first=power[1], second=power[2])
        reader = Typed(line.content, dialect)
        for token in reader.tokens:
            if token.kind == "text" and _ALTERNATIVE.search(token.text):
                raise ReadError("read.unexpected", token.at, found=token.text[:30])
        if line.is_term:
            return reader, [Chain((reader.whole_term(),), ())]
        statements = reader.all()
    chains: list[Chain] = []
    for statement in statements:
        if isinstance(statement, Implication):
            raise InputError("input.no-relation", formula=str(line.source)[:60])
        chains += statement.chains if isinstance(statement, System) else [statement]
    return reader, chains


def _matrix_line(source: str) -> _Line:
    text = _TRAILING_STAR.sub("^*", narrow(source).strip().strip("$"))
    if re.search(r"[A-Z]\*\s*-", text):
        raise InputError("input.star-minus", formula=source[:60])
    if _TRAILING_STAR.search(narrow(source)) and re.search(r"[A-Z]\*[A-Z(]", text):
        raise InputError("input.two-stars", formula=source[:60])
    return _Line(source, re.sub(r"\|([^|]*)\|", _with_block_brackets, text))


def _with_block_brackets(bars: re.Match[str]) -> str:
    """|α, β| is the determinant of (α, β)."""
    is_listed = "," in re.sub(r"\([^()]*\)|\{[^{}]*\}", "", bars[1]) and not re.search(
        r"[=<>\[]|\\(?:right)?$", bars[1]
    )
    return f"|({bars[1]})|" if is_listed else bars[0]


def read_matrix_formula(source: str, declared: Collection[Sym] = ()) -> tuple[list[Term], tuple[Message, ...]]:
    """An expression in matrices or the two sides of an equation in them, and what is to be said of their reading."""
    (chains,), reading = _read_lines([_matrix_line(source)], declared, of_matrices=True)
    match chains:
        case [Chain(terms, links)] if [link.sign for link in links] in ([], ["="]):
            return list(terms), reading.notes
        case []:
            raise InputError("input.empty-formula")
    raise InputError("input.one-expression", formula=source[:60])


def read_matrix_expression(source: str) -> list[Term]:
    return read_matrix_formula(source)[0]


def read_matrix_terms(source: str) -> list[Term]:
    """Expressions in matrices, with commas between them."""
    (chains,), _ = _read_lines([_matrix_line(source)], (), of_matrices=True)
    if not chains or any(chain.links for chain in chains):
        raise InputError("input.one-expression", formula=source[:60])
    return [chain.terms[0] for chain in chains]


def read_matrix_relations(source: Any) -> list[Chain]:
    """Relations in matrices or numbers, one for each sign."""
    lines = _relation_lines(_matrix_line(source).content if isinstance(source, str) else source)
    return _single_relations(lines, _read_lines(lines, (), of_matrices=True)[0])


def _refuse_doubtful_exponent(text: str) -> None:
    """Among unknowns d, e and f, 2e+3 need not be 2000."""
    if (found := _EXPONENT.search(text)) and re.search(r"(?<![A-Za-z\\])[def](?![A-Za-z^(])", _EXPONENT.sub(" ", text)):
        raise InputError("input.exponent", number=found[0])


def declared_unknowns(source: Any) -> str | None:
    """The x, y of a leading ``f(x, y) =``."""
    head = _HEAD.match(narrow(source).strip().strip("$")) if isinstance(source, str) else None
    return head[0].partition("(")[2].rpartition(")")[0] or None if head else None


def declared_variables(source: Any) -> list[Sym]:
    """The arguments of a leading ``f(x, y) =``, in order. In f(x) = x₁² + x₂², x stands for its entries."""
    if not (listed := declared_unknowns(source)):
        return []
    arguments = read_unknowns(listed, ())
    letters = names_in(*read_formulas(source, (), arguments).terms)

    def entries(vector: Sym) -> list[Sym]:
        return [] if vector in letters else [own for own in letters if own.sub and own.name == vector.name]

    return list(dict.fromkeys(own for argument in arguments for own in entries(argument) or [argument]))


def read_formulas(
    function: Any, relations: Iterable[Any] = (), declared: Collection[Sym] = (), unnamed: Collection[str] = ()
) -> Formulas:
    """A function, or None, and one relation for each sign: ``0<=x<=1`` gives two, and so does ``x=1, y=2``.

    The function may follow ``f(x, y) =``. The user has named the ``declared`` letters as variables or values.
    The ``unnamed`` letters are functions that have no formula.
    """
    first = [] if function is None else [_function_line(function)]
    rest = [line for source in relations for line in _relation_lines(source)]
    _refuse_doubtful_exponent(" ; ".join(line.content for line in (*first, *rest) if isinstance(line.content, str)))
    read, reading = _read_lines([*first, *rest], declared, unnamed=unnamed)
    term = read[0][0].terms[0] if first else None
    formulas = replace(reading, function=term, relations=tuple(_single_relations(rest, read[len(first) :])))
    for part in (part for term in formulas.terms for part in walk(term)):
        _refuse_doubtful(part)
    return formulas


def _refuse_doubtful(term: Term) -> None:
    """x′y may have a transpose in it, and max(x) is hardly of one number."""
    match term:
        case Call("max" | "min" as name, (only,)) if (
            not isinstance(only, Matrix) and getattr(only, "name", "") != "set"
        ):
            raise InputError("opt.lone-extreme", name=name)
        case Mul(factors):
            for factor, after in pairwise(factors):
                if isinstance(factor, Sym) and factor.accent == "prime" and names_in(after):
                    raise InputError("read.prime", name=replace(factor, accent="").spelling)


def read_expression(source: Any) -> Term:
    """A function or an expression of scalars, on its own."""
    return read_formulas(source if source is not None else "").meaning().in_scalars().terms[0]


def read_relations(sources: Iterable[Any]) -> list[Chain]:
    """Relations between scalars, on their own."""
    return list(read_formulas(None, sources).meaning().in_scalars().relations)


def _function_line(source: Any) -> _Line:
    if not isinstance(source, str):
        with _locating(source):
            return _Line(source, Chain((entry_term(source),), ()))
    text = narrow(source).strip().strip("$")
    text = " " * head.end() + text[head.end() :] if (head := _HEAD.match(text)) else text
    if not text.strip():
        raise InputError("input.empty-formula")
    return _Line(source, text, is_term=True)


def _single_relations(lines: Sequence[_Line], read: Sequence[list[Chain]]) -> list[Chain]:
    relations = []
    for line, chains in zip(lines, read, strict=True):
        signs = {link.sign for chain in chains for link in chain.links}
        if not (chains and all(chain.links for chain in chains) and signs <= {*_SYMPY_SIGNS.values()}):
            raise InputError("input.no-relation", formula=str(line.source)[:60])
        relations += [relation(left, link.sign, right) for chain in chains for left, link, right in chain.relations()]
    return relations


def _one_by_one(listed: re.Match[str]) -> str:
    """x, y >= 0 is said of each."""
    return listed["before"] + ", ".join(name + listed["bound"] for name in listed["names"].split(","))


def _relation_lines(source: Any) -> list[_Line]:
    if isinstance(source, list | tuple) and source:
        return [line for part in source for line in _relation_lines(part)]
    if is_sympy(source) and getattr(source, "rel_op", None) in _SYMPY_SIGNS:
        with _locating(source):
            return [
                _Line(source, relation(entry_term(source.lhs), _SYMPY_SIGNS[source.rel_op], entry_term(source.rhs)))
            ]
    if not isinstance(source, str):
        raise InputError("input.no-relation", formula=str(source)[:60])
    text = _AND.sub("; ", _SUBJECT_TO.sub("", narrow(source).strip().strip("$")))
    if doubtful := _BETWEEN.search(text):
        raise InputError("input.between", formula=doubtful[0])
    text = _LISTED.sub(_one_by_one, text)
    return [_Line(source, text if "\\" in text else text.replace("\n", ";"))]


def read_unknowns(named: str | Iterable[Any] | None, terms: Iterable[Term]) -> list[Sym]:
    """The unknowns: those named by ``--vars``, or else every letter, in natural order."""
    if not named:
        return names_in(*terms)
    words = re.split(r"[,\s]+", narrow(named).strip()) if isinstance(named, str) else named
    found = [read_formulas(word).terms[0] for word in words]
    if not all(isinstance(each, Sym) for each in found) or len(set(found)) < len(found):
        raise InputError("input.bad-variables", names=str(named))
    return [each for each in found if isinstance(each, Sym)]


def are_equations(sources: Iterable[Any]) -> bool:
    """Whether inputs are equations rather than matrices, which may be typed with a name: "A=1 2; 3 4"."""
    first = next(iter(sources), None)
    if isinstance(first, list | tuple):
        return are_equations(first)
    if not isinstance(first, str):
        return hasattr(first, "rel_op")
    text = narrow(first)
    return bool(re.search("[=<>≤≥]", text)) and not re.match(r"\s*\$*[A-Z]\s*=[^=]*$", text) and "dtype" not in text
