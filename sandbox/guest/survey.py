"""Finds what of an interpreter a program may read: the standard library, and the chosen packages.

This file stands alone, so that `python -c` can run it under any interpreter.
"""

from __future__ import annotations

import ctypes
import functools
import importlib.metadata
import importlib.util
import json
import os
import re
import struct
import sys
import sysconfig
from typing import Any, Iterable, Iterator, Mapping

# These hold reference solutions or cases.
ANSWER_KEYS = frozenset({"human_eval", "evalplus", "codeeval", "dialeval", "problems"})

_THIRD_PARTY_FOLDERS = ("site-packages", "dist-packages")
_SYSTEM_FILES = (
    "/dev/random", "/dev/urandom", "/dev/zero", "/etc/ld.so.cache", "/etc/mime.types", "/usr/lib/locale",
    "/usr/share/zoneinfo",
)  # fmt: skip
# What libraries read about their host. Under Landlock they would see that these exist, and fail to open them.
_FOR_LIBRARIES = (
    "/etc/apache2/mime.types", "/etc/httpd/conf/mime.types", "/etc/httpd/mime.types", "/etc/os-release",
    "/etc/protocols", "/etc/services", "/usr/lib/os-release", "/sys/devices/system/cpu",
    "/sys/fs/cgroup/cpu.max", "/sys/fs/cgroup/cpu/cpu.cfs_period_us", "/sys/fs/cgroup/cpu/cpu.cfs_quota_us",
)  # fmt: skip
_TOOLS = (
    "/bin",
    "/usr/bin",
    "/usr/libexec/coreutils",
    "/usr/lib/cargo/bin/coreutils",
    "/lib/terminfo",
    "/usr/share/terminfo",
)
_CORE_LIBRARY = re.compile(r"/(ld-|libc[.-]|libpython)[^/]*$")
_SHARED_OBJECT = re.compile(r"\.so(\.|$)")
_REQUIREMENT_NAME = re.compile(r"[\w.-]+")
_ELF_64 = b"\x7fELF\x02\x01"
_LOADED, _DYNAMIC = 1, 2
_NEEDED, _STRINGS, _RPATH, _RUNPATH = 1, 5, 15, 29
_LANDLOCK_CREATE_RULESET, _ASK_VERSION = 444, 1  # the same on every architecture


def survey(packages: list[str]) -> dict[str, Any]:
    links: dict[str, str] = {}
    versions: dict[str, str] = {}
    _providers.cache_clear()
    missing = [name for name in packages if not _add_package(name, links, versions)]
    for library in ("nltk", "seaborn"):
        data = os.path.join(sys.prefix, f"{library}_data")
        if library in links and os.path.isdir(data):
            links[f"{library}_data"] = data
    standard = os.path.dirname(os.__file__)
    prefix = os.path.dirname(os.path.dirname(sys.executable))
    readable = [
        *(entry.path for entry in os.scandir(standard) if entry.name not in _THIRD_PARTY_FOLDERS),
        *(path for path in sys.path if os.path.basename(path) == "lib-dynload"),
        *_shared_libraries(),
        *_SYSTEM_FILES,
        # conda's Python has time zones of its own.
        *filter(os.path.isabs, (sysconfig.get_config_var("TZPATH") or "").split(os.pathsep)),
        *links.values(),
        *_found_by_run_path(links.values()),
        sys.executable,
        os.path.join(prefix, "pyvenv.cfg"),
    ]
    return {
        "executable": sys.executable,
        "version": f"{sys.implementation.name} {sys.version.split()[0]}",
        "readable": sorted({path for path in readable if os.path.exists(path)}),
        "for_libraries": list(filter(os.path.exists, _FOR_LIBRARIES)),
        "tools": list(filter(os.path.exists, _TOOLS)),
        "listable": [standard],
        "links": links,
        "packages": dict(sorted(versions.items())),
        "missing": missing,
        "answer_keys": sorted(ANSWER_KEYS.intersection(links)),
        "answer_folders": sorted(_answer_folders()),
        "has_landlock": ctypes.CDLL(None).syscall(_LANDLOCK_CREATE_RULESET, None, 0, _ASK_VERSION) > 0,
    }


def _answer_folders() -> set[str]:
    found = (os.path.join(place, name) for place in filter(None, sys.path) for name in ANSWER_KEYS)
    return {os.path.realpath(path) for path in found if os.path.isdir(path)}


def _add_package(name: str, links: dict[str, str], versions: dict[str, str]) -> bool:
    """Take a package by the name it is installed or imported under, with all that it requires."""
    if _add_distribution(name, links, versions):
        return True
    providers = _providers().get(name, [])
    if [provider for provider in providers if _add_distribution(provider, links, versions)]:
        return True
    if not _add_module(name, links):
        return False
    versions[name] = "unknown"
    return True


@functools.lru_cache(maxsize=None)
def _providers() -> Mapping[str, list[str]]:
    """It reads every installed package's list of files, so a survey asks once, however many names are missing."""
    return importlib.metadata.packages_distributions() if sys.version_info >= (3, 10) else {}


