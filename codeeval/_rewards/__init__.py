"""What `codeeval.rewards` is made of.

trl.py, verl.py (calling conventions) -> grading.py -> cache.py -> task.py (one problem) -> faults.py
task.py -> layouts.py (a row's problem) -> cases.py or code_tests.py -> rows.py
"""
