"""A program written against a release keeps working: the surface may gain optional parts, and lose none.

stored/ holds what each release offered. Add a file at a release, and change none:

    python -m tests.test_released_surface > tests/stored/surface-RELEASE.json
"""

import inspect
import json
import os
import pkgutil
from dataclasses import asdict, dataclass, field, fields, is_dataclass
from enum import Enum
from importlib import import_module
from pathlib import Path
from typing import Annotated, get_args, get_type_hints

import pytest
import typer

RELEASES = sorted(Path(__file__).with_name("stored").glob("surface-*.json"))
PACKAGES = ("codeeval", "dialeval", "evalbase", "problems", "sandbox", "tests")
PROTOCOLS = ("__call__", "__enter__", "__exit__", "__iter__", "__getitem__", "__len__")


def plain(default):
    """As JSON holds it, and without what depends on the machine."""
    if isinstance(default, Enum):
        return default.value
    if is_dataclass(default):
        return asdict(default)
    if isinstance(default, (str, Path)) and os.path.isabs(default):
        return Path(default).name
    return json.loads(json.dumps(default, default=repr))


def arguments(function):
    found = {}
    for place, each in enumerate(inspect.signature(function).parameters.values()):
        name = {each.VAR_POSITIONAL: "*", each.VAR_KEYWORD: "**"}.get(each.kind, each.name)
        facts = found[name] = {"required": each.default is each.empty and name == each.name}
        if each.kind in (each.POSITIONAL_ONLY, each.POSITIONAL_OR_KEYWORD, each.VAR_POSITIONAL):
            facts["position"] = place
        if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY):
            facts["by_name"] = True
        if each.default is not each.empty:
            facts["default"] = plain(each.default)
    return {"arguments": found}


def is_ours(kind):
    return kind.__module__.partition(".")[0] in PACKAGES


def described(name, thing):
    """Pairs of a dotted name and the facts that a caller may rely on."""
    if not inspect.isclass(thing):
        yield name, arguments(thing) if inspect.isfunction(thing) else {}
    elif issubclass(thing, Enum):
        yield name, {"bases": {"str": True} if issubclass(thing, str) else {}}
        yield from ((f"{name}.{member.name}", {"value": member.value}) for member in thing)
    elif issubclass(thing, Exception):
        yield name, {"bases": {base.__name__: True for base in thing.__mro__[1:-1]}}
    else:
        # A tuple that gains a field can no longer be unpacked.
        yield name, arguments(thing) | ({"length": len(thing._fields)} if issubclass(thing, tuple) else {})
        own = {key for base in thing.__mro__ if is_ours(base) for key in vars(base)}
        own.update(each.name for each in (fields(thing) if is_dataclass(thing) else ()))
        for key in sorted(key for key in own if not key.startswith("_") or key in PROTOCOLS):
            member = getattr(thing, key, None)
            yield f"{name}.{key}", arguments(member) if callable(member) else {"attribute": True}


def commands(name, command):
    found, places = {}, iter(range(len(command.params)))
    for each in command.params:
        is_flag = getattr(each, "is_flag", False)
        facts = {"required": each.required, "takes_value": not is_flag}
        if isinstance(each.default, (str, int, float, Enum, type(None))) and not each.required:
            facts["default"] = plain(each.default)
        if each.multiple or each.nargs == -1:
            facts["repeats"] = True
        if each.param_type_name == "argument":
            found[f"argument {next(places)}"] = facts
        else:
            found |= dict.fromkeys(each.opts, facts)
            found |= dict.fromkeys(each.secondary_opts, facts | {"negates": True})
    yield f"$ {name}", {"arguments": found}
    for word, subcommand in getattr(command, "commands", {}).items():
        yield from commands(f"{name} {word}", subcommand)


def hinted_classes(hint):
    if inspect.isclass(hint) and not get_args(hint):
        yield hint
    for inner in get_args(hint):
        yield from hinted_classes(inner)


def surface():
    codeeval = import_module("codeeval")
    inside = (module.name for module in pkgutil.walk_packages(codeeval.__path__, "codeeval."))
    public = (name for name in inside if "._" not in name or name.endswith(".__main__"))
    found = {}
    for name in ("codeeval", *public, "dialeval", "dialeval.compat.opencompass"):
        found[f"import {name}"] = {}
        if not name.endswith(".__main__"):
            module = import_module(name)
            for key in getattr(module, "__all__", ()):
                found.update(described(f"{name}.{key}", getattr(module, key)))
    # Not exported, but a `Comparison` hands them out.
    for key, hint in get_type_hints(codeeval.Comparison).items():
        for kind in filter(is_ours, hinted_classes(hint)):
            found.update(described(f"codeeval.Comparison.{key}[]", kind))
    for name in ("codeeval", "dialeval"):
        found.update(commands(name, typer.main.get_command(import_module(f"{name}._cli").app)))
    return found


