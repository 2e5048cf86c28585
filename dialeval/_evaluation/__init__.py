"""One dialog run, from a config and cases to a report. Read the modules in this order.

1. `api`: `run`, `score` and `report`. They load the settings, choose the cases and call `execute`.
2. `settings`: the config, with the rubrics and the calibration that it names.
3. `connections`: opens the system, the judges and the sandbox.
4. `scripts`: what is said to the system for each case, and what answers its tool calls.
5. `pipeline`: `execute` connects, opens the run's folder, plays and scores each dialog, and writes the report.
"""
