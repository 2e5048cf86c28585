"""How close a dialog run comes to the ideal time, with a system that takes 100 ms a reply.

    python benchmarks/dialog_throughput.py

Times the whole of `dialeval.run` after one warm-up: the leak probe, scoring, the files and the report.
"""

from __future__ import annotations

import argparse
import json
import math
import multiprocessing
import tempfile
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import dialeval

DELAY = 0.1
REPLY = "(800-500)/500=0.6，所以增长率是60%。"
DIMENSIONS = ("ambiguity", "context", "knowledge_density", "instruction", "robustness")


class SlowModel(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        time.sleep(DELAY)
        body = json.dumps({"choices": [{"message": {"content": REPLY}, "finish_reason": "stop"}]}).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: object) -> None:
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 128


def serve(ports: multiprocessing.Queue[int]) -> None:
    server = Server(("127.0.0.1", 0), SlowModel)
    ports.put(server.server_port)
    server.serve_forever()


def measure(folder: Path, system: dict[str, str], count: int, concurrency: int) -> float:
    config, cases = folder / "config.yaml", folder / "cases.jsonl"
    config.write_text(json.dumps({"system": system, "concurrency": concurrency}))
    with cases.open("w") as stream:
        for index in range(count):
            prompt = f"{index}号店去年卖出500台，今年卖出800台，增长率是多少？"
            fields = {"dimension": DIMENSIONS[index % 5], "prompt": prompt, "reference_answer": "60%"}
            print(json.dumps({"case_id": index, **fields}), file=stream)
    started = time.perf_counter()
    overall = dialeval.run(config, cases, output=folder / "report.md").overall
    seconds = time.perf_counter() - started
    if (overall.score, overall.scored) != (1, count):
        raise SystemExit(f"the run went wrong, so its time means nothing: {overall}")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=750)
    parser.add_argument("--concurrency", type=int, default=8)
    options = parser.parse_args()
    ports: multiprocessing.Queue[int] = multiprocessing.Queue()
    multiprocessing.Process(target=serve, args=(ports,), daemon=True).start()
    systems = [
        {"type": "openai", "base_url": f"http://127.0.0.1:{ports.get()}/v1", "model": "slow"},
        {"type": "python", "target": "slow_bot:reply"},
    ]
    ideal = math.ceil(options.cases / options.concurrency) * DELAY
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        bot = f"import time\ndef reply(messages):\n    time.sleep({DELAY})\n    return {REPLY!a}\n"
        (folder / "slow_bot.py").write_text(bot)
        for system in systems:
            measure(folder, system, 1, 1)
            seconds = measure(folder, system, options.cases, options.concurrency)
            print(f"{system['type']:7}{seconds:6.2f} s, ideal {ideal:.2f} s, ratio {seconds / ideal:.3f}")


if __name__ == "__main__":
    main()
