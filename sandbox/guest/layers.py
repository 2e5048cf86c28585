"""Heavy libraries, each imported once by a fork server that is forked from the server of the layers before it.

A job's layers follow from its imports alone, so its verdict does not depend on the jobs before it.
"""

from __future__ import annotations

from typing import Container, NamedTuple, Sequence


class Layer(NamedTuple):
    package: str
    modules: tuple[str, ...]
    below: tuple[str, ...] = ()
    """Taken along if they are installed, needed or not, so that a few servers fit all jobs."""


_SCIKIT_LEARN = ("cluster", "decomposition", "linear_model", "metrics", "model_selection", "preprocessing")
LAYERS = (
    Layer("numpy", ("numpy", "numpy.random")),
    Layer("unittest", ("unittest", "unittest.mock")),
    Layer("pandas", ("pandas",), below=("numpy", "unittest")),
    Layer("matplotlib", ("matplotlib.pyplot",), below=("pandas",)),
    Layer("scipy", ("scipy.stats",), below=("matplotlib",)),
    Layer("sklearn", tuple(f"sklearn.{name}" for name in _SCIKIT_LEARN), below=("scipy",)),
    Layer("seaborn", ("seaborn",), below=("scipy",)),
    Layer("nltk", ("nltk",), below=("sklearn",)),
    Layer("statsmodels", (), below=("scipy",)),
    Layer("torch", ("torch",), below=("numpy",)),
    Layer("pytest", ("pytest",), below=("unittest",)),
)
# Code that holds one of these packages by name would find parts of it there that it has not imported, and pass
# where Python fails it. Its list of imports says so with the name and this mark.
LOADED_IN_PARTS = frozenset({"matplotlib", "scipy", "sklearn"})
HELD = ".*"


def layers_for(imports: Sequence[str], installed: Container[str]) -> tuple[int, ...]:
    """Places in LAYERS, from the lowest."""
    wanted = {name.partition(".")[0] for name in imports}
    chosen = []
    for place, layer in reversed(list(enumerate(LAYERS))):
        if layer.package in wanted:
            wanted.update(layer.below)
            shows_more = layer.package + HELD in imports and not set(layer.modules).issubset(imports)
            if (
                layer.modules
                and not shows_more
                and (layer.package in installed or layer.package == "unittest")
            ):
                chosen.append(place)
    return tuple(reversed(chosen))
