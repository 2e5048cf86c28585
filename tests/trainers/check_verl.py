"""The settings in docs/code/training.md against the released verl. `make verl` runs this where verl is installed."""

import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from hydra import compose, initialize_config_module
from omegaconf import OmegaConf

from codeeval import InputError
from sandbox.backends.ray.cluster import clean_up, new_folder, private_environment
from tests.codeeval.service.conftest import serving
from tests.outside import ROOT
from tests.running import eventually
from tests.trainers.verl_workers import save_tokenizer, scored_here

PAGE = (ROOT / "docs/code/training.md").read_text(encoding="utf-8")
TRAINER = ["python", "-m", "verl.trainer.main_ppo"]
TESTS = json.dumps({"inputs": ["1\n", "2\n"], "outputs": ["2\n", "3\n"]})
RIGHT, HALF, WRONG = (f"```python\nprint({value})\n```" for value in ("int(input()) + 1", "2", "0"))
ROWS = [("taco", answer, TESTS) for answer in (RIGHT, HALF, WRONG)]
NO_TESTS = [("taco", RIGHT, '{"inputs": ["1"], "outputs": []}')]


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL)


def documented(key):
    """The arguments of the one trainer's command on the page that sets `key`."""
    [words] = [shlex.split(block.replace("\\\n", " ")) for block in blocks("sh") if key in block]
    assert words[: len(TRAINER)] == TRAINER
    return words[len(TRAINER) :]


SETTINGS = documented("custom_reward_function")


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    save_tokenizer(folder)
    return f"actor_rollout_ref.model.path={folder}"


def by_command(*arguments):
    """The config that the trainer's own command would train with."""
    command = [sys.executable, *TRAINER[1:], "--cfg", "job", *arguments]
    return OmegaConf.create(subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout)


def composed(*overrides):
    """The same, without a new process."""
    with initialize_config_module("verl.trainer.config", version_base=None):
        return compose("ppo_trainer", list(overrides))


@pytest.fixture(scope="module")
def config(model):
    return by_command(*SETTINGS, model)


def trespasser(path):
    """A right answer that also tries to write a file outside the sandbox."""
    attempt = f"try:\n    open({str(path)!r}, 'w').close()\nexcept OSError:\n    pass\n"
    return f"```python\n{attempt}print(int(input()) + 1)\n```"


def top_level(settings):
    return [setting.replace("reward.custom", "custom") for setting in settings]


def test_the_command_reaches_the_sandbox(config, tmp_path):
    assert scored_here(config, [*ROWS, ("taco", trespasser(tmp_path / "mark"), TESTS)]) == [1, 0.5, 0, 1]
    assert not (tmp_path / "mark").exists()


def test_top_level_keys_are_ignored_and_the_answer_runs_unconfined(model, tmp_path):
    config = by_command(*top_level(SETTINGS), model)
    assert config.custom_reward_function.path == "pkg://codeeval.rewards"
    assert scored_here(config, [("taco", trespasser(tmp_path / "mark"), TESTS)]) == [1]
    assert (tmp_path / "mark").exists()


def test_an_unknown_data_source_makes_a_wrong_config_run_nothing(config, model, tmp_path):
    rows = [("codeeval/taco", trespasser(tmp_path / "mark"), TESTS)]
    with pytest.raises(NotImplementedError):
        scored_here(composed(*top_level(SETTINGS), model), rows)
    assert scored_here(config, rows) == [1]
    assert not (tmp_path / "mark").exists()


def test_the_config_file_says_the_same_as_the_command(config, model, tmp_path):
    [text] = blocks("yaml")
    (tmp_path / "mine.yaml").write_text(text)
    assert by_command("--config-path", tmp_path, "--config-name", "mine", model) == config


@pytest.mark.parametrize("manager", ["naive", "dapo"])
def test_a_recommended_manager_gives_rewards_and_passes_errors_on(model, manager):
    config = composed(*SETTINGS, model, f"reward.reward_manager.name={manager}")
    assert scored_here(config, [*ROWS, ("humaneval", "    return number % 1.0", "HumanEval/2")]) == [
        1,
        0.5,
        0,
        1,
    ]
    with pytest.raises(InputError, match="row 0 of taco"):
        scored_here(config, NO_TESTS)


def test_the_rate_limited_manager_hides_errors(model):
    assert scored_here(composed(*SETTINGS, model, "reward.reward_manager.name=rate_limited"), NO_TESTS) == [0]


@pytest.mark.parametrize("manager", ["batch", "prime"])
def test_the_trainer_refuses_the_older_managers(model, manager):
    with pytest.raises(ValueError, match="Unknown reward manager"):
        scored_here(composed(*SETTINGS, model, f"reward.reward_manager.name={manager}"), ROWS)


def test_verls_own_scoring_can_use_the_service(model, tmp_path):
    [setting] = documented("sandbox_fusion")
    assert f"`{setting}`" in (ROOT / "docs/code/serving.md").read_text(encoding="utf-8")
    with serving(tmp_path, "--workers", 1) as service:
        config = composed(setting.replace("8080", str(service.port)), model)
        assert scored_here(config, [*ROWS, ("taco", trespasser(tmp_path / "mark"), TESTS)]) == [1, 0.5, 0, 1]
    assert not (tmp_path / "mark").exists()


@pytest.mark.parametrize("manager", ["naive", "remote"])
def test_on_ray_the_trainer_gets_rewards_errors_and_the_notice(model, manager, tmp_path):
    OmegaConf.save(
        composed(*SETTINGS, model, f"reward.reward_manager.name={manager}"), tmp_path / "config.yaml"
    )
    [shown] = blocks("text")
    notice = shown.partition("(")[0]
    folder, log = new_folder(), tmp_path / "log"
    arguments = [tmp_path / "config.yaml", json.dumps([ROWS, NO_TESTS]), folder]
    with log.open("wb") as output:
        trainer = subprocess.Popen(
            [sys.executable, "-u", "-m", "tests.trainers.verl_workers", *arguments],
            cwd=ROOT,
            env={**os.environ, **private_environment(Path(folder))},
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    try:
        eventually(lambda: trainer.poll() is not None or "raised:" in log.read_text(), 600)
        assert "rewards: [1.0, 0.5, 0.0]" in log.read_text()
        assert re.search("raised: InputError.*row 0 of taco", log.read_text())
        eventually(lambda: notice in log.read_text())
    finally:
        trainer.communicate()
        clean_up(trainer.pid, folder)