def _add_distribution(name: str, links: dict[str, str], versions: dict[str, str]) -> bool:
    try:
        distribution = importlib.metadata.distribution(name)
    except (importlib.metadata.PackageNotFoundError, ValueError):
        return False
    key = re.sub(r"[-_.]+", "-", name).lower()
    if key in versions:
        return True
    metadata = distribution.metadata
    versions[key] = metadata["Version"]
    record = distribution.read_text("RECORD") or ""
    tops = {line.partition(",")[0].partition("/")[0] for line in record.splitlines()}
    for top in tops - {"", ".", "..", "__pycache__"}:
        path = os.path.abspath(str(distribution.locate_file(top)))
        if os.path.exists(path) and not top.endswith(".pth"):
            links.setdefault(top, path)
    # Editable and system installations keep no record of their files.
    for module in (distribution.read_text("top_level.txt") or key.replace("-", "_")).split():
        if module not in links:
            _add_module(module, links)
    for requirement in metadata.get_all("Requires-Dist") or ():
        required = _REQUIREMENT_NAME.match(requirement)
        if required and "extra" not in requirement.partition(";")[2]:
            _add_distribution(required.group(), links, versions)
    return True


def _add_module(name: str, links: dict[str, str]) -> bool:
    try:
        spec = importlib.util.find_spec(name) if name.isidentifier() else None
    except ValueError:
        spec = None
    if spec is None or not spec.has_location or spec.origin is None:
        return False
    path = os.path.dirname(spec.origin) if spec.submodule_search_locations else spec.origin
    # A single module may keep its data in a folder of the same name.
    for place in filter(os.path.exists, (path, os.path.splitext(path)[0])):
        links.setdefault(os.path.basename(place), os.path.abspath(place))
    return True


def _shared_libraries() -> Iterator[str]:
    with open("/proc/self/maps") as maps:
        loaded = {line[line.index("/") :].rstrip("\n") for line in maps if _CORE_LIBRARY.search(line)}
    folders = {os.path.dirname(path) for path in loaded}
    folders.update(["/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib"])
    folders.update([os.path.join(sys.base_prefix, "lib"), sysconfig.get_config_var("LIBDIR") or ""])
    folders.update(os.environ.get("LD_LIBRARY_PATH", "").split(":"))
    for folder in filter(os.path.isabs, folders):
        try:
            names = os.listdir(folder)
        except OSError:
            continue
        is_for_one_architecture = "-linux-" in os.path.basename(folder) and folder.startswith(
            ("/lib", "/usr/lib")
        )
        if is_for_one_architecture and not any(re.match(r"python\d", name) for name in names):
            yield folder
        else:
            # Python's packages may lie below, so only the libraries themselves are opened up.
            yield from (os.path.join(folder, name) for name in names if _SHARED_OBJECT.search(name))


def _found_by_run_path(packages: Iterable[str]) -> set[str]:
    """The libraries that packages load from folders which their binaries name, as under Spack and modules."""
    pending: list[tuple[str, list[str]]] = []
    for package in packages:
        inside = (os.path.join(folder, name) for folder, _, names in os.walk(package) for name in names)
        pending += [
            (path, []) for path in (package, *inside) if _SHARED_OBJECT.search(os.path.basename(path))
        ]
    found: set[str] = set()
    while pending:
        path, inherited = pending.pop()
        entries = _dynamic_entries(path)
        origin = os.path.dirname(path)
        own = [
            folder.replace("${ORIGIN}", origin).replace("$ORIGIN", origin)
            for tag, text in entries
            if tag != _NEEDED
            for folder in text.split(":")
        ]
        folders = [*filter(os.path.isabs, own), *inherited]
        for name in (text for tag, text in entries if tag == _NEEDED):
            library = next(filter(os.path.isfile, (os.path.join(folder, name) for folder in folders)), None)
            if library and library not in found and _SHARED_OBJECT.search(name):
                found.add(library)
                pending.append((library, folders))
    return found


def _dynamic_entries(path: str) -> list[tuple[int, str]]:
    """The libraries and the folders that an ELF file names. Nothing for any other file."""
    try:
        with open(path, "rb") as file:

            def read(offset: int, size: int) -> bytes:
                return os.pread(file.fileno(), min(size, 2**20), offset)

            header = read(0, 64)
            if not header.startswith(_ELF_64):
                return []
            table, count = struct.unpack_from("<32xQ16xH", header)
            segments = list(struct.iter_unpack("<I4xQQ8xQ16x", read(table, 56 * count)))
            dynamic = b"".join(read(offset, size) for kind, offset, _, size in segments if kind == _DYNAMIC)
            tags = list(struct.iter_unpack("<qQ", dynamic))
            address = dict(tags)[_STRINGS]
            strings = next(
                offset + address - start
                for kind, offset, start, size in segments
                if kind == _LOADED and start <= address < start + size
            )
            return [
                (tag, os.fsdecode(read(strings + place, 2**16).partition(b"\0")[0]))
                for tag, place in tags
                if tag in (_NEEDED, _RPATH, _RUNPATH)
            ]
    except (OSError, KeyError, StopIteration, OverflowError, struct.error):
        return []


if __name__ == "__main__":
    print(json.dumps(survey(sys.argv[1:])))
