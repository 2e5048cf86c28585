"""The keys of a JSON value, for holding what a command prints today against what a release printed."""

KINDS = {dict: "object", list: "array", str: "text", bool: "boolean", int: "number", float: "number"}


def keys_of(value, path=""):
    """The path of each key, once alone and once with its value's kind. A null may later hold anything."""
    found = set()
    if isinstance(value, list):
        found.update(*(keys_of(item, f"{path}[]") for item in value))
    elif isinstance(value, dict):
        for key, item in value.items():
            found |= {f"{path}/{key}", *keys_of(item, f"{path}/{key}")}
            if item is not None:
                found.add(f"{path}/{key}: {KINDS[type(item)]}")
    return found


def lost_keys(released, value):
    return sorted(set(released) - keys_of(value))
