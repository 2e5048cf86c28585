import json
from collections import Counter

import pytest

from dialeval import InputError, Selection
from dialeval.cases.audit import audit_cases
from dialeval.cases.dimensions import DIMENSIONS
from dialeval.cases.files import DEFAULT_CASES, read_cases, write_cases
from dialeval.scorers.checks import CHECKS
from tests.dialeval.workbench import case


def read(bench, *rows):
    return read_cases(bench.jsonl("cases.jsonl", rows), CHECKS)


def test_a_case_needs_only_a_dimension_and_a_prompt_and_its_id_does_not_depend_on_its_line(bench):
    bare = {"dimension": "context", "prompt": "你好"}
    assert read(bench, bare)[0] == read(bench, case(), bare)[1]


def test_forms_that_people_type_are_understood(bench):
    typed = {"Case_ID": 7, "DIMENSION": "知识密度", "level": "Ｌ２", "prompt": "几？", "reference_answer": 60}
    extra = {"context": "先说一句", "eval_criteria": ["甲", "乙"], "metadata": {"domain": "x", "template": 3}}
    (found,) = read(bench, {**typed, **extra, "checks": None})
    assert (found.case_id, found.dimension, found.level) == ("7", "knowledge_density", 2)
    assert (found.reference_answer, found.eval_criteria, found.domain, found.group) == (
        "60",
        "甲\n乙",
        "x",
        "3",
    )
    assert [(turn.role, turn.content) for turn in found.context] == [("user", "先说一句")]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"refrence_answer": "1"}, "'refrence_answer' is not a known key (did you mean 'reference_answer'?)"),
        ({"dimension": "contxt"}, "'dimension' cannot be 'contxt' (did you mean 'context'?)"),
        ({"level": 4}, "'level' must be 1, 2 or 3"),
        ({"level": True}, "'level' must be 1, 2 or 3"),
        ({"prompt": None}, "'prompt' is missing"),
        ({"prompt": " "}, "'prompt' is empty"),
        ({"prompt": ["a"]}, "'prompt' must be text"),
        ({"case_id": "first"}, "is a duplicate of line 1"),
        ({"context": [{"role": "user", "contnt": "a"}]}, "'context[0].contnt' is not a known key (did you"),
        ({"context": [{"content": "a", "required": True}]}, "'context[0].required' needs a reference_answer"),
        ({"context": [{"role": "bot", "content": "a", "reference_answer": "1"}]}, "user turn answered live"),
        ({"checks": [{"kind": "nmber"}]}, "'checks[0].kind' cannot be 'nmber' (did you mean 'number'?)"),
        ({"checks": [{"kind": "number", "value": "很多"}]}, "'checks[0].value' must be one number"),
    ],
)
def test_an_error_names_the_line_and_the_field(bench, fields, message):
    with pytest.raises(InputError) as caught:
        read(bench, case("first"), {**case("second"), **fields})
    assert "cases.jsonl, line 2: " in str(caught.value)
    assert message in str(caught.value)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_the_encoding_and_line_ends_do_not_matter(tmp_path, encoding):
    path = tmp_path / "cases.jsonl"
    path.write_bytes(DEFAULT_CASES.read_text("utf-8").replace("\n", "\r\n\r\n").encode(encoding))
    assert read_cases(path, CHECKS) == read_cases(DEFAULT_CASES, CHECKS)


def test_written_cases_read_back_the_same(bench):
    check = {"kind": "number", "value": "3.14", "tolerance": 0.01}
    cases = read(bench, case(checks=[check], context=["a", {"content": "b", "checks": check}]))
    cases += read_cases(DEFAULT_CASES, CHECKS)
    write_cases(bench.cases, cases)
    assert read_cases(bench.cases, CHECKS) == cases
    assert json.loads(bench.cases.read_bytes().splitlines()[0])["checks"] == [check]


def test_the_audit_finds_duplicates_thin_cells_and_every_fault(bench):
    prompts = ["你好，多少钱？", "你好 多少钱", "1.5加2", "15加2"]
    rows = [case(f"c{index}", prompt) for index, prompt in enumerate(prompts)]
    rows += [case(f"full{index}", f"问{index}", level=2) for index in range(50)]
    audit = audit_cases(bench.jsonl("cases.jsonl", [*rows, case(level=9), case(prompt="")]), CHECKS)
    assert [duplicate.cause for duplicate in audit.duplicates] == ["'c1' asks the same as 'c0' on line 1"]
    assert [fault.line for fault in audit.faults] == [55, 56]
    thin = [line for line in audit.lines() if line.startswith("thin")]
    assert len(thin) == 14
    assert not any("knowledge_density level 2" in line for line in thin)


def test_the_smoke_set_reaches_every_dimension_and_level():
    audit = audit_cases(DEFAULT_CASES, CHECKS)
    assert len({(found.dimension, found.level) for found in audit.cases}) == 15
    assert not audit.faults + audit.duplicates


def test_filters_combine_and_a_limit_spreads_over_the_dimensions():
    cases = read_cases(DEFAULT_CASES, CHECKS)
    chosen = Selection(["context,ambiguity"], [1], ["Customer_Service"]).apply(cases)
    assert {(found.dimension, found.level, found.domain) for found in chosen} == {
        ("context", 1, "customer_service"),
        ("ambiguity", 1, "customer_service"),
    }
    assert Counter(found.dimension for found in Selection(limit=10).apply(cases)) == dict.fromkeys(
        DIMENSIONS, 2
    )


@pytest.mark.parametrize(
    ("selection", "message"),
    [
        (Selection(domains=["trave"]), "did you mean 'travel'"),
        (Selection(levels=[7]), "--level must be"),
        (Selection(limit=0), "--limit"),
        (Selection(["instruction"], domains=["finance"]), "leave none"),
    ],
)
def test_a_filter_that_matches_nothing_is_an_error(selection, message):
    with pytest.raises(InputError, match=message):
        selection.apply(read_cases(DEFAULT_CASES, CHECKS))
