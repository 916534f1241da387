"""The looser grammar of notes. Typed input never comes through it."""
