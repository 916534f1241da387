"""The table of theorems that a step can cite: one frozen record for each, with its statement as its docstring.

A record holds the premises. Its ``words`` are the sentence that a reader sees, so the sentence says just what the
kernel checked. The check is in the module of the same name in ``kernel.theorems``. A field named ``wording`` chooses
among sentences that are all true when the premises are.
"""
