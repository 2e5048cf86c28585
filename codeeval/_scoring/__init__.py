"""From samples to a score and a results file.

run.py -> batch.py (each distinct program once; journal.py keeps the verdicts on disk)
       -> score.py (from tally.py, standing.py, breakdown.py and caveats.py), summary.py (as text)
results.py reads a results file back, and bigcodebench_files.py and livecodebench_files.py read and write
those packages' layouts.
"""
