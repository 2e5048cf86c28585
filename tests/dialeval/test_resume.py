import signal
import subprocess
import threading
import time
from collections import Counter

import psutil
import pytest

import dialeval
from evalbase.files import journal
from tests.dialeval.workbench import DIALEVAL, case, last_said, numbered, openai, verdict
from tests.scripted_server import Answer, ScriptedServer, completion, failure

RUN = ["run", "--cases", "cases.jsonl", "--output", "r.md"]


def every_third_wrong(request):
    number = last_said(request).strip("第题")
    return completion(number if number.isdigit() and int(number) % 3 else "99")


def findings(bench):
    """The report but for its last section, which holds the run's name and times."""
    return bench.report.partition("## About this run")[0]


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.parametrize(("how", "code"), [(signal.SIGKILL, -9), (signal.SIGINT, 130), (signal.SIGTERM, 130)])
def test_a_killed_run_resumes_to_the_report_of_an_unbroken_one(bench, how, code):
    stalled = threading.Event()

    def step(request):
        is_late = stalled.is_set() and int(last_said(request).strip("第题")) > 10
        return Answer(delay=600) if is_late else every_third_wrong(request)

    with ScriptedServer(step) as server:
        bench.run(numbered(20), openai(server), timeout=600)
        unbroken, first_run = findings(bench), bench.run_dir
        bench.output.unlink()
        stalled.set()
        # A shell's background job inherits SIGINT ignored.
        with subprocess.Popen(
            [*DIALEVAL, *RUN], preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
        ) as process:
            try:
                wait_until(
                    lambda: bench.run_dir != first_run and _lines(bench.run_dir / "results.jsonl") == 10
                )
                with pytest.raises(dialeval.InputError, match="another process"):
                    bench.resume()
            finally:
                process.send_signal(how)
        assert process.returncode == code
        for name in ("results.jsonl", "replies.jsonl"):
            with (bench.run_dir / name).open("ab") as stream:
                stream.write('{"case_id": "c11", "reply": "你'.encode()[:-1])
        assert "unfinished: 10 of 20" in dialeval.report(bench.run_dir).warnings[0]
        stalled.clear()
        already = len(server.requests)
        assert len(bench.resume()) == 20
    assert findings(bench) == unbroken
    assert Counter(map(last_said, server.requests[already:])) == {f"第{n}题": 1 for n in range(11, 21)}


def _lines(path):
    return path.read_bytes().count(b"\n") if path.exists() else 0


def test_a_run_whose_system_went_down_resumes_to_the_report_of_an_unbroken_one(bench):
    def going_down(request):
        server.__exit__()
        return Answer(hang_up=True)

    server = ScriptedServer(*[every_third_wrong] * 7, going_down)
    with server, pytest.raises(dialeval.OutageError, match="is down"):
        bench.run(numbered(20), openai(server))
    assert 0 < _lines(bench.run_dir / "replies.jsonl") <= 7
    with ScriptedServer(every_third_wrong, port=server.server_port) as server:
        bench.resume()
        resumed = findings(bench)
        bench.run(numbered(20), openai(server))
    assert resumed == findings(bench)


def test_a_judge_s_outage_leaves_cases_unscored_and_resuming_asks_only_the_judge(bench):
    down = threading.Event()
    down.set()
    judging = ScriptedServer(lambda _: failure(500) if down.is_set() else verdict(5))
    with ScriptedServer(completion("8个")) as system, judging as judge:
        with pytest.raises(dialeval.OutageError, match="the judge m is down"):
            bench.run([case("a"), case("b", reference="有好几个")], openai(system), judge=openai(judge))
        assert [row["score"] for row in bench.rows()] == [1, None]
        assert "The judge failed or was down" in bench.report
        down.clear()
        assert [row["score"] for row in bench.resume()] == [1, 1]
    assert len(system.requests) == 2


def test_a_killed_run_leaves_no_hung_function_behind(bench):
    source = (
        "import os\ndef reply(messages):\n open('pid', 'w').write(f'{os.getpid()}\\n'); sum(range(10**13))"
    )
    bench.prepare([case()], bench.bot(source), timeout=600)
    with subprocess.Popen([*DIALEVAL, *RUN]) as process:
        try:
            wait_until(lambda: _lines(bench.folder / "pid"))
            host = psutil.Process(int((bench.folder / "pid").read_text()))
        finally:
            process.kill()
    wait_until(lambda: not psutil.pid_exists(host.pid) or _is_zombie(host))


def _is_zombie(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize(
    ("change", "named"),
    [({"timeout": 3}, "timeout"), ({"judge": "demo"}, "judge"), ({"repeats": 2}, "repeats")],
)
def test_a_change_that_would_mix_two_experiments_is_refused(bench, change, named):
    bench.run(numbered(2))
    bench.prepare(numbered(2), **change)
    with pytest.raises(dialeval.InputError, match=f"since {named} changed"):
        bench.resume()


def test_another_port_is_another_system_but_a_new_password_is_not(bench):
    with ScriptedServer(completion("1")) as server:
        url = server.base_url.replace("//", "//me:{}@")
        bench.run(numbered(1), openai(server, base_url=url.format("old-password")))
        bench.prepare(numbered(1), openai(server, base_url=url.format("new-password")))
        bench.resume()
    assert "-password" not in bench.everything_written()
    bench.prepare(numbered(1), openai(server, base_url="http://me:new-password@127.0.0.1:1/v1"))
    with pytest.raises(dialeval.InputError, match=r"since system\.base_url changed"):
        bench.resume()


def test_pace_and_presentation_may_change_and_flags_are_remembered(bench):
    bench.prepare(numbered(2))
    dialeval.run(bench.config, bench.cases, output=bench.output, overrides={"repeats": 2})
    bench.prepare(numbered(2), concurrency=1, language="zh")
    assert len(bench.resume()) == 4
    assert "评测报告" in bench.report


def test_other_cases_are_refused_and_the_run_keeps_its_own(bench):
    bench.run(numbered(2))
    bench.prepare([*numbered(1), case("c2", "改了")])
    with pytest.raises(dialeval.InputError, match="'c2' differs"):
        dialeval.run(cases=bench.cases, resume=bench.run_dir)
    bench.resume()
    assert "第2题" in bench.report


def test_a_run_that_got_no_answer_is_the_latest_so_no_older_score_stands_in_for_it(bench):
    bench.score(numbered(1), [("c1", "1")])
    with ScriptedServer(failure(500)) as server:
        with pytest.raises(dialeval.OutageError, match="Nothing was answered"):
            bench.run(numbered(2), openai(server))
        with pytest.raises(dialeval.OutageError):
            dialeval.run(resume="latest", output=bench.folder / "report.md")


def test_a_run_opens_each_journal_once(bench, monkeypatch):
    opened = []

    class Counted(journal.Journal):
        def __init__(self, path):
            opened.append(path.name)
            super().__init__(path)

    monkeypatch.setattr(journal, "Journal", Counted)
    assert len(bench.run(numbered(5))) == 5
    assert sorted(opened) == [".lock", "replies.jsonl", "results.jsonl"]


def test_resuming_a_finished_run_says_so(bench):
    bench.score(numbered(2), [("c1", "1"), ("c2", "2")])
    assert "already finished" in bench.command("run", "--resume", "latest").stderr
    (bench.run_dir / "results.jsonl").write_bytes(b"")
    done = bench.command("run", "--resume", "latest", "-o", "r.md", "--lang", "zh")
    assert (done.returncode, "already finished" in done.stderr) == (0, False)
