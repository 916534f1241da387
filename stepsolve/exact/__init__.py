"""Exact scalars: the one thing that the methods and the kernel share.

A scalar is a ``Fraction`` or an ``Exact``. SymPy is imported only when it is needed: to factor, to cancel, and
for functions such as the logarithm.

The modules are layered, with no cycle. ``core`` and ``decide`` know generators only by what they answer: a disc, a
conjugate, a proof of zero. ``generators`` and ``bridge`` supply the kinds.
"""
