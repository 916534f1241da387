"""The kernel: (claim, scope) → verdict. It knows nothing of the methods or of notes, and alone sets verdicts."""
