"""The records that every layer shares: terms, claims, steps and verdicts. No mathematics is done here."""
