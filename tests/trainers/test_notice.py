"""The line by which a user of verl can tell that the rewards are ours."""

import os
import re
import subprocess
import sys

from tests.outside import ROOT

TRAINER = """
from concurrent.futures import ThreadPoolExecutor
from codeeval.rewards import compute_score
def score(number):
    return compute_score("mine", f"def f(): return {number}", ["assert f() == 1"], workers=1)
print(list(ThreadPoolExecutor(4).map(score, range(4))))
"""


def test_a_process_says_once_that_it_scores():
    environment = {**os.environ, "PYTHONPATH": str(ROOT)}
    done = subprocess.run([sys.executable, "-c", TRAINER], capture_output=True, text=True, env=environment)
    assert done.stdout == "[0.0, 1.0, 0.0, 0.0]\n", done.stderr
    line = r"codeeval is scoring verl's answers \(isolation: \w+, workers: \d+\)\n"
    assert re.fullmatch(line, done.stderr)
    assert re.search(line, (ROOT / "docs/code/training.md").read_text(encoding="utf-8"))
