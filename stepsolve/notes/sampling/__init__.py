"""Try a relation in floating point, at seeded values and small sizes.

This is a hundred times cheaper than exact algebra, so it sorts out what is worth proving, and can try every small edit
of a false step. It also reaches what algebra does not: an unknown function is some smooth function, an expectation is a
weighted sum, a set has a few members. Agreement is never more than ``tested``.
"""
