import json
from pathlib import Path


def reply(messages):
    said = messages[-1]["content"]
    with Path(__file__).with_name("bot.log").open("a", encoding="utf-8") as log:
        print(json.dumps(said), file=log)
    answers = json.loads(Path(__file__).with_name("answers.json").read_bytes())
    return next((answer for start, answer in answers.items() if said.startswith(start)), "好的。")
