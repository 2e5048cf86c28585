import sys

import psutil
import pytest

from dialeval import InputError
from tests.dialeval.workbench import case, numbered


def is_running(pid_file):
    try:
        process = psutil.Process(int(pid_file.read_text()))
        return bool(psutil.wait_procs([process], 0.2)[1]) and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.parametrize(
    "source",
    [
        "def reply(messages): print('noise'); return '答案是8'",
        "async def reply(messages): return {'role': 'assistant', 'content': '答案是8'}",
        "def reply(messages): yield from '答案是8'",
        "async def reply(messages):\n yield '答案'\n yield '是8'",
    ],
)
def test_a_function_may_be_plain_async_or_a_generator(bench, source):
    assert bench.run([case()], bench.bot(source))[0]["reply"] == "答案是8"


def test_one_request_at_a_time_stays_in_the_main_thread(bench):
    bot = bench.bot("""
        import sqlite3
        database = sqlite3.connect(":memory:")
        def reply(messages): return database.execute("select ?", [messages[0]["content"][1]]).fetchone()[0]
    """)
    rows = bench.run(numbered(5), bot, concurrency=1)
    assert [(row["score"], row.get("flags")) for row in rows] == [(1, None)] * 5


def test_a_module_that_cannot_be_imported_is_bad_input(bench):
    with pytest.raises(InputError, match=r"No module named 'missing' \(bot.py, line 1\)"):
        bench.run([case()], bench.bot("import missing"))


@pytest.mark.parametrize(
    ("kind", "trouble", "status"),
    [
        ("", "time.sleep(600)", "timeout"),
        ("", "sum(range(10**13))", "timeout"),
        ("async", "time.sleep(600)", "timeout"),
        ("", "os._exit(1)", "error"),
        ("async", "raise SystemExit", "error"),
        ("", "return None", "error"),
    ],
)
def test_a_function_that_hangs_or_dies_fails_that_case_alone_and_is_killed(bench, kind, trouble, status):
    bot = bench.bot(f"""
        import os, pathlib, time
        {kind + " " * bool(kind)}def reply(messages):
            if messages[-1]["content"] == "第2题":
                pathlib.Path("pid").write_text(str(os.getpid()))
                {trouble}
            time.sleep(0.02)
            return messages[-1]["content"][1]
    """)
    rows = bench.run(numbered(4), bot, timeout=1, retries=0, outage_wait=30)
    assert [(row["status"], row["score"]) for row in rows] == [
        ("scored", 1),
        (status, 0),
        *[("scored", 1)] * 2,
    ]
    assert not is_running(bench.folder / "pid")


def test_a_command_gets_the_dialog_as_json(bench):
    bench.write("bot.py", "import json, sys; print(json.load(sys.stdin)['messages'][-1]['content'][::-1])")
    (row,) = bench.run([case(prompt="$(8) 是")], {"type": "command", "command": [sys.executable, "bot.py"]})
    assert row["reply"] == "是 )8($"


@pytest.mark.parametrize(
    ("trouble", "status", "detail"),
    [
        ("sleep 600 & echo $! > pid; wait", "timeout", "within 1 s"),
        ("echo $$ > pid; echo 坏了 >&2; exit 3", "error", "status 3: 坏了"),
        ("echo $$ > pid; exec cat /dev/zero", "error", "printed more than"),
    ],
)
def test_a_command_that_hangs_fails_or_floods_is_cut_off_with_its_children(bench, trouble, status, detail):
    bench.write("bot.sh", f'read said; if [ "$said" = 第2题 ]; then {trouble}; fi; echo 1')
    system = {"type": "command", "command": "sh bot.sh", "takes": "message"}
    first, second = bench.run(numbered(2), system, timeout=1 if status == "timeout" else 30, retries=0)
    assert (first["score"], second["status"]) == (1, status)
    assert detail in second["detail"]
    assert not is_running(bench.folder / "pid")
