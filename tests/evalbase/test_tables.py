import random
import zipfile
from contextlib import suppress
from datetime import datetime, time

import pytest
from openpyxl import Workbook, load_workbook

from evalbase.errors import InputError
from evalbase.files.tables import (
    read_rows,
    read_table,
    read_tables,
    to_csv,
    to_xlsx,
    workbook,
    write_table,
)
from evalbase.files.tables.cells import MAX_CELLS
from evalbase.files.tables.display import displayed

CLEAN = 'id,问题,note\n1,"甲,乙;\n丙",\n2,"说""好""",x\n'
FIELDS = [{"id": "1", "问题": "甲,乙;\n丙", "note": None}, {"id": "2", "问题": '说"好"', "note": "x"}]


def saved(tmp_path, content, name="t.csv"):
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return tmp_path / name


def book_of(tmp_path, **sheets):
    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(tmp_path / "t.xlsx")
    return book, tmp_path / "t.xlsx"


def with_sheet_xml(path, old, new):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content.replace(old, new) if "worksheets" in name else content)
    return path


@pytest.mark.parametrize(
    ("content", "lines"),
    [
        (CLEAN, [2, 4]),
        (CLEAN.replace("\n", "\r\n").encode("gb18030"), [2, 4]),
        ('id\t问题\tnote\n1\t"甲,乙;\n丙"\t\n2\t说"好"\tx\n'.encode("utf-16"), [2, 4]),
        ('\ufeffsep=;\nid;问题;note\n1;"甲,乙;\n丙";\n2;说"好";x', [3, 5]),
        ('表, 第一版;;;\n\n id ;问题;note;\n1;"甲,乙;\n丙"\n;;;\n2; 说"好" ;x;;;\n\x1a', [4, 7]),
        (CLEAN.replace("\n2", "\n\ufeffid,问题,note\n2"), [2, 5]),
    ],
)
@pytest.mark.parametrize("expected", [(), ("ID", "note")])
def test_every_form_of_text_gives_the_same_records(tmp_path, content, lines, expected):
    records = list(read_rows(saved(tmp_path, content), expected))
    assert [record.fields for record in records] == FIELDS
    assert [record.line for record in records] == lines


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a,b,A\n1,2,3", "line 1: has two columns named 'A'"),
        ("a,b\n1,2\n1,2,3", "line 3: has 3 cells where the header on line 1 has 2"),
        ("a,b,c\n1,2,3\nrest of it", "line 3: has 1 cell where"),
        ('a,b\n1,"open\n2,x\n', "line 2: has a quote that is not closed"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "old .xls workbook"),
        (b"PK\x03\x04cut short", "damaged workbook"),
        (" \n,,\n", "is empty"),
        pytest.param("," * (MAX_CELLS + 1), "more than the limit", id="cells"),
    ],
)
def test_a_faulty_table_is_explained(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read_table(saved(tmp_path, content), ["a", "b"])


def test_json_lines_under_a_table_s_name_are_read_as_what_they_are(tmp_path):
    assert [record.fields for record in read_rows(saved(tmp_path, '{"a": 1, "b": 2}'))] == [{"a": 1, "b": 2}]


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (60.0, "General", "60"),
        (1e20, "General", "1" + "0" * 20),
        (0.6, "0%", "60%"),
        (0.12345, "0.00%", "12.35%"),
        (-12300.5, "#,##0.00_);[Red](#,##0.00)", "-12,300.50"),
        (2.5, '0"元"', "3元"),
        (18, "[$¥-804]#,##0.0#", "¥18.0"),
        (7, "000", "007"),
        (0.5, "# ?/?", "0.5"),
        (12345, "0.00E+00", "12345"),
        (True, "General", "TRUE"),
        (datetime(2024, 3, 5), 'm"月"d"日";@', "3月5日"),
        (datetime(2024, 3, 5), "mm-dd-yy", "2024-03-05"),
        (datetime(2024, 3, 5, 14, 7), "yyyy/m/d h:mm", "2024/3/5 14:07"),
        (time(14, 7), "h:mm AM/PM", "2:07 PM"),
        ("a_x000D_\nb", "@", "a\nb"),
    ],
)
def test_a_cell_reads_as_it_was_shown(value, code, shown):
    assert displayed(value, code) == shown


