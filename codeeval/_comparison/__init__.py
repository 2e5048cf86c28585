"""A candidate against a baseline. tasks.py pairs results files; the rest serves both commands.

tasks.py -> findings.py (what is found) -> paired.py (the statistics); gate.py and console.py take the findings.
"""
