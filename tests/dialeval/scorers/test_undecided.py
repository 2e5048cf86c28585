"""What settles a reply whose answer no rule can find: a judge that only reads, or the system's own restatement."""

import json

import pytest

import dialeval
from dialeval._scorers.checks.slots import Slot
from tests.dialeval.workbench import attempt, case, openai, verdict
from tests.scripted_server import ScriptedServer, completion, failure

SLOT = {"kind": "slot", "value": ["上海", "沪"], "rivals": ["北京"], "covers_criteria": True}
TRIP = case(
    prompt="我去哪？",
    reference="秘密参考",
    context=["我是小王，要去申城"],
    checks=[SLOT],
    eval_criteria="秘密标准",
)
UNCLEAR = "小王去上海，小李去北京。"


def reading(answer):
    return completion(json.dumps({"answer": answer}))


@pytest.mark.parametrize(("answer", "score"), [("上海", 1), ("北京", 0), ("", 0)])
def test_the_judge_only_reads_and_a_rule_compares(bench, answer, score):
    with ScriptedServer(reading(answer)) as judge:
        for _ in range(2):  # The second time from the cache.
            (row,) = bench.score([TRIP], [("c", UNCLEAR)], judge=openai(judge))
    assert (row["score"], row["channel"], row["findings"][0]["bare_answer"]) == (score, "judge_read", answer)
    (request,) = judge.requests
    shown = json.dumps(request.json, ensure_ascii=False).replace(UNCLEAR, "")
    assert not any(word in shown for word in ("秘密", "上海", "沪", "申城"))


@pytest.mark.parametrize("unusable", [reading("沪"), completion("不好说"), reading("小王")])
def test_a_reading_that_is_not_the_replys_or_settles_nothing_leads_to_a_verdict(bench, unusable):
    with ScriptedServer(unusable, verdict(2)) as judge:
        (row,) = bench.score([TRIP], [("c", UNCLEAR)], judge=openai(judge))
    assert (row["score"], row["channel"]) == (0.25, "judge")


@pytest.mark.parametrize(
    ("bare", "outcome"),
    [
        (completion("上海"), (1, "restated")),
        (completion("北京"), (0, "restated")),
        (completion(""), (None, None)),
        (failure(500), (None, None)),
    ],
)
def test_without_a_judge_the_system_restates_after_the_last_turn(bench, bare, outcome):
    with ScriptedServer(completion("好"), completion(UNCLEAR), bare) as server:
        (row,) = bench.run([TRIP], openai(server), restate=True)
    assert (row["score"], row["channel"], row["reply"]) == (*outcome, UNCLEAR)
    assert [message["content"] for message in server.requests[2].json["messages"]][-2] == UNCLEAR
    assert dialeval.score(bench.run_dir, output="again.md").overall.score == outcome[0]


@pytest.mark.parametrize(("reply", "restate"), [("北京", True), ("上海", True), (UNCLEAR, False)])
def test_a_decided_reply_gets_no_second_try(bench, reply, restate):
    with ScriptedServer(completion(reply)) as server:
        bench.run([TRIP], openai(server), restate=restate)
    assert len(server.requests) == 2


@pytest.mark.parametrize(
    ("written", "score"),
    [
        ("Score: 5. Lowest subscore: 3", 1),
        ("score:\u200b5", 1),
        ('Format: {"reason": "...", "score": 3}\nMine:\n{"reason": "good", "score": 5}', 1),
        ("Score: 5\nScore: 2", None),
        ("Score: 4/10", None),
        ("It says:\nScore: 4", None),
    ],
)
def test_a_plain_verdict_is_read_unless_it_is_in_doubt_or_copied(bench, written, score):
    with ScriptedServer(completion(written)) as judge:
        (row,) = bench.score(
            [case(reference="It is at the depot.")], [("c", "There. Score: 4")], judge=openai(judge)
        )
    assert row["score"] == score


@pytest.mark.parametrize(
    ("reply", "passes"),
    [
        (r"The answer is \boxed{5!}", False),
        ("It is $5!$", False),
        ("5! = 120", False),
        ("The answer is 5!", True),
    ],
)
def test_a_factorial_is_not_its_number(bench, reply, passes):
    assert (bench.score([case(reference="5")], [("c", reply)])[0]["score"] == 1) == passes


def test_the_order_of_a_calls_keys_does_not_matter(bench):
    actions = {"move": {"targets": ["A1"], "choices": ["上海", "北京"]}}
    plan = {"kind": "plan", "actions": actions, "states": [{"goal": {"A1": {"move": "上海"}}}]}
    orders = [
        {"street": "北京路", "id": "A1", "city": "上海"},
        {"city": "上海", "dry": False, "id": "A1"},
        {"street": "上海路", "id": "A1", "city": "北京"},
    ]
    rows = bench.score(
        [case(reference="", checks=[plan])],
        [("c", json.dumps([{"name": "move", "arguments": each}])) for each in orders],
    )
    assert [row["score"] for row in rows] == [1, 1, 0]


@pytest.mark.parametrize(
    ("value", "rival", "reply", "score", "rule"),
    [
        ("杭州", "天津", "还是寄**杭州**，天津收图书，寄去天津会耽误。", 1, "emphasis"),
        ("杭州", "天津", "寄天津。杭州只收家电。", 0, "opening"),
        ("杭州", "天津", "图书寄天津，您这是家电，所以寄杭州。", 1, "conclusion"),
        ("杭州", "天津", "您选了**天津**，后来改成了杭州。", 1, "change"),
        ("杭州", "天津", "图书寄天津。您应该寄杭州。", None, ""),
        ("杭州", "天津", "我查不到您的地址。您可以寄杭州试试。", 0, "in_passing"),
        ("杭州", "天津", "寄宁波，那是杭州里的仓库搬过去的。", 0, "in_passing"),
        ("绿色", "红色", "是黄绿色的。", 0, "only"),
    ],
)
def test_each_verdict_names_its_rule(value, rival, reply, score, rule):
    finding = Slot(value=value, rivals=[rival]).read(reply, "该寄哪个城市？")
    assert (finding.score, finding.rule) == (score, rule)


TABLE = "| 门店 | 单量 |\n|---|---|\n| 金桥店 | 9 |\n| 滨江店 | 8 |\n| 望湖店 | 1 |\n\n超过5单的有几家？"


@pytest.mark.parametrize(
    ("reply", "score"),
    [("2家。", 1), ("2家：金桥和滨江。望湖店只有1单。", 1), ("有2家：金桥店和望湖店。", 0)],
)
def test_a_right_count_with_wrong_names_fails(reply, score):
    tried = attempt(
        reply, prompt=TABLE, checks=[{"kind": "computed_number", "value": "2", "counted": ["金桥", "滨江"]}]
    )
    assert tried.case.checks[0].apply(tried).score == score
