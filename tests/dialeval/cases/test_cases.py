import json
import random
from collections import Counter

import pytest

from dialeval import InputError, Selection
from dialeval._cases.audit import audit_cases
from dialeval._cases.dimensions import DIMENSIONS
from dialeval._cases.files import SMOKE_SET, read_cases, write_cases
from dialeval._cases.selection import select
from dialeval._scorers.checks import CHECKS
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
    path.write_bytes(SMOKE_SET.read_text("utf-8").replace("\n", "\r\n\r\n").encode(encoding))
    assert read_cases(path, CHECKS) == read_cases(SMOKE_SET, CHECKS)


def test_written_cases_read_back_the_same(bench):
    check = {"kind": "number", "value": "3.14", "tolerance": 0.01}
    cases = read(bench, case(checks=[check], context=["a", {"content": "b", "checks": check}]))
    cases += read_cases(SMOKE_SET, CHECKS)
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
    assert any(line.startswith("thin: 14 of these 15") for line in audit.lines())
    assert {"dimension": "knowledge_density", "level": 2} not in audit.to_dict()["thin"]


def overused(bench, requests, **fields):
    """What the audit says of these requests, among enough others to make 40 cases."""
    rng = random.Random(0)
    others = ["".join(chr(rng.randrange(0x5000, 0x9000)) for _ in range(12)) for _ in range(40)]
    rows = [case(f"c{index}", text, **fields) for index, text in enumerate(requests)]
    rows += [case(f"other{index}", text) for index, text in enumerate(others[len(rows) :])]
    return audit_cases(bench.jsonl("cases.jsonl", rows), CHECKS).overused


@pytest.mark.parametrize(
    "requests",
    [
        [
            f"帮我查一下{name}上个月的{n}笔订单都发货了没有"
            for name, n in [("张伟", 3), ("欧阳娜", "十二"), ("李", 1.5)]
        ],
        [
            f"Has {name} paid the invoice {n} yet?"
            for name, n in [("Ann", "A-1"), ("Bo Li", 22), ("Cy", "X9")]
        ],
        [f"《{title}》还有货吗" for title in ("活着", "平凡的世界", "明朝那些事儿全集精装")],
    ],
)
def test_a_request_is_overused_above_5_percent_whatever_its_numbers_and_names(bench, requests):
    (found,) = overused(bench, requests)
    assert (found.line, found.cause[:44]) == (1, "3 of the 40 knowledge_density cases (7.5%) a")
    assert not overused(bench, requests[:2])


def test_a_shared_table_is_no_shared_request_and_different_tables_hide_none(bench):
    table = "门店|销量|库存\n东城|30|12\n西城|45|8\n南城|21|40\n" * 3
    asks = ["哪家卖得最好", "库存合计多少", "该给谁补货呢"]
    rows = [case(ask, table + ask, metadata={"request": ask}) for ask in asks]
    assert not audit_cases(bench.jsonl("cases.jsonl", rows), CHECKS).overused
    assert overused(bench, [table + ask for ask in asks])
    assert overused(bench, asks, metadata={"request": "哪家卖得最好"})


def test_the_smoke_set_reaches_every_dimension_and_level():
    audit = audit_cases(SMOKE_SET, CHECKS)
    assert len({(found.dimension, found.level) for found in audit.cases}) == 15
    assert not audit.faults + audit.duplicates


def test_filters_combine_and_a_limit_spreads_over_the_dimensions():
    cases = read_cases(SMOKE_SET, CHECKS)
    chosen = select(
        cases, Selection(dimensions=["context,ambiguity"], levels=[1], domains=["Customer_Service"])
    )
    assert {(found.dimension, found.level, found.domain) for found in chosen} == {
        ("context", 1, "customer_service"),
        ("ambiguity", 1, "customer_service"),
    }
    assert Counter(found.dimension for found in select(cases, Selection(limit=10))) == dict.fromkeys(
        DIMENSIONS, 2
    )


@pytest.mark.parametrize(
    ("selection", "message"),
    [
        (Selection(domains=["trave"]), "did you mean 'travel'"),
        (Selection(levels=[7]), "--level must be"),
        (Selection(limit=0), "--limit"),
        (Selection(dimensions=["instruction"], domains=["finance"]), "leave none"),
    ],
)
def test_a_filter_that_matches_nothing_is_an_error(selection, message):
    with pytest.raises(InputError, match=message):
        select(read_cases(SMOKE_SET, CHECKS), selection)
