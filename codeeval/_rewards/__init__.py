"""What `codeeval.rewards` is made of.

trl.py, verl.py (calling conventions) -> grading.py -> tasks.py (prepared problems) -> rows.py
"""
