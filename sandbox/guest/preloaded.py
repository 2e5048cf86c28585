"""The modules that every child starts with."""

# What most programs import. Each one more makes every fork slower. Using them leaves nothing behind but the
# state of `random`, which is seeded again.
PRELOADED = frozenset(
    {
        "bisect",
        "collections",
        "copy",
        "functools",
        "heapq",
        "itertools",
        "math",
        "random",
        "re",
        "string",
        "typing",
    }
)
