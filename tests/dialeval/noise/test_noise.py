import re
from random import Random

import pytest

from dialeval._cases.case import Case
from dialeval._generators.noise import add_noise
from dialeval._generators.noise.operators import OPERATORS, garble, tables
from dialeval._scorers.checks import CHECKS
from evalbase.errors import InputError

CHINESE = "请问我的订单现在到哪里了？我买了3个杯子，不需要发票，运费12.5元，让甲公司的钱经理看下《快递问题》，谢谢。"
ENGLISH = (
    'Hello, please tell Will the order has 3 seats, I do not need the "great course", how much do I pay?'
)


def parsed(**fields):
    return Case.model_validate({"dimension": "context", **fields}, context={"check_kinds": CHECKS})


def outputs(text, protected=()):
    return [garble(text, Random(seed), protected) for seed in range(200)]


@pytest.mark.parametrize(
    ("text", "kept", "unused"),
    [
        (CHINESE, ["3个", "不需", "12.5元", "甲公司", "钱经理", "《快递问题》"], set()),
        (ENGLISH, ["Will", "3 seats", "not need", '"great course"'], {"traditional"}),
    ],
)
def test_every_operator_works_and_none_touches_what_carries_the_answer(text, kept, unused):
    noisy = outputs(text)
    assert {name for each in noisy for name in each.operators} == set(OPERATORS) - unused
    assert all(each.text != text and all(part in each.text for part in kept) for each in noisy)


def test_no_replacement_adds_or_removes_a_numeral_or_a_negation():
    telling = re.compile(
        r"[\d零一二两三四五六七八九十百千万半不没别未无非]|\b(?:no|not|one|two|four|eight|ten)\b"
    )
    for words in (tables().zh, tables().en):
        swaps = (words.homophone, words.input_method, words.mixed_language, words.traditional)
        written = [*words.filler, *words.foreign_filler]
        written += [
            text for table in swaps for word, new in table.items() for text in (word, new) if word != "sorry"
        ]
        assert not [text for text in written if telling.search(text)]


@pytest.mark.parametrize(
    "guard",
    [{"checks": [{"kind": "slot", "value": "自取", "rivals": ["快递"]}]}, {"metadata": {"protect": "快递"}}],
)
def test_candidates_and_listed_words_are_protected(guard):
    def survives(**fields):
        noisy = add_noise([parsed(prompt="快递还是自取，请问应该选哪个？", **fields)], seed=1, variants=20)
        return all("快递" in case.prompt for case in noisy)

    assert survives(**guard)
    assert not survives()


@pytest.mark.parametrize(
    "block", ["| 订单 | 运费 |\n| 快递，问题 | 8 |", "```\nprint('订单，多少')\n订单\n```"]
)
def test_tables_and_code_keep_their_lines(block):
    for text in (block, f"{block}\n请问运费多少？"):
        assert all(f"\n{block}\n" in f"\n{each.text}\n" for each in outputs(text))


def test_only_what_the_user_typed_is_changed():
    context = [{"role": "system", "content": CHINESE}, CHINESE, {"role": "assistant", "content": CHINESE}]
    case = parsed(prompt=f"{CHINESE}\n运费多少？", context=context, metadata={"request": "运费多少？"})
    for noisy in add_noise([case], seed=3, variants=5):
        assert [turn.content == CHINESE for turn in noisy.context] == [True, False, True]
        assert noisy.prompt == f"{CHINESE}\n{noisy.metadata['request']}" != case.prompt
        assert (noisy.dimension, noisy.level, noisy.group) == ("robustness", 1, case.case_id)


def test_variants_differ_and_depend_on_the_seed_and_their_own_case_alone():
    one, other = parsed(prompt=CHINESE), parsed(prompt="好")
    noisy = add_noise([other, one], seed=1, variants=10)
    assert len({case.prompt for case in noisy}) == len({case.case_id for case in noisy}) == 20
    assert add_noise([one], seed=1, variants=3) == noisy[10:13]
    assert add_noise([one], seed=2, variants=1)[0].prompt != noisy[10].prompt


@pytest.mark.parametrize("variants", [0, 101])
def test_the_number_of_variants_is_limited(variants):
    with pytest.raises(InputError, match="from 1 to 100"):
        add_noise([parsed(prompt="好")], seed=1, variants=variants)
