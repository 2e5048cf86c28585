import random

import pytest

from evalbase.chat import split_reasoning


@pytest.mark.parametrize(
    ("text", "reasoning", "answer"),
    [
        ('<think>{"score":1}</think>{"score":4}', '{"score":1}', '{"score":4}'),
        ("\n<THINK>\na\n</THINK>\n\n    return 1\n", "a", "    return 1\n"),
        ("<thinking>a</thinking> b", "a", "b"),
        ("opened in the prompt</think>b", "opened in the prompt", "b"),
        ("<think>never closed", "never closed", ""),
        ("[THINK]a[/THINK]b", "a", "b"),
        ("<seed:think>a</seed:think>b<seed:eos>", "a", "b"),
        ("◁think▷a◁/think▷b", "a", "b"),
        (
            "<|channel|>analysis<|message|>a<|end|><|start|>assistant<|channel|>final<|message|>b<|return|>",
            "a",
            "b",
        ),
        ("<|channel|>analysis<|message|>never closed", "never closed", ""),
        ("analysisWe add.assistantfinalb", "We add.", "b"),
        ("analysis of it is hard", "", "analysis of it is hard"),
        ("<details open><summary>Thinking...</summary>a</details>\n\nb", "a", "b"),
        (
            "<details><summary>Prices</summary>a</details>",
            "",
            "<details><summary>Prices</summary>a</details>",
        ),
        ("<think>a</think>", "a", ""),
        ("<think></think>\n\nb", "", "b"),
        ("<think>a</think> <think>b</think>c", "a\nb", "c"),
        ("<think>a</think>b</think>c", "a\nb", "c"),
        ("Sure.\n<think>a</think>\nb", "a", "Sure.\nb"),
        ("so: 'tis done</think>It's b", "so: 'tis done", "It's b"),
        ('he said: "a</think>"b" it is', 'he said: "a', '"b" it is'),
        ('<think>x = "</think>"</think>b', 'x = "</think>"', "b"),
        ("x = '<think>'\nok</think>b", "x = '<think>'\nok", "b"),
        ('x = """\n</think>\n```\n"""\n```', 'x = """', '```\n"""\n```'),
        ("<think>a</think>Use <think> and </think>.", "a", "Use <think> and </think>."),
    ],
)
def test_reasoning_is_parted_from_the_answer(text, reasoning, answer):
    assert split_reasoning(text) == (reasoning, answer)


@pytest.mark.parametrize("text", ["", "  a\n", '{"reason": "it shows <think>x</think>"}', "The <think> tag"])
def test_other_text_is_unchanged(text):
    assert split_reasoning(text) == ("", text)


def test_no_word_is_lost_or_doubled():
    chance = random.Random(0)
    for _ in range(3000):
        text = "".join(chance.choices(["<think>", "</think>", "\n", " ", "字"], k=chance.randrange(12)))
        assert "".join(split_reasoning(text)).count("字") == text.count("字")


@pytest.mark.parametrize(
    "code",
    [
        's = "</think>"',
        "text.split('</think>')[-1]",
        "re.sub(r'.*</think>', '', text)",
        "s = '''\n<think>\n'''",
        "def f():\n    pass  # up to </think>",
    ],
)
def test_a_tag_in_code_is_not_reasoning(code):
    assert split_reasoning(code) == ("", code)
    assert split_reasoning(f"<think>It's so.</think>\n{code}") == ("It's so.", code)
