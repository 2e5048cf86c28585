"""Two small problems in LiveCodeBench's layout. OpenCompass loads that set through a script such as this."""

import json

import datasets

_PROBLEMS = [
    ("twice", "Read a whole number, and print twice that.", "", "stdin", "21\n", "42\n", {}),
    (
        "add",
        "Add two numbers.",
        "class Solution:\n    def add(self, a, b):",
        "functional",
        "1\n2",
        "3",
        {"func_name": "add"},
    ),
]


class Config(datasets.BuilderConfig):
    version_tag = ""


class Problems(datasets.GeneratorBasedBuilder):
    BUILDER_CONFIG_CLASS = Config
    BUILDER_CONFIGS = (Config(),)

    def _info(self):
        return datasets.DatasetInfo()

    def _split_generators(self, dl_manager):
        return [datasets.SplitGenerator("test")]

    def _generate_examples(self):
        for name, question, starter, kind, given, wanted, metadata in _PROBLEMS:
            row = {
                "question_id": name,
                "question_content": question,
                "starter_code": starter,
                "contest_date": "2025-01-01T00:00:00",
                "public_test_cases": json.dumps([{"input": given, "output": wanted, "testtype": kind}]),
                "private_test_cases": "[]",
                "metadata": json.dumps(metadata),
            }
            yield name, row
