"""Exercises built backwards from tidy answers, and their worked key."""
