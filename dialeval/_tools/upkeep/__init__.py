"""Keeping a case set fresh: new cases from logs, retiring mastered ones, and what the runs say of the set."""
