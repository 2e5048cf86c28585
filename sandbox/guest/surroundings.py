"""What libraries ask about their host gets the same answer in every equipped worker, whatever confines it."""

from __future__ import annotations

import grp
import os
import pwd
import sys
from typing import Any

from .grants import COMMANDS

_USER = "sandbox"
# A pool of one process for each core must fit a set's allowance on any machine.
_CORES = 4
_VARIABLES = {
    "USER": _USER,
    "LOGNAME": _USER,
    "MPLBACKEND": "agg",
    # As for the other numeric libraries, one thread each.
    "LOKY_MAX_CPU_COUNT": "1",
    "NUMEXPR_NUM_THREADS": "1",
    # pandas imports Arrow, whose allocator would start a thread in a fork server.
    "JE_ARROW_MALLOC_CONF": "background_thread:false",
}


def arrange(config: dict[str, Any]) -> None:
    os.environ.update(_VARIABLES)
    for data in ("nltk_data", "seaborn_data"):
        if data in config["links"]:
            os.environ[data.upper()] = f"{config['libraries']}/{data}"
    _make_up_account(config["folder"])
    if "processes" in config["grants"]:
        os.environ["PATH"] = f"{config['libraries']}/{COMMANDS}:/usr/bin:/bin"
        os.cpu_count = lambda: _CORES
        _keep_multiprocessing_off_unix_sockets()


def _make_up_account(home: str) -> None:
    """The host's list of users cannot be read."""
    user = pwd.struct_passwd((_USER, "x", os.getuid(), os.getgid(), "", home, "/bin/sh"))
    group = grp.struct_group((_USER, "x", os.getgid(), []))
    vars(pwd).update(getpwuid=_Lookup(user.pw_uid, user), getpwnam=_Lookup(_USER, user), getpwall=[user].copy)
    vars(grp).update(
        getgrgid=_Lookup(group.gr_gid, group), getgrnam=_Lookup(_USER, group), getgrall=[group].copy
    )
    vars(os).update(getlogin=lambda: _USER)


class _Lookup:
    def __init__(self, key: object, entry: object) -> None:
        self._entries = {key: entry}

    def __call__(self, key: object) -> object:
        return self._entries[key]


def _keep_multiprocessing_off_unix_sockets() -> None:
    """They stay refused, since one could be connected to any of the host's by its path."""
    import multiprocessing.connection

    vars(multiprocessing.connection).update(default_family="AF_INET")
    if sys.version_info >= (3, 14):
        contexts = multiprocessing.context
        vars(vars(contexts)["_default_context"]).update(_default_context=multiprocessing.get_context("fork"))
