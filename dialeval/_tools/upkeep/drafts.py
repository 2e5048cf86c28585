"""Turns logged dialogs into draft cases, with their personal details masked."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from dialeval._cases.case import MAX_TURN_CHARS, Case, Turn
from dialeval._cases.files import check_new, read_cases, write_cases
from dialeval._cases.identity import wording, wording_of
from dialeval._reports.blocks import Block, Paragraph
from dialeval._runs.lookup import File
from dialeval._scorers.checks import CHECKS
from dialeval._tools.purity.classifier import suggest_dimensions
from dialeval._tools.upkeep.logs import LoggedDialog, LogReader, Said
from dialeval._tools.upkeep.masking import CAN_MISS, LONGEST_TERM, mask_dialog
from dialeval._tools.upkeep.masking.details import Kind
from evalbase.chat import split_reasoning
from evalbase.cli.progress import progress_bar
from evalbase.config.validation import fold, hint
from evalbase.errors import InputError
from evalbase.files.text import read_text
from evalbase.text import counted

FORMAT = 1
MOST_CONTEXT = 40
TURNS = ("all", "first", "last")

# Agreement such as 好的 is left alone: it can be the answer to the bot's question.
_COURTESY = re.compile(
    "你好|您好|在吗|谢谢[你您]?|多谢|感谢[你您]?|再见|拜拜|辛苦|麻烦[你您]?了|hello|hi|thankyou|thanks|goodbye|bye"
)
_PADDING = re.compile(
    "好的|非常|十分|没有|其他|问题|帮助|verymuch|alot|okay|ok|[好嗯哦啊呀啦了的那行太没哈你您]"
)


@dataclass
class Drafts:
    cases: list[Case] = field(default_factory=list)
    dialogs: int = 0
    rows: int = 0
    skipped: Counter[str] = field(default_factory=Counter)  # User turns, and dialogs without any.
    masked: Counter[str] = field(default_factory=Counter)  # Different values in a dialog, by kind.
    output: Path | None = None

    def to_dict(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "dialogs": self.dialogs,
            "rows": self.rows,
            "drafts": len(self.cases),
            "dimensions": dict(Counter(case.dimension for case in self.cases)),
            "skipped": dict(self.skipped),
            "masked": {kind.lower(): count for kind, count in self.masked.items()},
            "output": self.output and str(self.output),
            "warnings": [CAN_MISS],
        }

    def blocks(self) -> Iterator[Block]:
        facts = self.to_dict()
        where = f", in {self.output}" if self.output else ""
        source = f"{counted(self.dialogs, 'dialog')} ({counted(self.rows, 'row')})"
        yield Paragraph(f"{counted(len(self.cases), 'draft')} from {source}{where}.")
        for lead, key in (("Suggested:", "dimensions"), ("Skipped turns:", "skipped"), ("Masked:", "masked")):
            yield Paragraph(
                ", ".join(f"{name} {count}" for name, count in facts[key].items()) or "none", lead
            )
        yield Paragraph(
            "Check each draft's dimension and level, and write its reference_answer. "
            "What the bot said is in metadata.draft.logged_reply; nobody has checked it."
        )
        yield Paragraph(CAN_MISS, "warning:")


def import_logs(
    logs: Sequence[File],
    output: File | None = None,
    *,
    turns: str = "all",
    limit: int | None = None,
    known: Sequence[File] = (),
    mask: File | None = None,
    user_roles: Sequence[str] = (),
    assistant_roles: Sequence[str] = (),
    progress: bool = False,
) -> Drafts:
    """`known` are case files whose cases are not drafted again. `mask` lists more terms to mask, one a line."""
    if fold(turns) not in TURNS:
        raise InputError(f"--turns cannot be {turns!r}{hint(turns, TURNS)}")
    if limit is not None and limit < 1:
        raise InputError("--limit must be at least 1")
    drafts = Drafts(output=None if output is None else check_new(output))
    terms = _terms(mask) if mask else {}
    seen = {
        mark for path in known for case in read_cases(path, CHECKS) for mark in (case.case_id, wording(case))
    }
    reader = LogReader(user_roles, assistant_roles)
    dialogs = [(Path(log).name, dialog) for log in logs for dialog in reader.dialogs(Path(log))]
    found: dict[str, Case] = {}
    with progress_bar(len(dialogs), 0, "dialogs", shown=progress) as advance:
        for name, dialog in dialogs:
            for case in _drafts(name, dialog, terms, fold(turns), drafts):
                if case.case_id in found or not seen.isdisjoint((case.case_id, wording(case))):
                    drafts.skipped["duplicate"] += 1
                else:
                    found[case.case_id] = case
            advance()
    if not found:
        why = ", ".join(f"{reason} {count}" for reason, count in drafts.skipped.items())
        cause = (
            f"skipped user turns: {why}"
            if drafts.skipped.keys() - {"no_user_turn"}
            else "no message is a user's; see --user-role"
        )
        raise InputError(f"gives no drafts ({cause})", ", ".join(map(str, logs)))
    # Ids are hashes, so the lowest are a sample that is spread over the log and the same each time.
    chosen = set(sorted(found)[:limit])
    drafts.skipped += Counter(over_limit=len(found) - len(chosen))
    drafts.cases = _with_suggestions([case for case in found.values() if case.case_id in chosen])
    if drafts.output:
        write_cases(check_new(drafts.output), drafts.cases)
    return drafts


def _terms(path: File) -> dict[str, Kind]:
    terms: dict[str, Kind] = {}
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if term := line.strip():
            if not 2 <= len(term) <= LONGEST_TERM:
                raise InputError(f"a term to mask must have 2 to {LONGEST_TERM} characters", path, number)
            terms[term] = "PRIVATE"
    return terms


def _drafts(
    file: str, dialog: LoggedDialog, terms: Mapping[str, Kind], turns: str, tally: Drafts
) -> Iterator[Case]:
    messages, counts, instructions, file = _masked(_turns(dialog), dialog, file, terms)
    tally.dialogs += 1
    tally.rows += dialog.rows
    tally.masked += counts
    asked = [place for place, said in enumerate(messages) if said.role == "user"]
    wanted = [place for place in asked if not _is_small_talk(messages[place].text)]
    chosen = {"all": wanted, "first": wanted[:1], "last": wanted[-1:]}[turns]
    tally.skipped += Counter(
        small_talk=len(asked) - len(wanted),
        other_turns=len(wanted) - len(chosen),
        no_user_turn=int(not asked),
    )
    group = f"log-{wording_of(said.text for said in messages)[:12]}"
    for place in chosen:
        *earlier, prompt = said = messages[max(asked[0], place - MOST_CONTEXT) : place + 1]
        earlier = [*([Said("system", instructions)] if instructions.strip() else []), *earlier]
        if not all(each.text.strip() and len(each.text) <= MAX_TURN_CHARS for each in (*earlier, prompt)):
            tally.skipped["too_long_or_blank"] += 1
            continue
        reply = "".join(each.text for each in messages[place + 1 : place + 2] if each.role == "assistant")
        note = {"format": FORMAT, "file": file, "line": dialog.line, "logged_reply": reply}
        yield Case(
            # By the user's side alone: the same questions are one case, whatever the bot said.
            case_id=f"draft-{wording_of(each.text for each in said if each.role == 'user')[:12]}",
            dimension="context",  # Until the classifier has seen all the drafts.
            prompt=prompt.text,
            reference_answer=prompt.reference,
            context=tuple(Turn.model_validate({"role": each.role, "content": each.text}) for each in earlier),
            group=group,
            metadata={"source": "log", "draft": note},
        )


def _turns(dialog: LoggedDialog) -> list[Said]:
    """Without reasoning. Several messages in a row are one turn."""
    turns: list[Said] = []
    for said in dialog.messages:
        text = split_reasoning(said.text)[1] if said.role == "assistant" else said.text
        if not text.strip():
            continue
        if turns and turns[-1].role == said.role and not turns[-1].is_whole_turn:
            text = f"{turns.pop().text}\n{text}"
        turns.append(said._replace(text=text))
    return turns


def _masked(
    turns: Sequence[Said], dialog: LoggedDialog, file: str, terms: Mapping[str, Kind]
) -> tuple[list[Said], Counter[str], str, str]:
    """The turns, what was masked, the instructions and the file's name. One detail gets one mask in all of them."""
    texts = [*(said.text for said in turns), *(said.reference for said in turns), dialog.instructions, file]
    (*texts, instructions, file), counts = mask_dialog(texts, {**dialog.personal, **terms})
    pairs = zip(turns, texts, texts[len(turns) :], strict=False)
    return (
        [said._replace(text=text, reference=reference) for said, text, reference in pairs],
        Counter(counts),
        instructions,
        file,
    )


def _is_small_talk(text: str) -> bool:
    words = "".join(filter(str.isalnum, fold(text)))
    rest, courtesies = _COURTESY.subn("", words)
    return not words or bool(courtesies and not _PADDING.sub("", rest))


def _with_suggestions(cases: Sequence[Case]) -> list[Case]:
    suggested = []
    for case, (dimension, confidence) in zip(cases, suggest_dimensions(cases), strict=True):
        note = case.metadata["draft"] | {"suggested_dimension": dimension, "confidence": round(confidence, 2)}
        changes = {"dimension": dimension, "metadata": case.metadata | {"draft": note}}
        suggested.append(case.model_copy(update=changes))
    return suggested
