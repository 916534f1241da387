"""Name the mistake behind a false relation, and find its fix."""
