import json
import subprocess
from collections import Counter

import pytest

from dialeval import InputError
from dialeval._cases.dimensions import LANGUAGES
from dialeval._cases.files import SMOKE_SET, read_cases
from dialeval._generators.catalog import GENERATED, generate_cases
from dialeval._scorers.checks import CHECKS
from tests.dialeval.workbench import DIALEVAL, case


def dialog(found):
    return (*(turn.content for turn in found.context), found.prompt)


@pytest.mark.parametrize(
    "arguments",
    [*(["generate", "--count", "15", "--language", name] for name in LANGUAGES), ["noise", SMOKE_SET]],
)
def test_the_same_seed_gives_the_same_bytes_under_any_hash_seed(bench, monkeypatch, arguments):
    monkeypatch.setenv("PYTHONHASHSEED", "1")
    printed = bench.process(*arguments, "--seed", 5).stdout
    monkeypatch.setenv("PYTHONHASHSEED", "2")
    assert bench.process(*arguments, "--seed", 5, "--output", "cases.jsonl").stdout == ""
    assert bench.cases.read_bytes() == printed.encode()
    assert len(read_cases(bench.cases, CHECKS)) >= 50


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_new_seed_gives_fresh_cases(language):
    old, new = (generate_cases((), seed, 15, language) for seed in (1, 2))
    assert Counter(found.dimension for found in new) == dict.fromkeys(GENERATED, 15)
    assert not {found.case_id for found in old} & {found.case_id for found in new}
    assert not set(map(dialog, old)) & set(map(dialog, new))


def test_a_dimension_s_cases_do_not_depend_on_the_others():
    together = generate_cases((), 3, 6, "zh")
    assert generate_cases(["鲁棒性"], 3, 6, "ZH") == together[-6:]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"dimensions": ["ambiguity"]}, "written one by one"),
        ({"dimensions": ["contxt"]}, "did you mean 'context'"),
        ({"language": "fr"}, "--language cannot be 'fr'"),
        ({"count": 0}, "--count must be"),
        ({"dimensions": ["context"], "wordings": [SMOKE_SET]}, "which --dimension leaves out"),
    ],
)
def test_a_wrong_flag_is_named(changes, message):
    with pytest.raises(InputError, match=message):
        generate_cases(**{"dimensions": (), "seed": 1, "count": 3, "language": "zh", **changes})


@pytest.mark.parametrize(
    ("dimension", "flag"),
    [("context", "--scenarios"), ("instruction", "--worlds"), ("robustness", "--wordings")],
)
def test_a_fault_in_the_user_s_own_file_names_it(bench, dimension, flag):
    bench.write("mine.yaml", "nonsense: 1\n")
    done = bench.command("generate", "--dimension", dimension, flag, "mine.yaml")
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.startswith("error: mine.yaml, line 1")


def test_noise_keeps_the_answer_and_never_overwrites_its_input(bench):
    before = bench.jsonl("cases.jsonl", [case(prompt="我的订单有3件，再加5件的话一共是几件？")]).read_bytes()
    noisy = [json.loads(line) for line in bench.command("noise", "cases.jsonl").stdout.splitlines()]
    assert {row["reference_answer"] for row in noisy} == {"8"}
    assert len({row["prompt"] for row in noisy}) >= 3
    assert bench.command("noise", "cases.jsonl", "--output", "./cases.jsonl").returncode == 2
    assert bench.cases.read_bytes() == before


def test_a_reader_that_stops_early_causes_no_error():
    arguments = [*DIALEVAL, "generate", "--dimension", "instruction"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_only_generated_cases_are_written_over(bench):
    flags = ("generate", "--dimension", "robustness", "--count", 3, "--output")
    mine = bench.jsonl("mine.jsonl", [case()]).read_bytes()
    assert "exists already" in bench.command(*flags, "mine.jsonl").stderr
    assert (bench.folder / "mine.jsonl").read_bytes() == mine
    assert [bench.command(*flags, "new.json", "--seed", seed).returncode for seed in (1, 2)] == [0, 0]
    assert [row["metadata"]["seed"] for row in json.loads((bench.folder / "new.json").read_bytes())] == [
        2
    ] * 3
