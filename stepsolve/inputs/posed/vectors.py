"""Vectors that are given by their entries, and not by their names."""

from collections.abc import Sequence
from typing import Any

from stepsolve.inputs.matrices import Given, read_vector
from stepsolve.meaning.conventions import written_as_arrays
from stepsolve.messages.errors import InputError
from stepsolve.model.terms import names_in

_VECTOR_LETTERS = "αβγξη"


def read_vectors(sources: Sequence[Any], limit: str) -> list[Given]:
    """Columns. α₁ + α₂, alone or in a list of its like, is no vector of numbers, and is refused."""
    vectors = [read_vector(source, limit) for source in sources]
    for source, vector in zip(sources, vectors, strict=True):
        entries = [entry for (entry,) in vector.term.rows]
        is_listed = all(any(name.sub and name.name in _VECTOR_LETTERS for name in names_in(entry)) for entry in entries)
        if vector.has_symbols and (len(entries) == 1 or len(sources) == 1 and is_listed or written_as_arrays(entries)):
            raise InputError("span.named-vectors", vector=str(source)[:40])
    return vectors
