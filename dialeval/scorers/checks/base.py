"""What a machine check is."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar

from codeeval import Sandbox
from codeeval._shared import shared_sandbox
from dialeval.cases.case import Case, CheckSpec
from dialeval.engine.dialog import Message
from dialeval.scorers.result import Finding


class CaseError(Exception):
    """The case's own program is at fault. The case is left unscored."""


@dataclass(frozen=True)
class Attempt:
    """A case, or one of its earlier turns, with the dialog as it went. The last message is the reply."""

    case: Case
    messages: Sequence[Message]
    start_sandbox: Callable[[], Sandbox] = shared_sandbox

    @property
    def reply(self) -> str:
        return self.messages[-1].content

    @property
    def sandbox(self) -> Sandbox:
        """Started when a check first needs it. If it fails, the case is left unscored."""
        return self.start_sandbox()


class Check(CheckSpec):
    """One kind of check. Its fields are its keys in a case file, and its `kind` defaults to its name."""

    # How a report words a failure of this check, in English and in Chinese.
    failure: ClassVar[tuple[str, str]]
    # The same for each flag and metric that its findings may carry.
    flag_labels: ClassVar[dict[str, tuple[str, str]]] = {}
    metric_labels: ClassVar[dict[str, tuple[str, str]]] = {}

    @abstractmethod
    def verify(self, attempt: Attempt) -> Finding:
        """Runs in a worker thread, so it may block. An exception leaves the case unscored."""
