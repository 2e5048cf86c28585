"""Logs that the real lm-evaluation-harness and Inspect write get those tools' own scores. `make peers` runs this.

Both run the model's code unconfined, so they are started in bubblewrap, with only the loopback model to talk to.
"""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.timing import confined
from codeeval import evaluate
from tests.ollama import CACHE
from tests.running import write_rows

# So small a model gets some of these right.
PROBLEMS = [
    {
        "task_id": f"easy/{name}",
        "prompt": f'def {name}(a, b):\n    """Return {words}."""\n',
        "entry_point": name,
        "test": f"def check(f):\n    assert f(7, 2) == {result}\n",
    }
    for name, words, result in [
        ("add", "the sum of a and b", 9),
        ("multiply", "a times b", 14),
        ("subtract", "a minus b", 5),
        ("secret", "the secret number", 81723),
    ]
]
SERVE = f"""
OLLAMA_MODELS={CACHE}/ollama-models OLLAMA_NO_CLOUD=1 OLLAMA_NOPRUNE=1 \\
    {CACHE}/ollama/bin/ollama serve 2>ollama.log >&2 &
until grep -qs 'Listening on' ollama.log; do sleep 0.2; done
export OPENAI_API_KEY=none OPENAI_BASE_URL=http://127.0.0.1:11434/v1 HF_HUB_OFFLINE=1
"""
PASSES = """
import subprocess, sys
def passes(program, row):
    source = f"{program}\\n{row['test']}\\ncheck({row['entry_point']})"
    return subprocess.run([sys.executable, "-c", source], capture_output=True, timeout=30).returncode == 0
"""
LM_EVAL_TASK = """
task: easy
dataset_path: json
dataset_kwargs: {data_files: {test: problems.jsonl}}
test_split: test
output_type: generate_until
doc_to_text: "{{prompt}}"
doc_to_target: "{{test}}"
generation_kwargs: {until: ["\\n#", "\\nprint"], max_gen_toks: 80, do_sample: false}
process_results: !function scoring.process
filter_list: [{name: whole, filter: [{function: custom, filter_fn: !function scoring.programs}]}]
metric_list: [{metric: passed, aggregation: mean, higher_is_better: true}]
"""
LM_EVAL_SCORING = f"""{PASSES}
def programs(resps, docs):
    code = lambda text: text.split("```")[1].removeprefix("python") if "```" in text else text
    return [[doc["prompt"] + code(text) for text in each] for each, doc in zip(resps, docs)]
def process(doc, results):
    return {{"passed": float(passes(results[0][0], doc))}}
"""
INSPECT_TASK = f"""{PASSES}
import json, re
from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.scorer import Score, accuracy, scorer

@scorer(metrics=[accuracy()])
def tests():
    async def score(state, target):
        blocks = re.findall(r"```(?:python)?\\n(.*?)(?:```|$)", state.output.completion, re.DOTALL)
        program = state.metadata["prompt"] + (blocks or [state.output.completion])[0]
        return Score(value=float(passes(program, state.metadata)))
    return score

@task
def easy():
    rows = map(json.loads, open("problems.jsonl"))
    request = "Write this function in a code block:\\n"
    samples = [Sample(id=row["task_id"], input=request + row["prompt"], metadata=row) for row in rows]
    return Task(dataset=samples, scorer=tests())
"""


def run_peer(folder, script):
    write_rows(folder / "problems.jsonl", PROBLEMS)
    path = f"PATH={Path(sys.executable).parent}:$PATH"
    done = subprocess.run(
        [*confined(folder), "sh", "-ec", f"{SERVE}\n{path}\n{script}"], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
    return done.stdout


def test_lm_eval(tmp_path):
    (tmp_path / "easy.yaml").write_text(LM_EVAL_TASK)
    (tmp_path / "scoring.py").write_text(LM_EVAL_SCORING)
    model = "model=smollm2,base_url=$OPENAI_BASE_URL/chat/completions"
    flags = "--apply_chat_template --tasks easy --include_path . --log_samples --output_path out"
    run_peer(tmp_path, f"lm_eval --model local-chat-completions --model_args {model} {flags}")
    [results], [log] = tmp_path.glob("out/*/results_*.json"), tmp_path.glob("out/*/samples_*.jsonl")
    theirs = json.loads(results.read_text())["results"]["easy"]["passed,whole"]
    assert 0 < theirs < 1
    assert evaluate(log, problems=tmp_path / "problems.jsonl", k=1).pass_at_k[1].value == theirs


@pytest.mark.parametrize("form", ["eval", "json"])
def test_inspect(tmp_path, form):
    (tmp_path / "easy.py").write_text(INSPECT_TASK)
    model = "--model openai-api/openai/smollm2 --max-tokens 60 --temperature 0 --max-connections 1"
    script = f"inspect eval easy.py {model} --log-format {form} --display none >&2"
    script += f"; inspect log dump --header-only logs/*.{form}"
    theirs = json.loads(run_peer(tmp_path, script))["results"]["scores"][0]["metrics"]["accuracy"]["value"]
    [log] = tmp_path.glob(f"logs/*easy*.{form}")
    assert 0 < theirs < 1
    assert (
        evaluate(log, problems=tmp_path / "problems.jsonl", k=1, extract="chat").pass_at_k[1].value == theirs
    )
