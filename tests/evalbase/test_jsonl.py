import codecs
import gzip
import json
import random

import pytest

from evalbase.errors import InputError
from evalbase.files import jsonl
from evalbase.files.jsonl import from_line, read_records, to_line

ROWS = [{"id": 1, "text": "退货的运费由谁承担？\u2028second"}, {"id": 2, "text": "a\r\nb"}]
TEXT = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in ROWS)

FORMS = {
    "plain": TEXT.encode(),
    "no last newline": TEXT.rstrip().encode(),
    "byte order mark": TEXT.encode("utf-8-sig"),
    "joined files with marks": b"".join(line.encode("utf-8-sig") + b"\n" for line in TEXT.split("\n")),
    "CRLF": TEXT.replace("\n", "\r\n").encode(),
    "CR": TEXT.replace("\n", "\r").encode(),
    "blank lines": TEXT.replace("\n", "\n \t\n\n").encode(),
    **{name: TEXT.encode(name) for name in ("gb18030", "utf-16", "utf-16-le", "utf-16-be", "utf-32")},
    "gzip": gzip.compress(TEXT.encode()),
    "gzipped UTF-16": gzip.compress(TEXT.encode("utf-16")),
    "commas after lines": TEXT.replace("}\n", "},\n").encode(),
    "objects over two lines": TEXT.replace(', "text"', ',\n"text"').encode(),
    "array": json.dumps(ROWS).encode(),
    "indented array": json.dumps(ROWS, indent=2).encode(),
    "indented objects": "\n".join(json.dumps(row, indent=2) for row in ROWS).encode(),
}


def read(tmp_path, content):
    path = tmp_path / "rows.jsonl"
    path.write_bytes(content)
    return list(read_records(path))


@pytest.mark.parametrize("content", FORMS.values(), ids=FORMS)
def test_every_form_reads_the_same(tmp_path, content):
    assert [record.fields for record in read(tmp_path, content)] == ROWS


def test_records_know_their_lines(tmp_path):
    assert [record.line for record in read(tmp_path, FORMS["blank lines"])] == [1, 4]
    assert [record.line for record in read(tmp_path, FORMS["indented array"])] == [2, 6]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'{}\n{"a": }\n', "line 2: is not valid JSON"),
        (b"{}\n{} {}\n", "line 2: has more text"),
        (b"{}\n\n7\n", "line 3: must be a JSON object, not a number"),
        (b'[\n{},\n{"a": }\n]', "line 3: is not valid JSON"),
        (b"[\n{},\n", "not closed"),
        (b'{}\n{"a": ' + b"[" * 101 + b"]" * 101 + b"}", "line 2: is nested more than 100"),
        (b'{"a": ' + b"[" * 10**6, "line 1: is nested more than 100"),
        (b'{"a": ' + b"1" * 100_001 + b"}", "more than 100,000 digits"),
        ('{}\n{"a": "les cafés fermés"}'.encode("cp1252"), "line 2: is not valid UTF-8"),
        (TEXT.encode() + b'{"a": "\xe4\xbd"}', "line 3: is not valid UTF-8"),
        (codecs.BOM_UTF16_LE + b"{\0}", "not valid UTF-16"),
        (gzip.compress(TEXT.encode())[:-9], "damaged or cut short"),
        (b"{'a': 1}", "printed Python"),
        (b"PK\x03\x04", "zip archive"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_fault_is_named_with_its_line(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content)


def test_an_overlong_line_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(jsonl, "MAX_DOCUMENT_CHARS", 20)
    with pytest.raises(InputError, match="line 2: is longer than the limit"):
        read(tmp_path, b'{}\n{"a": "' + b"x" * 30 + b'"}')


def test_a_list_on_each_line_is_not_one_array(tmp_path):
    (tmp_path / "rows").write_text('["a", "b"]\n\n["c"]\n')
    records = read_records(tmp_path / "rows", lists_as="all")
    assert [(record.line, record.fields["all"]) for record in records] == [(1, ["a", "b"]), (3, ["c"])]


def test_long_integers_are_exact():
    rng = random.Random(3)
    numbers = [sign * rng.getrandbits(bits) for bits in (1990, 1995, 4000, 30_001) for sign in (1, -1)]
    assert from_line(to_line({"n": [*numbers, 10**3000]})) == {"n": [*numbers, 10**3000]}


def test_what_is_written_reads_back(tmp_path):
    row = {"big": [-(10**5000), 1, True], "text": "你好 \ud800 \\ \n \x00", "nested": {"a": [None, 0.1]}}
    assert from_line(to_line(row)) == read(tmp_path, to_line(row))[0].fields == row
    assert "你好".encode() in to_line(row)


def test_damaged_files_are_read_or_refused_but_never_crash(tmp_path):
    rng = random.Random(1)
    refused = 0
    for _ in range(500):
        content = bytearray(rng.choice(list(FORMS.values())))
        for _ in range(rng.randint(1, 3)):
            start = rng.randrange(len(content))
            content[start : start + rng.randint(0, 3)] = rng.randbytes(rng.randint(0, 3))
        try:
            assert all(isinstance(record.fields, dict) for record in read(tmp_path, bytes(content)))
        except InputError:
            refused += 1
    assert 150 < refused < 500