def lost(old, new, path=()):
    if not (isinstance(old, dict) and isinstance(new, dict)):
        # In Python 0 equals False, and as a default it does not.
        if old != new or isinstance(old, bool) != isinstance(new, bool):
            yield f"{' '.join(path)} was {old!r} and is {new!r}"
        return
    for key, value in old.items():
        if key not in new:
            yield f"{' '.join((*path, key))} is gone"
        elif not (key == "required" and value is True):
            yield from lost(value, new[key], (*path, key))


def breaks(old, new):
    demands = [
        f"{name} arguments {argument} is new and required"
        for name in old.keys() & new.keys()
        for argument, facts in new[name].get("arguments", {}).items()
        if facts["required"] and argument not in old[name].get("arguments", {})
    ]
    return [*lost(old, new), *sorted(demands)]


def test_all_that_a_release_offered_is_still_offered():
    today = surface()
    found = {path.stem: breaks(json.loads(path.read_bytes()), today) for path in RELEASES}
    assert "surface-4bfe35a" in found
    assert found == {release: [] for release in found}


def function(parameters):
    return eval(f"lambda {parameters}: None")


def record(body):
    scope = {"__name__": "tests", "dataclass": dataclass, "field": field}
    exec(f"@dataclass\nclass Record:\n    {body}", scope)
    return scope["Record"]


def command(parameters, name="go"):
    scope = {"Annotated": Annotated, "Option": typer.Option}
    exec(f"def go({parameters}): pass", scope)
    app = typer.Typer(add_completion=False)
    app.callback()(lambda: None)
    app.command(name)(scope["go"])
    return app


def error(*bases):
    return type("Error", bases, {})


def facts_of(thing):
    is_command = isinstance(thing, typer.Typer)
    return dict(commands("x", typer.main.get_command(thing)) if is_command else described("x", thing))


SHORT_FLAG = "n: Annotated[int, Option('--n', '-n')] = 1"


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (function("a, b=1"), function("a"), "x arguments b is gone"),
        (function("a"), function("b"), "x arguments a is gone"),
        (function("a, b"), function("b, a"), "x arguments a position was 0 and is 1"),
        (function("a, b=1"), function("a, c=1, b=1"), "x arguments b position was 1 and is 2"),
        (function("a"), function("*, a"), "x arguments a position is gone"),
        (function("a"), function("a, /"), "x arguments a by_name is gone"),
        (function("a=1"), function("a=2"), "x arguments a default was 1 and is 2"),
        (function("a=0"), function("a=False"), "x arguments a default was 0 and is False"),
        (function("a=1"), function("a"), "x arguments a required was False and is True"),
        (function("a"), function("a, *, b"), "x arguments b is new and required"),
        (function("a, **more"), function("a"), "x arguments ** is gone"),
        (function("*rest"), function("a=1, *rest"), "x arguments * position was 0 and is 1"),
        (record("a: int; b: int"), record("a: int"), "x.b is gone"),
        (record("a: int"), record("a: int; b: int"), "x arguments b is new and required"),
        (record("def f(self): pass"), record("pass"), "x.f is gone"),
        (record("f = property(len)"), record("def f(self): pass"), "x.f attribute is gone"),
        (Enum("E", "A B"), Enum("E", "A"), "x.B is gone"),
        (Enum("E", "A B"), Enum("E", "B A"), "x.A value was 1 and is 2"),
        (error(ValueError), error(Exception), "x bases ValueError is gone"),
        (command(""), command("", "run"), "$ x go is gone"),
        (command("n: int = 1"), command(""), "$ x go arguments --n is gone"),
        (command(SHORT_FLAG), command("n: int = 1"), "$ x go arguments -n is gone"),
        (command("n: int = 1"), command("n: int = 2"), "$ x go arguments --n default was 1 and is 2"),
        (command("n: list[int] = ()"), command("n: int = 1"), "$ x go arguments --n repeats is gone"),
        (
            command("n: bool = False"),
            command("n: int = 0"),
            "$ x go arguments --n takes_value was False and is True",
        ),
        (command(""), command("file: str"), "$ x go arguments argument 0 is new and required"),
        (command(""), command("n: Annotated[int, Option()]"), "$ x go arguments --n is new and required"),
    ],
)
def test_a_break_is_found(old, new, cause):
    assert cause in breaks(facts_of(old), facts_of(new))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (function("a, *, b=1"), function("a, c=1, *, d=1, b=1, **more")),
        (function("a, *, b"), function("a, b=1")),
        (record("a: int"), record("a: int; b: int = 0; c: list = field(default_factory=list)")),
        (Enum("E", "A"), Enum("E", "A B")),
        (error(ValueError), error(UnicodeError)),
        (command("n: int = 1"), command(f"{SHORT_FLAG}, m: int = 1")),
    ],
)
def test_an_optional_addition_is_no_break(old, new):
    assert facts_of(old) != facts_of(new)
    assert breaks(facts_of(old), facts_of(new)) == []


if __name__ == "__main__":
    lines = (f"{json.dumps(name)}: {json.dumps(facts)}" for name, facts in surface().items())
    print("{", ",\n".join(lines), "}", sep="\n")
