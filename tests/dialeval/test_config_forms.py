"""config.yaml and rubrics, as people type and save them."""

import json
import random
from contextlib import suppress

import pytest
import yaml

from dialeval._runs.config import load_config
from dialeval._scorers.judge.rubric import BUNDLED_RUBRICS, load_rubrics
from evalbase.errors import InputError

CLEAN = """\
system:
  type: http
  url: http://127.0.0.1:8000/chat
  request: {query: "{{message}}", top_p: 0.5, stream: false}
judge:
  - type: openai
    base_url: "http://127.0.0.1:8001/v1"
    model: "1.10"
    system_prompt: |
      注意：“严格”评分 😀
      note:keep
  - {type: python, target: "bots/judge.py:reply"}
  - type: command
    command: python3 bots/judge.py
timeout: 15
concurrency: 2
leak_probe: false
judge_cache: true
rubrics: my/rubrics
weights: customer_service
language: zh
"""
HTTP = "system:\n  type: http\n  url: http://127.0.0.1:1/\n"
ALIAS_BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 28))


@pytest.fixture
def load(tmp_path):
    def load(text, encoding="utf-8"):
        (tmp_path / "config.yaml").write_bytes(text.encode(encoding))
        return load_config(tmp_path / "config.yaml")

    return load


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        ("\n", "\r\n"),
        pytest.param(CLEAN, f"```yaml\n{CLEAN}```", id="fenced"),
        ("timeout: 15", "timeout:\t15\t"),
        ("timeout: 15", "timeout：15"),
        ("timeout: 15", "timeout:15"),
        ("timeout: 15", "timeout:\u00a015"),
        ("timeout: 15", "TIMEOUT : '15'"),
        ("15", "15s"),
        ("15", "１５ 秒"),
        ("15", "0.25min"),
        ("15", "15000ms"),
        ("concurrency: 2", "concurrency: ２"),
        ("  type: http", "\u3000type： HTTP"),
        ("url: http", "url：http"),
        ('"1.10"', "1.10"),
        ('"1.10"', "“1.10”"),
        ('"{{message}}", top_p: 0.5', "“{{message}}”，top_p：0.50"),
        ("top_p: 0.5", "top_p:0.5"),
        ("base_url", "Base-URL"),
        ("base_url", "baseUrl"),
        ("leak_probe: false", "leak probe: no"),
        ("judge_cache: true", "judge_cache: On"),
        ("my/rubrics", r"my\rubrics"),
        ("python3 bots/judge.py", r"python3 bots\judge.py"),
        ('"bots/judge.py:reply"', r"'.\bots\judge.py:reply'"),
        ("customer_service", "Customer-Service"),
        ("language: zh", "language: zh-CN"),
        ("  - type: command", "  - <<: {type: command}"),
    ],
)
def test_an_ordinary_form_gives_the_clean_result(load, clean, typed):
    assert clean in CLEAN
    assert load(CLEAN.replace(clean, typed)) == load(CLEAN)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_so_do_other_encodings(load, encoding):
    assert load(CLEAN, encoding) == load(CLEAN)


@pytest.mark.parametrize("indent", [None, 2, "\t"])
def test_so_does_json(load, indent):
    assert load(json.dumps(yaml.safe_load(CLEAN), indent=indent)) == load(CLEAN)


def test_so_do_tabs_throughout(load):
    assert load(HTTP.replace("  ", "\t")) == load(HTTP)


def test_a_rubric_is_read_the_same_way(tmp_path):
    text = (BUNDLED_RUBRICS / "context.yaml").read_text("utf-8")
    typed = text.replace("sub_scores:", "Sub-Scores：").replace("weight: ", "weight：").replace("  ", "\t")
    (tmp_path / "Context.yml").write_text(typed, "utf-16")
    assert load_rubrics(tmp_path) == load_rubrics()


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (HTTP + "\treply_path: a", 4, "not tabs"),
        (HTTP + "  request:\n    q: '{{message}}'\n    lang: no", 6, 'write true, false or "no"'),
        ('\nrubrics: "C:\\Users\\me"', 2, "backslash"),
        ('\nrubrics: "my\\rubrics"', 2, "single quotes"),
        ('system: {type: command, command: "python3 my\\bot.py"}', 1, "backslash"),
        ("\nrubrics: C:\\rubrics", 2, "Windows drive"),
        ("judge_cache: no\nJudge-Cache: yes", 2, "given twice"),
        ("weights:\n  context: 1\n  上下文: 2", 3, "second weight"),
        ("timeout：15\nconcurency：2", 2, "did you mean 'concurrency'"),
        ("timeout: true", 1, "must be a valid number"),
        ("concurrency: yes", 1, "must be a valid integer"),
        ("timeout: 1:30", 1, "must be a valid number"),
        ("leak_probe: maybe", 1, "true or false"),
        ('timeout: 1\nrubrics: "open\n\nrepeats: 1', 2, "not closed"),
        ("\ntimeout: !!python/object/apply:os.getpid []", 2, "tag"),
        ("\ntimeout: 1\0", 2, "U+0000"),
        pytest.param("a: " + "[" * 10**6, 1, "32 levels", id="nesting"),
        pytest.param(ALIAS_BOMB, 1, "20,000 values", id="aliases"),
        pytest.param(f"a: &a {'x' * 10**4}\nb: [{'*a,' * 200}]", 1, "aliases that expand", id="long aliases"),
        pytest.param("#" * 2**21, None, "longer than the limit", id="size"),
    ],
)
def test_an_ambiguous_or_oversized_file_is_refused_with_its_line(load, text, line, cause):
    with pytest.raises(InputError) as caught:
        load(text)
    assert cause in caught.value.cause
    assert caught.value.line == line


def test_a_damaged_file_is_read_or_refused_and_never_crashes(load):
    chance = random.Random(0)
    pieces = [*"\n\t :：，“”\"'[]{}&*!|>-?#%\\", "&a ", "*a", "<<: ", "\\U99999999", "null", "9" * 50, ""]
    for _ in range(60):
        text = list(CLEAN)
        for _ in range(chance.randint(1, 3)):
            text[chance.randrange(len(text))] = chance.choice(pieces)
        with suppress(InputError):
            assert load("".join(text)).timeout > 0
