"""What a record holds, however deeply."""

from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass
from typing import Any

from stepsolve.model.terms import Term


def parts_of(record: Any) -> Iterator[Any]:
    """The record and everything in it, parents first. A term is one part."""
    yield record
    if isinstance(record, Term):
        return
    if is_dataclass(record):
        inner = [getattr(record, field.name) for field in fields(record) if field.metadata.get("printed", True)]
    else:
        inner = list(
            record.values() if isinstance(record, Mapping) else record if isinstance(record, list | tuple) else ()
        )
    for part in inner:
        yield from parts_of(part)


def terms_in(record: Any) -> list[Term]:
    return [part for part in parts_of(record) if isinstance(part, Term)]


UNPRINTED = {"printed": False}  # the metadata of a field that holds values for a method, and no terms
