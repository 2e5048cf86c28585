"""What a release promises to keep: names, arguments, fields, commands and flags.

After a deliberate change, `python -m tests.test_public_surface` rewrites the list.
"""

import inspect
import pkgutil
from dataclasses import is_dataclass
from enum import Enum
from importlib import import_module
from pathlib import Path

from typer.main import get_command

import codeeval
from evalbase.comparison.findings import Change, Difference

PINNED = Path(__file__).with_name("public_surface.txt")
# Not exported, but a `Comparison` hands them out.
HANDED_OUT = {"Change": Change, "Difference": Difference}


def public_modules():
    inside = (module.name for module in pkgutil.walk_packages(codeeval.__path__, "codeeval."))
    names = ["codeeval", *(name for name in inside if "._" not in name), "dialeval"]
    return map(import_module, [*names, "dialeval.compat.opencompass"])


def signature(function):
    """Without annotations, and without defaults that depend on the machine."""

    def plain(parameter):
        default = parameter.default
        if isinstance(default, str) and Path(default).is_absolute():
            default = Path(default).name
        return parameter.replace(annotation=parameter.empty, default=default)

    return str(inspect.Signature([plain(each) for each in inspect.signature(function).parameters.values()]))


def is_ours(thing):
    return thing.__module__.partition(".")[0] in ("codeeval", "dialeval", "evalbase", "problems", "sandbox")


def members(kind):
    own = {
        name: each for base in reversed(kind.__mro__) if is_ours(base) for name, each in vars(base).items()
    }
    for name, member in sorted(own.items()):
        if name.startswith("_") and name not in ("__call__", "__enter__"):
            continue
        if isinstance(member, property):
            yield f".{name}"
        elif inspect.isroutine(getattr(kind, name)):
            yield f".{name}{signature(getattr(kind, name))}"


def described(name, thing):
    if not inspect.isclass(thing):
        yield name + (signature(thing) if inspect.isfunction(thing) else "")
    elif issubclass(thing, Enum):
        yield f"{name}: {' '.join(f'{member.name}={member.value}' for member in thing)}"
    elif issubclass(thing, Exception):
        yield f"{name} is a {' and a '.join(base.__name__ for base in thing.__bases__)}"
    else:
        if is_dataclass(thing) or issubclass(thing, tuple):
            parameters = inspect.signature(thing).parameters
            is_ordered = any(each.kind is not each.KEYWORD_ONLY for each in parameters.values())
            yield f"{name}({'' if is_ordered else '*, '}{', '.join(parameters)})"
        else:
            yield name + signature(thing)
        yield from (name + member for member in members(thing))


def flags(name, command):
    for parameter in command.params:
        spellings = " ".join([*parameter.opts, *parameter.secondary_opts])
        default = parameter.default
        has_default = isinstance(default, (str, int, float)) and default is not False
        yield f"{name} {spellings}" + (f" = {default!r}" if has_default else "")
    if not command.params:
        yield name
    for word, subcommand in getattr(command, "commands", {}).items():
        yield from flags(f"{name} {word}", subcommand)


def surface():
    seen = {}
    for module in public_modules():
        yield f"import {module.__name__}"
        for name in getattr(module, "__all__", ()):
            thing, dotted = getattr(module, name), f"{module.__name__}.{name}"
            first = seen.setdefault(id(thing), dotted)
            yield from described(dotted, thing) if first == dotted else [f"{dotted} is {first}"]
    for name, kind in HANDED_OUT.items():
        yield from described(name, kind)
    for name in ("codeeval", "dialeval"):
        yield from flags(name, get_command(import_module(f"{name}._cli").app))


def test_the_public_surface_is_the_pinned_one():
    assert list(surface()) == PINNED.read_text(encoding="utf-8").splitlines()


if __name__ == "__main__":
    PINNED.write_text("".join(f"{line}\n" for line in surface()), encoding="utf-8")