def test_a_date_in_a_built_in_chinese_format_is_no_serial_number(tmp_path):
    book, path = book_of(tmp_path, s=[["a"], [45356]])
    book["s"]["A2"].number_format = "0"
    book["s"]["A2"]._style.numFmtId = 31
    book.save(path)
    assert read_table(path).records[0].get("a") == "2024年3月5日"


def test_titles_merged_cells_notes_and_hidden_sheets(tmp_path):
    rows = [["标题"], ["a", "b"], ["x", 1], [None, 2], [], [None, 3, "旁注"]]
    book, path = book_of(tmp_path, notes=[["怎么填", "见下"], ["a", "名称"]], data=rows, old=rows)
    with pytest.raises(InputError, match=r"several sheets \('data', 'old'\)"):
        read_table(path, ["a", "b"])
    book["old"].sheet_state = "hidden"
    book["data"].merge_cells("A1:C1")
    book["data"].merge_cells("A3:A5")
    book.save(path)
    (table,) = read_tables(path, ["a", "b"])
    assert [(record.line, *record.fields.values()) for record in table.records] == [
        (3, "x", "1", None),
        (4, "x", "2", None),
        (6, None, "3", "旁注"),
    ]


def test_a_formula_gives_its_result_and_is_refused_without_one(tmp_path):
    _, path = book_of(tmp_path, s=[["a"], ["=1+1"]])
    with pytest.raises(InputError, match="cell A2 of sheet 's' is a formula with no result"):
        read_table(path)
    assert read_table(with_sheet_xml(path, b"</f>", b"</f><v>2</v>")).records[0].get("a") == "2"


def test_a_small_workbook_cannot_claim_a_huge_size(tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "MAX_CELLS", 1000)
    monkeypatch.setattr(workbook, "MAX_UNPACKED_BYTES", 2**20)

    def changed(old, new):
        return with_sheet_xml(book_of(tmp_path, s=[["a"], [1]])[1], old, new)

    merged = b'</sheetData><mergeCells><mergeCell ref="A2:XFD1048576"/></mergeCells>'
    assert len(read_table(changed(b"</sheetData>", merged)).records) == 1
    with pytest.raises(InputError, match="unpacks to more than"):
        read_table(changed(b"</sheetData>", b" " * 2**20 + b"</sheetData>"))
    with pytest.raises(InputError, match="cells"):
        read_table(changed(b'<row r="2"', b'<row r="999999999"'))


def test_text_is_never_a_formula_and_numbers_stay_numbers(tmp_path):
    rows = [{"=a": "=1+1", "b": " @x", "c": -1.5}]
    assert to_csv(rows) == "\ufeff'=a,b,c\r\n'=1+1,' @x,-1.5\r\n".encode()
    sheet = load_workbook(saved(tmp_path, to_xlsx(rows), "t.xlsx")).active
    assert [cell.data_type for row in sheet for cell in row] == ["s"] * 5 + ["n"]


@pytest.mark.parametrize("name", ["t.csv", "t.tsv", "t.xlsx"])
def test_random_text_reads_back_the_same(tmp_path, name):
    rng = random.Random(0)
    rows = [
        {
            key: "".join(rng.choices("''=+-@\",;\t\n 0中😀", k=rng.randrange(6))).strip() or None
            for key in "ab"
        }
        | {"n": str(number)}
        for number in range(400)
    ]
    write_table(tmp_path / name, rows)
    assert [record.fields for record in read_rows(tmp_path / name)] == rows


def test_damage_gives_a_table_or_an_input_error(tmp_path):
    rng = random.Random(0)
    read = 0
    for whole in (CLEAN.encode(), to_xlsx(FIELDS)):
        for _ in range(100):
            damaged = bytearray(whole)
            damaged[rng.randrange(len(damaged))] = rng.choice(b'",;\n\0\xff')
            with suppress(InputError):
                read += bool(read_table(saved(tmp_path, bytes(damaged))).columns)
    assert 0 < read < 200
