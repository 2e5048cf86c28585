"""Scores dialeval's cases from inside other harnesses: `opencompass`."""
