"""Reward functions for reinforcement learning: `CodeReward` for TRL, and the two `compute_score`s for verl.

verl may load this file by its path, under a name that cannot be imported. So it defines nothing itself, and
what it exports can be pickled and shares one set of workers however it was loaded.
"""

from codeeval._rewards.trl import CodeReward
from codeeval._rewards.verl import compute_score, compute_score_batch

__all__ = ["CodeReward", "compute_score", "compute_score_batch"]
