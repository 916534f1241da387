"""A function and its constraints, as the methods are handed them."""

from stepsolve.inputs.posed.program import Statement as Statement
from stepsolve.methods.worksheet import Worksheet


def reserving(sheet: Worksheet, statement: Statement) -> Worksheet:
    """The sheet, with the user's letters kept from any other use."""
    sheet.reserve(*statement.terms, *statement.program.variables)
    return sheet
