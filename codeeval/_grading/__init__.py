"""From a program to its verdict.

scheduler.py spreads programs over the workers, and grader.py prepares each problem once. A prepared problem has
one module for each kind of tests: code.py, examples.py and suites.py. Each gives a `Verdict` (verdict.py).
"""
