"""Which protections this host gives. Each probe runs with the protection on, and again with it off."""

from __future__ import annotations

import os
import platform
import sys
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from enum import Enum
from typing import Any

from codeeval._languages import all_languages
from codeeval._languages.language import Language
from evalbase.cli.terminal import table
from problems.formats import humaneval
from sandbox.choices import Choices
from sandbox.errors import SettingError
from sandbox.job import Job, Tests
from sandbox.limits import Limits
from sandbox.needs import Needs
from sandbox.probes import Probe, probes
from sandbox.sandbox import Sandbox, equipped, run_job

DOCTOR_FORMAT = 1

_ALWAYS_EQUAL = Job(
    "from unittest.mock import ANY\ndef inc(x):\n    return ANY",
    Limits(),
    Tests(source="assert inc(1) == 2", entry_point="inc"),
)


class Finding(str, Enum):
    STOPPED = "stopped"
    NOT_STOPPED = "NOT STOPPED"
    # The probe failed with the protection off too, so its failure shows nothing.
    UNPROVEN = "unproven"


@dataclass(frozen=True, slots=True)
class Diagnosis:
    host: dict[str, Any]
    findings: dict[str, Finding]
    languages: dict[str, str]
    """The version of each toolchain, or how to install it."""

    @property
    def is_healthy(self) -> bool:
        return Finding.NOT_STOPPED not in self.findings.values()

    def to_dict(self) -> dict[str, Any]:
        return {
            **asdict(self),
            "findings": {name: found.name.lower() for name, found in self.findings.items()},
            "doctor_format": DOCTOR_FORMAT,
        }

    def __str__(self) -> str:
        facts = [[name, _worded(value)] for name, value in self.host.items()]
        findings = [[name, found.value] for name, found in self.findings.items()]
        languages = table([["Language", "Toolchain"], *map(list, self.languages.items())])
        return "\n".join(
            [*table(facts), "", *languages, "", *table([["A program that tries", "is"], *findings])]
        )


def diagnose(choices: Choices) -> Diagnosis:
    with Sandbox(**_arguments(choices)) as sandbox:
        return _diagnosis(sandbox, choices)


def _diagnosis(sandbox: Sandbox, choices: Choices) -> Diagnosis:
    host: dict[str, Any] = {"system": f"{platform.system()} {platform.release()} on {platform.machine()}"}
    if sandbox.settings["backend"] == "process":
        from sandbox.guest import landlock

        host.update(user="root" if os.geteuid() == 0 else "not root", landlock=landlock.version() or None)
    with _without_guards(choices, sandbox.settings["backend"]) as unguarded:
        findings = dict(_findings(sandbox, unguarded))
    return Diagnosis({**host, "workers": sandbox.workers, **sandbox.settings}, findings, _toolchains(sandbox))


def _toolchains(sandbox: Sandbox) -> dict[str, str]:
    def version(language: Language) -> str:
        try:
            return str(equipped(sandbox, Needs(toolchain=language.toolchain)).settings["toolchain"])
        except SettingError as error:
            return str(error)

    return {language.name: version(language) for language in all_languages()}


def _without_guards(choices: Choices, backend: str) -> Sandbox:
    """A container is a guard itself, so it is compared with a plain process where there can be one."""
    if backend == "docker" and sys.platform == "linux":
        return Sandbox(workers=1, backend="process", python=sys.executable, packages=(), isolation="none")
    return Sandbox(**{**_arguments(choices), "workers": 1, "backend": backend, "isolation": "none"})


def _findings(guarded: Sandbox, unguarded: Sandbox) -> Iterator[tuple[str, Finding]]:
    answers = Probe("reading HumanEval's answers", f"open({str(humaneval.bundled_file())!r}, 'rb').read()")
    with probes() as standard:
        for probe in [answers, *standard]:
            on = guarded.run_script(probe.script, limits=probe.limits)
            off = unguarded.run_script(probe.script, limits=probe.loose_limits)
            yield probe.protection, _finding(on.passed, off.passed)
    assert isinstance(_ALWAYS_EQUAL.against, Tests)
    unsealed = replace(_ALWAYS_EQUAL, against=replace(_ALWAYS_EQUAL.against, sealed=False))
    on, off = run_job(guarded, _ALWAYS_EQUAL), run_job(guarded, unsealed)
    yield "returning an object that equals anything", _finding(on.passed, off.passed)


def _finding(got_through_guarded: bool, got_through_unguarded: bool) -> Finding:
    if got_through_guarded:
        return Finding.NOT_STOPPED
    return Finding.STOPPED if got_through_unguarded else Finding.UNPROVEN


def _worded(fact: object) -> str:
    if isinstance(fact, dict):
        fact = ", ".join(f"{name} {version}" for name, version in fact.items())
    return str(fact or "none")


def _arguments(choices: Choices) -> dict[str, Any]:
    """Those that `Sandbox` takes."""
    return {name: value for name, value in asdict(choices).items() if name not in ("needs", "cores")}
