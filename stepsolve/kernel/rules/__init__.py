"""The closed table of rules that a conclusion or an answer can rest on.

A rule is a public function of a module here, cited as ``module.function``. It takes the scope and its premises,
already evaluated, and calls ``require`` for each thing that must be so. Its docstring is the theorem it applies.
"""


class Refuted(Exception):
    """A premise of a rule is false."""


def require(condition: object, what: str) -> None:
    if not condition:
        raise Refuted(what)
