"""What a machine check is."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

from codeeval import Sandbox
from dialeval._cases.case import Case, CheckSpec
from dialeval._engine.dialog import Message, ToolCall, calls_in
from dialeval._engine.toolbox import Toolbox
from dialeval._scorers.result import Finding
from dialeval._scorers.screening import without_quotations
from evalbase.text import encodable


class CaseError(Exception):
    """The case's own program is at fault. The case is left unscored."""


@dataclass(frozen=True)
class Attempt:
    """A case, or one of its earlier turns, with the dialog as it went. The last message is the reply."""

    case: Case
    messages: Sequence[Message]
    start_sandbox: Callable[[], Sandbox] = Sandbox.shared

    @property
    def reply(self) -> str:
        return self.messages[-1].content

    @property
    def replies(self) -> list[Message]:
        """All that the system said in this turn, which goes on while the user answers its questions."""
        *earlier, last = self.messages
        return [
            *(each for each in earlier if each.answers is not None and each.answers == last.answers),
            last,
        ]

    @property
    def calls(self) -> list[ToolCall]:
        return calls_in(self.replies)

    @property
    def sandbox(self) -> Sandbox:
        """Started when a check first needs it. If it fails, the case is left unscored."""
        return self.start_sandbox()

    def saying(self, reply: str) -> Attempt:
        """The same dialog with another reply."""
        *earlier, last = self.messages
        return replace(self, messages=[*earlier, last.model_copy(update={"content": reply})])


class Check(CheckSpec):
    """One kind of check. Its fields are its keys in a case file, and its `kind` defaults to its name."""

    # How a report words a failure of this check, in English and in Chinese.
    failure: ClassVar[tuple[str, str]]
    # The same for each flag and metric that its findings may carry.
    flag_labels: ClassVar[dict[str, tuple[str, str]]] = {}
    metric_labels: ClassVar[dict[str, tuple[str, str]]] = {}
    # Whether it looks for an answer among the reply's words, where it could find the user's own.
    reads_prose: ClassVar[bool] = False
    # Whether a pass shows that the answer is right, so that a judge may only take a share off for the criteria.
    confirms_answer: ClassVar[bool] = True
    # Whether it can be made only by playing its world with tools.
    needs_tools: ClassVar[bool] = False

    @abstractmethod
    def verify(self, attempt: Attempt) -> Finding:
        """Runs in a worker thread, so it may block. An exception leaves the case unscored."""

    def toolbox(self, case: Case, repeat: int) -> Toolbox | None:
        """The world that answers the system's tool calls, if the check has one."""
        return None

    def apply(self, attempt: Attempt) -> Finding:
        """What `verify` finds, except that a pass which rests on quoting the question is withheld."""
        finding = self.verify(attempt)
        if self.reads_prose and finding.score:
            own_words = without_quotations(attempt.reply, attempt.case.prompt)
            if own_words != attempt.reply and not self.verify(attempt.saying(own_words)).score:
                finding = Finding(score=None, detail="quotes the user")
        # A detail may hold what a reply's code made, such as half of a surrogate pair.
        return finding.model_copy(update={"kind": self.kind, "detail": encodable(finding.detail)})
