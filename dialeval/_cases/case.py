"""One test of a dialog system."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, SerializeAsAny, ValidationInfo, model_validator

from dialeval._cases.dimensions import GENERAL, Dimension, Level
from dialeval._cases.expectations import NO_CALL, ExpectedCalls, Patterns, Phrases, YesOrNo
from dialeval._cases.tools import Tool, holds
from dialeval._cases.transcript import is_transcript, parse_transcript, role_of
from dialeval._stored import digest
from evalbase.config.validation import Text, UserModel, fault_at, fold, hint, one_of

MAX_TURN_CHARS = 200_000
MAX_CONTEXT_TURNS = 500
# The fields of a case that are each short for a check of that kind.
EXPECTATIONS = ("must_contain", "must_not_contain", "must_match", "expected_tool")


class CheckSpec(UserModel):
    """A machine check as a case file states it. The scorers define the kinds."""

    kind: str
    covers_criteria: bool = False


def _known_check(typed: Any, info: ValidationInfo) -> Any:
    if isinstance(typed, CheckSpec):
        return typed
    return one_of((info.context or {}).get("check_kinds", {}), "kind", typed, info)


def _role(typed: Any) -> Any:
    return role_of(fold(typed)) if isinstance(typed, str) else typed


def _spoken(text: str) -> str:
    if not text.strip():
        raise ValueError("is empty")
    if len(text) > MAX_TURN_CHARS:
        raise ValueError(f"is longer than the limit of {MAX_TURN_CHARS:,} characters")
    return text


def _as_list(typed: Any) -> Any:
    if isinstance(typed, (str, dict)):
        return [typed] if typed else []
    return typed


def _as_turns(typed: Any) -> Any:
    return parse_transcript(typed) if isinstance(typed, str) and is_transcript(typed) else _as_list(typed)


def _joined(typed: Any) -> Any:
    is_list_of_text = isinstance(typed, list) and all(isinstance(item, str) for item in typed)
    return "\n".join(typed) if is_list_of_text else typed


Spoken = Annotated[Text, AfterValidator(_spoken)]
Label = Annotated[Text, AfterValidator(str.strip)]
Texts = Annotated[tuple[Spoken, ...], BeforeValidator(_as_list), Field(max_length=100)]
Checks = Annotated[
    tuple[Annotated[SerializeAsAny[CheckSpec], BeforeValidator(_known_check)], ...], BeforeValidator(_as_list)
]


class Turn(UserModel):
    """An earlier turn. A user turn is answered live unless an assistant turn is written after it."""

    role: Annotated[Literal["system", "user", "assistant"], BeforeValidator(_role)] = "user"
    content: Spoken
    reference_answer: Label = ""
    checks: Checks = ()
    required: bool = False
    if_asked: Texts = ()

    @classmethod
    def from_shorthand(cls, typed: Any) -> Any:
        return {"content": typed} if isinstance(typed, str) else typed

    @property
    def is_scored(self) -> bool:
        return bool(self.reference_answer or self.checks)


class Case(UserModel):
    case_id: Label = ""
    dimension: Dimension = ""
    category: Label = ""
    level: Level = 1
    prompt: Spoken
    reference_answer: Label = ""
    context: Annotated[tuple[Turn, ...], BeforeValidator(_as_turns), Field(max_length=MAX_CONTEXT_TURNS)] = ()
    eval_criteria: Annotated[Label, BeforeValidator(_joined)] = ""
    checks: Checks = ()
    must_contain: Phrases = ()
    must_not_contain: Phrases = ()
    must_match: Patterns = ()
    expected_tool: ExpectedCalls = ()
    critical: YesOrNo = False
    tools: Annotated[tuple[Tool, ...], BeforeValidator(_as_list), Field(max_length=128)] = ()
    passages: Texts = ()
    if_asked: Texts = ()  # What the user says, one at a time, as long as the system asks back.
    plan_request: Label = ""
    domain: Label = ""
    group: Label = ""
    metadata: dict[str, Any] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _complete(self) -> Case:
        for index, turn in enumerate(self.context):
            if turn.required and not turn.is_scored:
                raise fault_at(
                    f"context[{index}].required", "needs a reference_answer or checks on that turn"
                )
            if turn.is_scored and not self.is_live(index):
                raise fault_at(f"context[{index}]", "can be scored only if it is a user turn answered live")
        offered = [tool.name for tool in self.tools]
        if len(set(offered)) < len(offered):
            raise fault_at("tools", "gives one name to two tools")
        for wanted in (call.name for call in self.expected_tool if call.name != NO_CALL):
            if offered and not any(holds(name, wanted) for name in offered):
                raise fault_at(
                    "expected_tool", f"names {wanted!r}, which is not offered{hint(wanted, offered)}"
                )
        defaults = {
            # From the content, so that it stays the same when lines move.
            "case_id": self.case_id or f"{self.dimension or 'case'}-{digest(self.texts, 8)}",
            "domain": self.domain or self.metadata.get("domain"),
            "group": self.group or self.metadata.get("scenario") or self.metadata.get("template"),
        }
        vars(self).update({name: str(value).strip() for name, value in defaults.items() if value})
        return self

    def is_live(self, index: int) -> bool:
        following = self.context[index + 1 : index + 2]
        return self.context[index].role == "user" and all(turn.role != "assistant" for turn in following)

    def scored_turns(self) -> Iterator[int]:
        return (index for index, turn in enumerate(self.context) if turn.is_scored)

    def at_turn(self, index: int) -> Case:
        """The dialog up to one of its earlier turns, as a case of its own."""
        turn = self.context[index]
        changes = {"prompt": turn.content, "reference_answer": turn.reference_answer, "checks": turn.checks}
        cleared = {"eval_criteria": "", "plan_request": "", **dict.fromkeys(("passages", *EXPECTATIONS), ())}
        return self.model_copy(update={**changes, **cleared, "context": self.context[:index]})

    @property
    def expectations(self) -> dict[str, tuple[Any, ...]]:
        return {name: getattr(self, name) for name in EXPECTATIONS if getattr(self, name)}

    @property
    def turns(self) -> list[tuple[str, str]]:
        """The role and the text of each earlier turn, and then of the prompt."""
        return [*((turn.role, turn.content) for turn in self.context), ("user", self.prompt)]

    @property
    def texts(self) -> list[str]:
        return [text for _, text in self.turns]

    @property
    def expects_calls(self) -> bool:
        return bool(self.expected_tool) or any(
            check.kind in ("expected_tool", "actions") for check in self.checks
        )

    @property
    def is_hard(self) -> bool:
        return self.metadata.get("tier") == "hard"

    @property
    def rubric(self) -> str:
        return self.dimension or GENERAL

    @property
    def noise_base(self) -> str:
        """The id of the case that this one is a noisy variant of, if any."""
        noise = self.metadata.get("noise")
        return str(noise.get("base", "")) if isinstance(noise, dict) else ""

    @property
    def request(self) -> str:
        """What the user asks, without the table or the description of a world that the prompt may hold."""
        request = self.metadata.get("request")
        return request if isinstance(request, str) and request.strip() else self.prompt

    @property
    def is_draft(self) -> bool:
        """Whether `dialeval import` wrote it, and nobody has yet said what a right reply is."""
        is_stated = self.reference_answer or self.eval_criteria or self.checks or self.expectations
        return "draft" in self.metadata and not is_stated

    @property
    def cluster(self) -> str:
        """What intervals resample: the case's scenario or template, or else the case alone."""
        return f"group {self.group}" if self.group else f"case {self.case_id}"
