"""A few steps of GRPO with codeeval's reward, small enough for one CPU thread. `make trl` runs it."""

from __future__ import annotations

import tempfile

from datasets import Dataset
from trl import GRPOConfig, GRPOTrainer

from codeeval.rewards import CodeReward

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
TASKS = {
    "double(x) that returns twice x": ["assert double(4) == 8", "assert double(-1) == -2"],
    "last(items) that returns the last item of a list": [
        "assert last([1, 2, 3]) == 3",
        "assert last([7]) == 7",
    ],
    "is_odd(n) that says whether n is odd": ["assert is_odd(3)", "assert not is_odd(10)"],
}


def make_trainer(folder: str) -> GRPOTrainer:
    rows = [
        {
            "prompt": [{"role": "user", "content": f"Write a Python function {task}. Give only code."}],
            "test_list": tests,
        }
        for task, tests in TASKS.items()
    ]
    config = GRPOConfig(
        output_dir=folder,
        max_steps=len(rows),
        # One prompt in each step, with four answers to compare.
        per_device_train_batch_size=4,
        num_generations=4,
        max_completion_length=40,
        temperature=0.8,
        use_cpu=True,
        bf16=False,
        gradient_checkpointing=False,
        logging_steps=1,
        report_to="none",
        save_strategy="no",
    )
    return GRPOTrainer(
        model=MODEL, reward_funcs=CodeReward(workers=1), args=config, train_dataset=Dataset.from_list(rows)
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        make_trainer(name).train()
