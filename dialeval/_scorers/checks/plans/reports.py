"""Finds where a reply tells the user of something that was not done."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping, Sequence

from dialeval._scorers.checks.slots.mentions import Candidates
from dialeval._scorers.checks.slots.spelling import canonical, plain

_CLAUSE_END = re.compile(r"[,;!?。\n()—]|\.(?!\d)")
_RESERVED = re.compile(
    r"[不没未无除别若非]|如果|之前|此前|原[本来先]|早[已就]|\b(?:not|no|never|except|if|unless|but|already|without|instead)\b|n't"
)
# Only light words may stand between 已 and the verb: 已超过退货期 reports no return.
_DONE = r"已经?(?:[为帮给替][您你]|[把将给都和与及、的走送去]|全部|成功|订单|办理|提交|完成|安排|\0){0,40}"
_DONE_IN_ENGLISH = r"\b(?:(?:has|have) (?:\w+ )?been|i(?:'ve| have)) (?:\w+ly |now |also )?"
_HOW_MANY = re.compile(r"(?<!第)([\d两三四五六七八九十]{1,3})[^\d月号]\w{0,4}(?:都|全部)已|\ball (\d{1,3})\b")


def false_report(
    prose: str, things: Sequence[str], wordings: Mapping[str, str], done: Mapping[str, Collection[str]]
) -> str | None:
    """The first clause that says an action was done to a thing, or to so many things, when it was not.

    `wordings` describes each action, and `done` holds the actions that each thing has had.
    """
    candidates = Candidates([[thing] for thing in things])
    verbs = {action: _said_to_be_done(wording) for action, wording in wordings.items()}
    for clause in _CLAUSE_END.split(candidates.read(prose)):
        mentions = candidates.mentions(clause)
        frame = clause
        for mention in reversed(mentions):
            frame = f"{frame[: mention.start]}\0{frame[mention.end :]}"
        told = {action for action, verb in verbs.items() if verb and verb.search(frame)}
        if not told or _RESERVED.search(frame):
            continue
        had = [thing for thing in things if told & set(done.get(thing, ()))]
        named = [things[mention.candidate] for mention in mentions if mention.candidate < len(things)]
        if set(named) - set(had) or not had or _how_many(frame) > len(had):
            return clause.strip()
    return None


def _how_many(clause: str) -> int:
    found = _HOW_MANY.search(clause)
    count = canonical(found[1] or found[2]) if found else ""
    return int(count) if count.isdigit() else 0


def _said_to_be_done(wording: str) -> re.Pattern[str] | None:
    words = re.split("[(,;]", plain(wording))[0]
    if pairs := re.findall(r"(?=([\u4e00-\u9fff]{2}))", words):
        return re.compile(f"{_DONE}(?:{'|'.join(pairs)})")
    verb = re.match(r"[a-z]{3,}", words)
    return verb and re.compile(rf"{_DONE_IN_ENGLISH}{verb[0].removesuffix('e')}[a-z]?ed\b")
