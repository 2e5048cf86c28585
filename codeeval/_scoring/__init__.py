"""From samples to a score and a results file.

run.py -> batch.py (each distinct program once; spool.py and journal.py hold it on disk)
       -> score.py (verdicts added up), caveats.py, summary.py (as text)
results.py reads a results file back.
"""
