"""The bundled worlds, and a user's own."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from dialeval._records.validation import read_yaml
from dialeval._worlds.world import World
from evalbase.errors import InputError


def load_worlds(extra: Sequence[Path] = ()) -> list[World]:
    worlds = list(_bundled())
    for path in extra:
        world = read_yaml(path, World)
        if any(world.name == other.name for other in worlds):
            raise InputError(f"there is already a world named {world.name!r}", path)
        worlds.append(world)
    return worlds


@cache
def _bundled() -> tuple[World, ...]:
    return tuple(read_yaml(path, World) for path in sorted(Path(__file__).with_name("data").glob("*.yaml")))
