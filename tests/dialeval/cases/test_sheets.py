import json

import pytest
from openpyxl import Workbook

from dialeval import InputError
from dialeval._cases.audit import audit_cases
from dialeval._cases.case import Case
from dialeval._cases.dimensions import parse_level
from dialeval._cases.files import SMOKE_SET, case_fields, read_cases, write_cases
from dialeval._generators.bundled import bundled_set
from dialeval._scorers.checks import CHECKS
from evalbase.files.tables import write_table

TURNS = [("user", "订6位"), ("assistant", "好的"), ("user", "再加2位")]
MESSAGES = [{"role": role, "content": content} for role, content in TURNS]
CLEAN = Case(
    dimension="context",
    level=2,
    prompt="几位？",
    reference_answer="8位",
    eval_criteria="用上前文",
    context=MESSAGES,
)


def from_cells(tmp_path, **cells):
    write_table(tmp_path / "cases.csv", [{"维度": "上下文", "问题": "几位？", **cells}])
    return read_cases(tmp_path / "cases.csv", CHECKS)[0]


@pytest.mark.parametrize(
    "header",
    [
        "维度,难度,问题,参考答案,评分标准,上下文",
        "测试维度*,难度（L1-L3）,用户输入,预期结果,评估标准,对话历史",
        " Dimension ,LEVEL,Question,Expected Answer,Eval Criteria,History",
    ],
)
@pytest.mark.parametrize("name", ["cases.csv", "CASES.CSV", "cases.txt"])
def test_a_team_s_table_gives_the_clean_case(tmp_path, header, name):
    text = (
        f'客服测试用例\n\n{header}\n上下文,L2,几位？,8位,用上前文,"用户：订6位\n客服：好的\n用户：再加2位"\n'
    )
    (tmp_path / name).write_text(text, "gb18030")
    assert read_cases(tmp_path / name, CHECKS) == [CLEAN]


@pytest.mark.parametrize(
    "context",
    [
        json.dumps(MESSAGES),
        "用户：订6位/客服：好的/用户：再加2位",
        "用户:订6位 客服:好的 用户:再加2位",
        "User: 订6位\n\nAgent: 好的\nUser: 再加2位",
        "【顾客】订6位\n【机器人】好的\n【顾客】再加2位",
        "1. 用户：订6位\n2. 系统：好的\n3. 用户：再加2位",
        "Q1: 订6位\nA1: 好的\nQ2: 再加2位",
    ],
)
def test_context_as_people_write_it(tmp_path, context):
    assert from_cells(tmp_path, 上下文=context).context == CLEAN.context


@pytest.mark.parametrize(
    ("context", "said"),
    [
        ("无", []),
        ("先说一句：我不吃辣", ["先说一句：我不吃辣"]),
        ("用户：寄到这\n地址：中山路\n客服：选一个\nA: 今天", ["寄到这\n地址：中山路", "选一个\nA: 今天"]),
    ],
)
def test_what_only_looks_like_a_speaker_stays_text(tmp_path, context, said):
    assert [turn.content for turn in from_cells(tmp_path, 上下文=context).context] == said


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"上下文": "订6位\n好的"}, "line 2: '上下文' has several lines and does not say who speaks"),
        ({"上下文": "用户：订6位\n小蜜：好的"}, "line 2: '上下文' has a line that starts with '小蜜'"),
        ({"上下文": "系统：你好\n用户：订6位"}, "starts with '系统'"),
        ({"上下文": '[{"role": "user"'}, "line 2: '上下文' is not valid JSON"),
        ({"难度": "P0"}, "line 2: '难度' must be 1, 2 or 3"),
        ({"维度": None}, "line 2: '维度' is empty"),
        ({"问题": None}, "line 2: '问题' is missing"),
        ({"用户问题": "几？"}, "line 1: both '问题' and '用户问题' could be the 'prompt' column"),
        ({"期望的回答": "8"}, "line 1: column '期望的回答' may be a case's 'reference_answer'"),
        ({"参考答按": "8"}, "line 1: column '参考答按' may be a case's 'reference_answer'"),
    ],
)
def test_what_is_ambiguous_is_named(tmp_path, cells, message):
    with pytest.raises(InputError, match=message):
        from_cells(tmp_path, **cells)


def test_other_columns_are_kept_and_listed(tmp_path):
    case = from_cells(tmp_path, 序号=1, 编号="007", 类型="售后", 负责人=None, **{"metadata.levels": "x"})
    assert (case.case_id, case.category, case.metadata) == ("007", "售后", {"序号": "1", "levels": "x"})
    assert "not scored: 序号, 负责人" in list(audit_cases(tmp_path / "cases.csv", CHECKS).lines())[-1]


def test_levels():
    assert {
        parse_level(typed) for typed in ("2", 2.0, "l2", "Level 2", "二级", "中等", "L2（中等）", "L2-中")
    } == {2}
    assert parse_level("low") == 1
    for typed in ("L2（困难）", "1-3", "22", "-1", "2.5", ""):
        with pytest.raises(ValueError, match="must be 1, 2 or 3"):
            parse_level(typed)


def test_a_workbook_with_a_sheet_for_each_dimension_and_a_legend(tmp_path):
    book = Workbook()
    book.active.append(["维度", "难度", "说明"])
    book.active.append(["上下文", "L1", "记得前文"])
    for name in ("知识密度", "鲁棒性"):
        sheet = book.create_sheet(name)
        for row in (
            ["序号", "难度", "问题", "答案"],
            [1, "L3", f"{name}？", 0.6],
            [2, None, f"{name}！"],
            [3],
        ):
            sheet.append(row)
        sheet["D2"].number_format = "0%"
        sheet.merge_cells("B2:B3")
    book.save(path := tmp_path / "cases.xlsx")
    assert [(case.dimension, case.level, case.reference_answer) for case in read_cases(path, CHECKS)] == [
        (dimension, 3, answer) for dimension in ("knowledge_density", "robustness") for answer in ("60%", "")
    ]
    assert "sheets read: 知识密度, 鲁棒性" in audit_cases(path, CHECKS).lines()
    sheet["B2"] = "L9"
    book.save(path)
    with pytest.raises(InputError, match="sheet '鲁棒性', row 2: '难度' must be"):
        read_cases(path, CHECKS)


def test_a_json_array(bench):
    cases = read_cases(SMOKE_SET, CHECKS)
    path = bench.write("cases.json", json.dumps([case_fields(case) for case in cases], indent=2))
    assert read_cases(path, CHECKS) == cases


@pytest.mark.parametrize("name", ["cases.csv", "cases.xlsx"])
def test_cases_written_as_a_table_read_back_the_same_or_are_refused(tmp_path, name):
    cases = [*bundled_set()[::15], *read_cases(SMOKE_SET, CHECKS)]
    write_cases(tmp_path / name, cases)
    with pytest.raises(InputError, match="does not fit"):
        write_cases(tmp_path / name, [Case(dimension="context", prompt="长" * 40_000)])
    assert read_cases(tmp_path / name, CHECKS) == cases
