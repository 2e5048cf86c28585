"""What `codeeval audit` is made of.

run.py -> findings.py (one row, by the rewards' own readers and vetting), report.py
       -> json_rows.py or parquet_rows.py
"""
