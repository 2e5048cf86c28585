"""Scores rows as verl's trainer does. As a program, it does so on a local Ray: CONFIG ROWS RAY_FOLDER."""

import asyncio
import json
import sys

import numpy
import ray
import torch
from omegaconf import OmegaConf
from tokenizers import Tokenizer, decoders, models, pre_tokenizers
from transformers import AutoTokenizer, PreTrainedTokenizerFast
from verl import DataProto
from verl.experimental.reward_loop import RewardLoopManager, RewardLoopWorker


def save_tokenizer(folder):
    """One token for each byte, so that no model has to be downloaded."""
    alphabet = sorted(pre_tokenizers.ByteLevel.alphabet())
    tokenizer = Tokenizer(models.BPE({letter: number for number, letter in enumerate(alphabet)}, []))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    PreTrainedTokenizerFast(tokenizer_object=tokenizer, eos_token="<end>", pad_token="<end>").save_pretrained(
        folder
    )


def rollouts(config, rows):
    """Each row is a data source, an answer and a ground truth."""
    sources, answers, truths = zip(*rows, strict=True)
    tokenizer = AutoTokenizer.from_pretrained(config.actor_rollout_ref.model.path)
    responses = tokenizer([f"{answer}<end>" for answer in answers], padding=True, return_tensors="pt")
    prompts = torch.ones(len(rows), 1, dtype=torch.long)
    mask = torch.cat([prompts, responses["attention_mask"]], dim=1)
    columns = {
        "data_source": sources,
        "reward_model": [{"style": "rule", "ground_truth": truth} for truth in truths],
        "extra_info": [{"index": index} for index in range(len(rows))],
    }
    return DataProto.from_dict(
        {"prompts": prompts, "responses": responses["input_ids"], "attention_mask": mask},
        {name: numpy.array(values, dtype=object) for name, values in columns.items()},
    )


def scored_here(config, rows):
    async def score():
        return await RewardLoopWorker(config).compute_score_batch(rollouts(config, rows))

    return [result["reward_score"] for result in asyncio.run(score())]


def score_on_ray(config, batches, folder):
    ray.init("local", num_cpus=2, include_dashboard=False, object_store_memory=2 * 10**8, _temp_dir=folder)
    manager = RewardLoopManager(config)
    for rows in batches:
        try:
            print(
                "rewards:",
                manager.compute_rm_score(rollouts(config, rows)).batch["rm_scores"].sum(1).tolist(),
            )
        except ray.exceptions.RayTaskError as error:
            print("raised:", repr(error.cause))
    # Ray copies its workers' output now and then. The test closes our input once it has seen that.
    sys.stdin.read()
    ray.shutdown()


if __name__ == "__main__":
    score_on_ray(OmegaConf.load(sys.argv[1]), json.loads(sys.argv[2]), sys.argv[3])
