import json
import shutil
from collections import Counter

import pytest

import dialeval
from dialeval._cases.case import Case
from dialeval._cases.files import read_cases, write_cases
from dialeval._cases.identity import families, wording
from dialeval._generators.catalog import generate_cases
from dialeval._scorers.checks import CHECKS
from dialeval._tools.reviews import review
from dialeval._tools.upkeep import retirement
from dialeval._tools.upkeep.archive import read_archive
from dialeval._tools.upkeep.refills import refills
from dialeval._tools.upkeep.retirement import retire
from evalbase.errors import InputError
from tests.dialeval.upkeep.runs import add_run
from tests.dialeval.workbench import numbered

WRITTEN = [
    Case(case_id=name, dimension="ambiguity", prompt=f"{name}?", reference_answer="8") for name in "abcdef"
]


@pytest.fixture
def runs(tmp_path):
    return tmp_path / "runs"


@pytest.fixture
def file(tmp_path):
    write_cases(tmp_path / "set.jsonl", WRITTEN)
    return tmp_path / "set.jsonl"


def three_cycles(runs, cases, scores=None, system="x"):
    return [add_run(runs, system, cases, scores) for _ in range(3)]


def ids(cases):
    return [case.case_id for case in cases]


def test_only_a_case_mastered_by_all_in_the_last_three_cycles_retires(runs, file):
    add_run(runs, "x", WRITTEN, {"a": 0})
    three_cycles(runs, WRITTEN)
    add_run(runs, "y", WRITTEN, {"b": 0.9, "a": 0.91})
    add_run(runs, "y", WRITTEN[:-1], {"c": None})
    add_run(runs, "y", WRITTEN)
    changes = {"d": {"reference_answer": "9"}, "a": {"metadata": {"note": "no part of the test"}}}
    write_cases(file, [case.model_copy(update=changes.get(case.case_id, {})) for case in WRITTEN])
    before = file.read_bytes()
    found = retire([runs], file)
    assert ids(found.retiring) == ids(found.unreplaced) == ["a", "e"]
    assert found.kept == {"b": "not_mastered", "c": "unscored", "d": "changed", "f": "missing"}
    assert file.read_bytes() == before
    assert not found.archive.exists()


def test_a_system_with_too_few_cycles_holds_everything(runs, file):
    three_cycles(runs, WRITTEN)
    add_run(runs, "x", WRITTEN, settings={"type": "command", "command": ["bot", "--weak"]})
    found = retire([runs], file)
    assert not found.retiring
    assert "'x #2' has 1" in found.warnings[0]
    assert len(retire([runs], file, systems=["x"]).retiring) == 6


def test_a_reviewers_score_counts_even_after_a_new_scoring(runs, file):
    last = three_cycles(runs, WRITTEN, {"f": 0})[-1]
    review(last.path, "a", score=0.2, note="wrong")
    add_run(runs, "x", WRITTEN, {"b": 0, "c": None}, again=True)
    assert retire([runs], file).kept == dict.fromkeys("abf", "not_mastered")


def test_real_runs_are_cycles_but_their_rescorings_and_copies_are_not(bench):
    bench.run(numbered(2), bench.bot("def reply(messages): return '1'"))
    first = bench.run_dir
    for _ in range(2):
        dialeval.score(first, bench.config, output=bench.output)
    shutil.copytree(first, first.with_name("copy"))
    assert retire(["runs"], bench.cases).kept["c1"] == "too_few_cycles"
    for _ in range(2):
        dialeval.run(bench.config, bench.cases, output=bench.output)
    done = bench.command("retire", "runs", "--cases", bench.cases, "--apply", "--no-refill", "--json")
    assert json.loads(done.stdout)["needs_replacement"] == ["c1"]
    assert [json.loads(line) for line in bench.cases.read_bytes().splitlines()] == numbered(2)[1:]


@pytest.mark.parametrize("step", ["add_to_archive", "write_records"])
def test_an_interruption_loses_nothing(runs, file, monkeypatch, step):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    three_cycles(runs, WRITTEN, {"a": 0})
    file.chmod(0o600)
    with monkeypatch.context() as patch:
        patch.setattr(retirement, step, interrupt)
        with pytest.raises(KeyboardInterrupt):
            retire([runs], file, apply=True)
    assert read_cases(file, CHECKS) == WRITTEN
    archive = retire([runs], file, apply=True).archive
    assert ids(read_cases(file, CHECKS)) == ["a"]
    assert ids(read_cases(archive, CHECKS)) == list("bcdef")
    assert file.stat().st_mode & 0o777 == 0o600
    assert not retire([runs], file, apply=True).applied


def test_files_that_must_not_change_are_refused(runs, file, tmp_path):
    run = three_cycles(runs, WRITTEN)[0]
    other = shutil.copy(file, tmp_path / "other.jsonl")
    for arguments, cause in (
        ({"cases": None}, "needs --cases"),
        ({"cases": run.path / "cases.jsonl"}, "folder of a run"),
        ({"cases": file, "archive": file}, "the case file itself"),
        ({"cases": file, "archive": other}, "not an archive"),
        ({"cases": file}, "without a case"),
    ):
        with pytest.raises(InputError, match=cause):
            retire([runs], apply=True, **arguments)
    assert read_cases(file, CHECKS) == WRITTEN


def test_variants_retire_together_and_push_back_keeps_its_control(runs, file):
    cases = generate_cases(["robustness"], 1, 18, "zh")
    write_cases(file, cases)
    variants = next(family for family in families(cases) if family[1:])
    push_back = next(case for case in cases if case.metadata["kind"] == "push_back")
    three_cycles(runs, cases, {variants[0].case_id: 0, push_back.case_id: 0})
    assert Counter(retire([runs], file, refill=False).kept.values()) == {
        "not_mastered": 2,
        "variants": 2,
        "control": 2,
    }


def test_refills_keep_the_shape_of_the_set_and_never_bring_a_case_back(runs, file):
    def shape(cases):
        kinds = [
            (case.dimension, case.level, *map(case.metadata.get, ("language", "kind", "tier")))
            for case in cases
        ]
        return kinds, sorted(map(len, families(cases)))

    first = [*generate_cases(["robustness"], 1, 18, "en"), *generate_cases(["context"], 1, 3, "zh")]
    first += generate_cases(["context"], 1, 1, "zh", tier="hard")
    write_cases(file, first)
    for _ in range(2):
        three_cycles(runs, read_cases(file, CHECKS))
        archive = retire([runs], file, apply=True).archive
        assert shape(read_cases(file, CHECKS)) == shape(first)
        shutil.rmtree(runs)
    everything = [*read_archive(archive), *read_cases(file, CHECKS)]
    assert len(set(map(wording, everything))) == len(set(ids(everything))) == 3 * len(first)


def test_a_refill_is_not_a_known_case_under_another_id():
    old = generate_cases(["robustness"], 1, 2, "zh")[1]
    new = refills([old], [old])[old.case_id]
    disguised = new.model_copy(update={"case_id": "mine", "metadata": {}})
    assert refills([old], [old, disguised])[old.case_id].prompt != new.prompt
