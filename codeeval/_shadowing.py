"""Our packages `problems` and `sandbox` have names that a user's own modules may have too.

A process holds one module of each name. Our commands own their process, so they take the names, and lend them
to a user's function while it runs. In a caller's process that would break the caller's imports, so it is an error.

This runs before the working folder is off the path, so it imports only what Python has loaded to get here.
"""

import os
import sys
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import module_from_spec
from types import ModuleType

_NAMES = ("problems", "sandbox")
_COMMANDS = ("codeeval", "dialeval")
_HOME = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))


def claim_names() -> None:
    """Import our two packages, or raise ImportError. A module that shadows one is never run."""
    is_run_as_module = _module_being_started().partition(".")[0] in _COMMANDS
    if is_run_as_module and _is_same(sys.path[0], os.curdir) and not _is_same(sys.path[0], _HOME):
        del sys.path[0]  # so that `python -m codeeval` sees the modules that `codeeval` sees
    is_command = is_run_as_module or os.path.basename(sys.argv[0] if sys.argv else "") in _COMMANDS
    for name in _NAMES:
        place = _imported_rival(name) or (None if is_command else _rival_on_path(name))
        if place:
            raise ImportError(
                f"{place} shadows codeeval's own package {name!r}, and a program can import only one of them. "
                f"Rename yours (to my_{name}, say) or move it into a package. "
                "The commands codeeval and dialeval work beside it as it is.",
                name=name,
                path=place,
            )
    for name in _NAMES:
        if name not in sys.modules:
            _import_ours(name)


class LentNames:
    """Inside `with`, an import of either name finds the user's module, where the path has one.

    Meanwhile our code must import nothing more from that package.
    """

    def __enter__(self) -> None:
        self._ours: dict[str, dict[str, ModuleType]] = {}
        for name in _NAMES:
            spec = _users_spec(name)
            if spec and (spec.origin or _holds_code(spec)):
                self._ours[name] = _unload(name)
                if not spec.origin:
                    # A folder without __init__.py would lose to our package, wherever it is on the path.
                    sys.modules[name] = module_from_spec(spec)

    def __exit__(self, *_: object) -> None:
        for name, modules in self._ours.items():
            _unload(name)
            sys.modules.update(modules)


def _module_being_started() -> str:
    """NAME, while `python -m NAME` is importing the packages above it."""
    if sys.argv[:1] != ["-m"] or len(sys.orig_argv) <= len(sys.argv):
        return ""
    word = sys.orig_argv[-len(sys.argv)]
    return word.partition("m")[2] if word.startswith("-") else word


def _imported_rival(name: str) -> str | None:
    if name not in sys.modules:
        return None
    module = sys.modules[name]
    file = getattr(module, "__file__", None)
    if file and _is_same(file, os.path.join(_HOME, name, "__init__.py")):
        return None
    return file or next(iter(getattr(module, "__path__", ())), f"sys.modules[{name!r}]")


def _rival_on_path(name: str) -> str | None:
    spec = _users_spec(name)
    if not spec or spec.origin:
        return spec.origin if spec else None
    # A folder without __init__.py is merged with our package, so only a module that both have is a rival.
    ours = {entry.removesuffix(".py") for entry in os.listdir(os.path.join(_HOME, name))}
    for folder in spec.submodule_search_locations or ():
        for module in sorted(ours):
            if os.path.isfile(file := os.path.join(folder, f"{module}.py")):
                return file
    return None


def _users_spec(name: str) -> ModuleSpec | None:
    """What the path has of this name ahead of ours."""
    ahead = []
    for entry in sys.path:
        if isinstance(entry, str):
            if _is_same(os.path.join(entry, name, "__init__.py"), os.path.join(_HOME, name, "__init__.py")):
                break
            ahead.append(entry)
    return PathFinder.find_spec(name, ahead)


def _holds_code(spec: ModuleSpec) -> bool:
    folders = spec.submodule_search_locations or ()
    return any(file.endswith(".py") for top in folders for _, _, files in os.walk(top) for file in files)


def _import_ours(name: str) -> None:
    spec = PathFinder.find_spec(name, [_HOME])
    if not spec or not spec.loader:
        raise ImportError(f"codeeval's package {name!r} is missing from {_HOME}; install codeeval again")
    sys.modules[name] = module_from_spec(spec)
    spec.loader.exec_module(sys.modules[name])


def _unload(name: str) -> dict[str, ModuleType]:
    return {each: sys.modules.pop(each) for each in list(sys.modules) if each.partition(".")[0] == name}


def _is_same(one: str, other: str) -> bool:
    return os.path.realpath(one) == os.path.realpath(other)
