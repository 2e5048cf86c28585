import json
import re
from pathlib import Path


def reply(messages):
    Path(__file__).with_name("judge.log").touch()
    mark = re.search(r"mark (\d)", messages[-1]["content"])
    return json.dumps({"reason": "ok", "score": int(mark[1]) if mark else 5})
