"""A folder in which a test writes cases, a config and a bot, and runs them."""

import json
import subprocess
import sys
import textwrap

import yaml

import dialeval
from dialeval._cases.case import Case
from dialeval._engine.dialog import Message
from dialeval._scorers.checks import CHECKS
from dialeval._scorers.checks.base import Attempt
from tests.dialeval.commanding import call
from tests.scripted_server import completion

DIALEVAL = [sys.executable, "-m", "dialeval"]


def case(case_id="c", prompt="多少？", reference="8", dimension="knowledge_density", **fields):
    return {
        "case_id": case_id,
        "dimension": dimension,
        "prompt": prompt,
        "reference_answer": reference,
        **fields,
    }


def numbered(count):
    """Cases whose right answer is the number in their prompt."""
    return [case(f"c{number}", f"第{number}题", str(number)) for number in range(1, count + 1)]


def attempt(reply, **fields):
    parsed = Case.model_validate(case(**fields), context={"check_kinds": CHECKS})
    said = [Message(role="user", content=parsed.prompt), Message(role="assistant", content=reply, answers=0)]
    return Attempt(parsed, said)


def openai(server, **settings):
    return {"type": "openai", "base_url": server.base_url, "model": "m", **settings}


def last_said(request):
    return request.json["messages"][-1]["content"]


def saying(replies, otherwise="好的"):
    """A server step that answers by the last message."""

    def step(request):
        reply = replies.get(last_said(request), otherwise)
        return completion(reply) if isinstance(reply, str) else reply

    return step


def verdict(mark, **fields):
    return completion(json.dumps({"reason": "理由", **fields, "score": mark}, ensure_ascii=False))


class Workbench:
    def __init__(self, folder):
        self.folder = folder
        self.config, self.cases, self.output = folder / "config.yaml", folder / "cases.jsonl", folder / "r.md"

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(textwrap.dedent(text), "utf-8")
        return path

    def jsonl(self, name, rows):
        return self.write(name, "".join(json.dumps(row) + "\n" for row in rows))

    def prepare(self, cases, system="demo", **config):
        self.jsonl("cases.jsonl", cases)
        settings = {"system": system, "leak_probe": False, "outage_wait": 0.3, "language": "en", **config}
        self.write("config.yaml", yaml.safe_dump(settings, allow_unicode=True))

    def run(self, cases, system="demo", **config):
        self.prepare(cases, system, **config)
        self.summary = dialeval.run(self.config, self.cases, output=self.output)
        return self.rows()

    def score(self, cases, replies, **config):
        self.prepare(cases, **config)
        path = self.jsonl("replies.jsonl", [{"case_id": name, "reply": reply} for name, reply in replies])
        self.summary = dialeval.score(path, self.config, self.cases, output=self.output)
        return self.rows()

    def resume(self):
        self.summary = dialeval.run(resume=self.run_dir)
        return self.rows()

    def bot(self, source, name="bot", **settings):
        self.write(f"{name}.py", source)
        return {"type": "python", "target": f"{name}:reply", **settings}

    def command(self, *arguments):
        """In this process, whose folder must be the bench's."""
        done = call(*arguments)
        return subprocess.CompletedProcess(arguments, done.exit_code, done.stdout, done.stderr)

    def process(self, *arguments):
        return subprocess.run(
            [*DIALEVAL, *map(str, arguments)],
            cwd=self.folder,
            capture_output=True,
            encoding="utf-8",
            timeout=120,
        )

    @property
    def run_dir(self):
        return max(self.folder.glob("runs/*/run.json"), key=lambda path: path.stat().st_mtime_ns).parent

    def rows(self):
        return [json.loads(line) for line in (self.run_dir / "results.jsonl").read_bytes().splitlines()]

    @property
    def report(self):
        return self.output.read_text("utf-8")

    def everything_written(self):
        files = [*self.folder.glob("runs/**/*"), *self.folder.glob("r.*")]
        return "".join(path.read_text("utf-8") for path in files if path.is_file())
