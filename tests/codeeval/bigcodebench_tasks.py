"""Small tasks in BigCodeBench's format."""

START = "import math\nSCALE = 2\ndef task_func(x):\n"
BODY = "    return math.floor(x) * SCALE\n"
WHOLE = f"def task_func(x):\n{BODY}"
TESTS = """import unittest
class TestCases(unittest.TestCase):
    def test_scales(self):
        self.assertEqual(task_func(1.5), SCALE)
    def test_has_the_harnesss_names(self):
        self.assertIs(environ, os.environ)
        self.assertIs(sys.modules["__test__"].task_func, task_func)
class NeverRun(unittest.TestCase):
    def test_fails(self):
        self.fail()
"""
TASK = {
    "task_id": "BigCodeBench/0",
    "complete_prompt": f'{START}    """Round down and scale."""\n',
    "instruct_prompt": f"Round down and scale. Start with:\n```\n{START}```",
    "code_prompt": START,
    "canonical_solution": BODY,
    "test": TESTS,
    "entry_point": "task_func",
}


def task(number, **changes):
    return {**TASK, "task_id": f"BigCodeBench/{number}", **changes}
