"""One actor, on a node that has the cores for it."""

from __future__ import annotations

import functools
import random
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import ray
from ray.exceptions import GetTimeoutError, RayError
from ray.util.placement_group import PlacementGroup, placement_group, remove_placement_group
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy, PlacementGroupSchedulingStrategy

import sandbox
from sandbox.backends.ray import actor
from sandbox.pool import WorkerLost

_RESERVE_SECONDS = 2
_GLANCE_SECONDS = 0.2
_CLOSE_SECONDS = 15

ray.cloudpickle.register_pickle_by_value(actor)  # type: ignore[no-untyped-call]
_Host: Any = ray.remote(actor.Host)


def cores_by_node() -> dict[str, float]:
    nodes = ray.nodes()  # type: ignore[no-untyped-call]
    return {
        node["NodeID"]: cores for node in nodes if node["Alive"] and (cores := node["Resources"].get("CPU"))
    }


class PlacedActor:
    """Its calls raise WorkerLost if the actor dies, or as soon as `is_abandoned` says that no one is waiting."""

    def __init__(self, is_abandoned: Callable[[], bool], cores: int = 1) -> None:
        self.is_abandoned = is_abandoned
        self._is_busy = False
        self._cores = _reserve(cores)
        strategy = _any_node() if self._cores is None else PlacementGroupSchedulingStrategy(self._cores)
        self._host = _Host.options(num_cpus=0, scheduling_strategy=strategy).remote()

    def open(self, choices: dict[str, Any]) -> dict[str, Any]:
        return dict(self._result(self._host.open.remote(_sources(), choices)))

    def open_shard(self, packages: list[str]) -> None:
        self._result(self._host.open_shard.remote(_sources(*packages)))

    def exchange(self, frame: bytes) -> bytes:
        return bytes(self._result(self._host.exchange.remote(frame)))

    def close(self) -> None:
        """A worker whose actor is killed cleans up by itself, but no one waits for that."""
        with suppress(RayError):
            if not self._is_busy:
                ray.get(self._host.close.remote(), timeout=_CLOSE_SECONDS)
        ray.kill(self._host)
        if self._cores is not None:
            remove_placement_group(self._cores)

    def _result(self, promise: Any) -> Any:
        self._is_busy = True
        while True:
            try:
                result = ray.get(promise, timeout=_GLANCE_SECONDS)
            except GetTimeoutError:
                if self.is_abandoned():
                    raise WorkerLost("the sandbox is closed") from None
            except RayError as error:
                raise WorkerLost(f"its Ray actor was lost: {str(error).strip().splitlines()[-1]}") from None
            else:
                self._is_busy = False
                return result


def _reserve(cores: int) -> PlacementGroup | None:
    reservation: PlacementGroup = placement_group([{"CPU": cores}], strategy="SPREAD")
    if reservation.wait(_RESERVE_SECONDS):
        return reservation
    remove_placement_group(reservation)
    return None


def _any_node() -> NodeAffinitySchedulingStrategy | None:
    """With no core free, as after a node is lost, one is shared. Limits count CPU time, so verdicts hold."""
    cores = cores_by_node()
    if not cores:
        return None
    return NodeAffinitySchedulingStrategy(random.choices(list(cores), list(cores.values()))[0], soft=True)


@functools.cache
def _sources(*more_packages: str) -> dict[str, bytes]:
    home = Path(sandbox.__file__).parent.parent
    paths = [path for package in ("sandbox", *more_packages) for path in (home / package).rglob("*.py")]
    return {path.relative_to(home).as_posix(): path.read_bytes() for path in paths}
