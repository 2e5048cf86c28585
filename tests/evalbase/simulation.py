"""Made-up systems whose true scores are known. `python -m tests.evalbase.simulation` prints the docs' table."""

import sys
from collections import Counter
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.special import beta

from evalbase.comparison.findings import Measure, differences_of
from evalbase.stats.estimates import clustered_mean, mean_with_interval
from evalbase.stats.paired import Pair, Stratum
from evalbase.stats.pass_at_k import pass_at_k

# The sizes of the bundled set's scenarios and templates.
GROUPS = {
    "ambiguity": [1] * 162,
    "context": [6, 9] * 10,
    "knowledge_density": [1] * 13 + [2] * 11 + [3] * 7 + [4] * 9 + [5, 6] * 4 + [7] * 2,
    "instruction": [1] * 31 + [2] * 37 + [3] * 15,
    "robustness": [2, 3] * 7 + [4, 5] * 3 + [6] * 10 + [7] * 4,
}


@cache
def estimates(samples, k):
    return np.array([pass_at_k(samples, correct, k) for correct in range(samples + 1)])


@dataclass(frozen=True)
class Code:
    """Each task's chance of a pass is drawn from Beta(`skill`). A worse system fails a share of tasks always."""

    tasks: int
    samples: tuple[int, int]
    skill: tuple[float, float]
    loss: float

    @property
    def ks(self):
        return [k for k in (1, 10, 100) if k <= min(self.samples)]

    def truths(self, loss):
        a, b = self.skill
        scores = {f"pass@{k}": 1 - beta(a, b + k) / beta(a, b) for k in self.ks}
        return {name: (score, -loss * score) for name, score in scores.items()}

    def draw(self, rng, loss):
        chances = rng.beta(*self.skill, self.tasks)
        sides = chances, chances * (rng.random(self.tasks) >= loss)
        counts = [
            (samples, rng.binomial(samples, side)) for samples, side in zip(self.samples, sides, strict=True)
        ]
        names = list(map(str, range(self.tasks)))
        return {
            f"pass@{k}": [Stratum(list(map(Pair, names, *(estimates(n, k)[c].tolist() for n, c in counts))))]
            for k in self.ks
        }

    def interval(self, strata):
        return mean_with_interval([pair.baseline for pair in strata[0].pairs])


@dataclass(frozen=True)
class Dialogs:
    """A group's cases share a difficulty. A worse system has a share of its groups drawn anew, 0.3 lower."""

    scores: tuple[tuple[str, float], ...]
    correlation: float
    loss: float

    def truths(self, loss):
        scores = {"overall": np.mean([score for _, score in self.scores]), **dict(self.scores)}
        return {name: (score, -0.3 * loss) for name, score in scores.items()}

    def draw(self, rng, loss):
        strata, spread = {}, 1 / self.correlation - 1
        for name, score in self.scores:
            sizes = GROUPS[name]
            usual, lower = (rng.beta(spread * s, spread * (1 - s), len(sizes)) for s in (score, score - 0.3))
            sides = usual, np.where(rng.random(len(sizes)) < loss, lower, usual)
            # A judge gives partial marks; a rule passes or fails.
            steps = 4 if name in ("ambiguity", "context") else 1
            marks = ((rng.binomial(steps, np.repeat(side, sizes)) / steps).tolist() for side in sides)
            clusters = [f"{name}{group}" for group, size in enumerate(sizes) for _ in range(size)]
            strata[name] = [Stratum(list(map(Pair, clusters, *marks)))]
        return {"overall": [stratum for (stratum,) in strata.values()], **strata}

    def interval(self, strata):
        return clustered_mean([[pair[:2] for pair in stratum.pairs] for stratum in strata])


def _five(*scores):
    return tuple(zip(GROUPS, scores, strict=True))


WORLDS = {
    "164 tasks, 1 sample, pass@1 0.6": Code(164, (1, 1), (0.3, 0.2), 0.2),
    "378 tasks, 1 sample, pass@1 0.9": Code(378, (1, 1), (0.9, 0.1), 0.08),
    "164 tasks, 100 samples, pass@1 0.22": Code(164, (100, 100), (0.25, 0.9), 0.15),
    "164 tasks, 1 sample against 50, pass@1 0.9": Code(164, (1, 50), (0.9, 0.1), 0.1),
    "40 tasks, 10 samples, pass@1 0.7": Code(40, (10, 10), (0.7, 0.3), 0.25),
    "762 cases, scores 0.4 to 0.8, correlation 0.3": Dialogs(_five(0.7, 0.6, 0.4, 0.5, 0.8), 0.3, 0.3),
    "762 cases, scores 0.8 to 0.9, correlation 0.15": Dialogs(_five(0.9, 0.85, 0.8, 0.85, 0.9), 0.15, 0.3),
    "Hard: 164 tasks, 100 samples, 1 task in 20 breaks": Code(164, (100, 100), (0.25, 0.9), 0.05),
    "Hard: 20 scenarios, score 0.9, correlation 0.5": Dialogs((("context", 0.9),), 0.5, 0.3),
}


def judged(drawn, flips, candidates=1):
    return differences_of({name: Measure(strata, 1) for name, strata in drawn.items()}, candidates, flips)


def simulate(world, loss, trials, flips):
    """How often each measure's score and difference were covered, and how often an alarm was raised."""
    rng, truths, seen = np.random.default_rng([7, round(loss * 100)]), world.truths(loss), Counter()
    for _ in range(trials):
        drawn = world.draw(rng, loss)
        differences = judged(drawn, flips)
        for name, (score, change) in truths.items():
            _, low, high = world.interval(drawn[name])
            seen["score", name] += low <= score <= high
            low, high = differences[name].interval
            seen["difference", name] += low <= change <= high
        verdicts = {found.verdict for found in differences.values()}
        seen["alarm", "any"] += bool(verdicts & {"better", "worse"})
        seen["alarm", "worse"] += "worse" in verdicts
    return {key: count / trials for key, count in seen.items()}


def shares(kind, *outcomes):
    return [share for outcome in outcomes for (found, _), share in outcome.items() if found == kind]


if __name__ == "__main__":
    trials = int(sys.argv[1]) if sys.argv[1:] else 2000
    for title, world in WORLDS.items():
        same, worse = (simulate(world, loss, trials, 999) for loss in (0, world.loss))
        ranges = (shares(kind, same, worse) for kind in ("score", "difference"))
        drop = -100 * next(iter(world.truths(world.loss).values()))[1]
        cells = [f"{min(found):.1%} to {max(found):.1%}" for found in ranges]
        cells += [f"{same['alarm', 'any']:.1%}", f"{worse['alarm', 'worse']:.0%} of {drop:.0f}-point drops"]
        print(f"| {title} | {' | '.join(cells)} |", flush=True)
