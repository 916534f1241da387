"""Why a function or a set is convex, or a chord that shows that it is not."""
