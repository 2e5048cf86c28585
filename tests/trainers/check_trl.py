"""The TRL example, trained for real. `make trl` runs this in an environment that has TRL."""

import runpy
from statistics import mean

import pytest

from codeeval.rewards import CodeReward
from tests.outside import ROOT


def test_every_step_logs_the_rewards_that_we_gave(tmp_path, monkeypatch):
    given = []
    score = CodeReward.__call__

    def watched(self, **columns):
        given.append(score(self, **columns))
        return given[-1]

    monkeypatch.setattr(CodeReward, "__call__", watched)
    trainer = runpy.run_path(str(ROOT / "examples/trl/grpo.py"))["make_trainer"](str(tmp_path))
    trainer.train()
    print(f"\nRewards in each step: {given}")

    steps = [entry for entry in trainer.state.log_history if "reward" in entry]
    assert len(steps) == len(given) == 3
    for name in ("rewards/code_reward/mean", "reward"):
        assert [step[name] for step in steps] == pytest.approx(list(map(mean, given)))
    assert {reward for rewards in given for reward in rewards} == {0.0, 1.0}
    # GRPO learns only from a group whose rewards differ.
    assert [step["grad_norm"] > 0 for step in steps] == [len(set(rewards)) > 1 for rewards in given]
