import json
import random
import subprocess
import sys

import pytest

from evalbase.errors import InputError
from evalbase.files.text import decode, read_text

PHRASES = (
    "退货的运费由谁承担？",
    "请把这段话翻译成英文",
    "订单已经发出，预计三天后送达。",
    "返回列表中的偶数",
    "北京到上海的高铁要多久",
    "处理边界情况",
    "一共450元",
    "你好",
    "谢谢😀",
    "蛋糕做**抹茶**口味（少糖），11点半取货哦～🎂",
    "| 供应商 | 交货周期（天） | 合格率（%） |",
    "我先在须要找谁签字🙏，需yao换滤芯",
)
# The encoding, whether a BOM leads, and the name in the note.
ENCODINGS = [
    (encoding, mark, name)
    for encoding, name in {
        "utf-8": None,
        "gb18030": "GB18030",
        "utf-16-le": "UTF-16",
        "utf-16-be": "UTF-16",
        "utf-32-le": "UTF-32",
        "utf-32-be": "UTF-32",
    }.items()
    for mark in ("", "\ufeff")
]


def short_file(rng):
    phrases = rng.sample(PHRASES, rng.randint(1, 3))
    code = "".join(
        f"    # {phrase}\n    xs = [x for x in xs if x % {rng.randint(2, 9)}]\n" for phrase in phrases
    )
    return rng.choice(
        [
            code,
            json.dumps({"task_id": "HumanEval/0", "completion": code}, ensure_ascii=False),
            "".join(json.dumps({"prompt": phrase}, ensure_ascii=False) + "\n" for phrase in phrases),
            "id,问题\n" + "".join(f"{index},{phrase}\n" for index, phrase in enumerate(phrases)),
            f"name: {phrases[0]}\n",
        ]
    )


def read(path, content):
    path.write_bytes(content)
    return read_text(path)


@pytest.mark.parametrize(("encoding", "mark", "name"), ENCODINGS)
def test_short_files_read_back_and_are_named_once_unless_utf8(tmp_path, caplog, encoding, mark, name):
    rng, path = random.Random(7), tmp_path / "file"
    for _ in range(150):
        text = short_file(rng)
        assert read(path, (mark + text).encode(encoding)) == text
    assert caplog.messages == ([f"{path}: read as {name}"] if name else [])


def test_valid_utf8_is_utf8_however_short_or_odd(tmp_path, caplog):
    rng = random.Random(8)
    for _ in range(300):
        top = rng.choice([0x7F, 0x7FF, 0xD7FF])
        text = "".join(chr(rng.randint(14, top)) for _ in range(rng.randint(0, 6)))
        assert read(tmp_path / "file", text.encode()) == decode(text.encode()) == text
    assert not caplog.messages


@pytest.mark.parametrize("words", ["don’t", "naïve", "25°C", "Müller"])
def test_western_text_in_code_is_not_taken_for_chinese(tmp_path, words):
    code = f"def evens(xs):\n    return [x for x in xs if x % 2 == 0]  # {words}\n"
    with pytest.raises(InputError, match="file, line 2: is not valid UTF-8"):
        read(tmp_path / "file", code.encode("cp1252"))


@pytest.mark.parametrize(
    "text", ["x\n" * 2**20 + PHRASES[0], "x" + PHRASES[1] * 2**16], ids=["late", "one line"]
)
def test_a_large_file_is_told_by_a_sample_and_checked_whole(tmp_path, text):
    assert read(tmp_path / "file", text.encode("gb18030")) == text
    with pytest.raises(InputError, match="is not valid UTF-8"):
        read(tmp_path / "file", text.encode("gb18030") + b"\xff\n")


@pytest.mark.parametrize(
    ("data", "charset", "text"),
    [
        *((word.encode("gb18030"), None, word) for word in ("好", "吧。", "谢谢。", "打suan")),
        (b"\xef\xbb\xbfok", None, "ok"),
        (b"ok\xff", None, "ok\ufffd"),
        (b"caf\xe9", "iso-8859-1", "café"),
        *(("é".encode(), charset, "é") for charset in ("unknown", "punycode", "base64")),
    ],
)
def test_a_reply_always_gives_text(data, charset, text):
    assert decode(data, charset) == text


@pytest.mark.parametrize(("encoding", "note"), [("utf-8", ""), ("gb18030", "file: read as GB18030\n")])
def test_the_note_reaches_stderr_and_utf8_does_not_import_the_detector(tmp_path, encoding, note):
    path = tmp_path / "file"
    path.write_text(PHRASES[0], encoding)
    script = (
        "import sys; from evalbase.files.text import read_text\n"
        "read_text(sys.argv[1]); print('charset_normalizer' in sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", script, path], capture_output=True, text=True, check=True)
    assert (done.stdout.strip(), done.stderr.removeprefix(f"{tmp_path}/")) == (str(bool(note)), note)
