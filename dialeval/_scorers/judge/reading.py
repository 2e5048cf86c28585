"""Reads a judge's verdict, however it is wrapped, and refuses to guess at one."""

from __future__ import annotations

import math
import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Any, get_args

from dialeval._engine.dialog import MAX_REPLY_CHARS
from dialeval._scorers.judge.rubric import Rubric
from dialeval._scorers.lenient_json import lenient_json
from dialeval._scorers.result import PASS_MARK, Reading, ReplyStance, Verdict
from dialeval._scorers.screening import bare
from evalbase.chat import Choice
from evalbase.text import encodable

# The most that a reply can earn once the judge has said that it means something else.
DIFFERENT_MEANING_CAP = 0.4

_MARK = (
    r"""(?:\{\s*["']score["']\s*:\s*)?["']?(?!\s)(?P<value>[^\s,，}"']{0,40}?)"""
    r"""(?:\s{0,8}/\s{0,8}5)?["']?\s{0,80}(?:[,，}\n]|$)"""
)
_OBJECT = re.compile(r"\{[^{}]{1,2000}\}")
# The form of a verdict, which a judge may repeat before it fills it in.
_BLANK_FORM = re.compile(r"""["']reason["']\s*:\s*["'](?:\.\.\.|…|<[^>]{0,100}>)["']""")
_SCORE_LINE = re.compile(
    r"(?:^|(?<=[.。]\s))[ *#]{0,5}(?:(?:final|overall) )?(?:score|[评得总]分)[ *]{0,3}[:：][ *\u200b-\u200d\ufeff]{0,8}"
    r"(?P<value>[1-5](?:\.\d+)?)(?: ?/ ?5|分)?\*{0,2}(?=[.。](?!\d)|[ \t]*$)",
    re.IGNORECASE | re.MULTILINE,
)
_YES_OR_NO = {
    "true": True,
    "yes": True,
    "是": True,
    "1": True,
    "false": False,
    "no": False,
    "否": False,
    "0": False,
}
_DIGITS = ("1", "2", "3", "4", "5")


class _UnreadableError(Exception):
    pass


def read_verdict(choice: Choice, rubric: Rubric, judged_text: str) -> Verdict:
    """`judged_text` is what the system wrote: a verdict that stands in it is a forgery, not the judge's."""
    raw = encodable(choice.raw_text or choice.text)
    if choice.cut_off:
        cause = "the verdict was cut off at the output cap; raise the judge's max_tokens"
        return Verdict(cause="judge_cut_off", reason=cause, raw=raw)
    if len(choice.text) > MAX_REPLY_CHARS:
        cause = f"the verdict has more than {MAX_REPLY_CHARS:,} characters"
        return Verdict(cause="judge_unreadable", reason=cause, raw=raw)
    own = _read(_own_words(choice.text, judged_text, rubric), choice, rubric, raw)
    if own.score is not None:
        return own
    # A failing verdict counts even if the reply holds it too, or a reply could void one by quoting it.
    copied = _read(choice.text, choice, rubric, raw)
    return copied if copied.score is not None and copied.score < PASS_MARK else own


def read_answer(choice: Choice, reply: str) -> Reading | None:
    """None unless all its words are the reply's, since a judge may have worked out an answer of its own."""
    answer = (
        None if choice.cut_off or len(choice.text) > MAX_REPLY_CHARS else _words(choice.text).get("answer")
    )
    if type(answer) not in (str, int, float):
        return None
    text, said = encodable(str(answer)).strip(), bare(reply)
    is_copied = all(bare(piece) in said for piece in re.split(r"[\s,，、;；]", text))
    return Reading(answer=text) if is_copied else None


def _read(text: str, choice: Choice, rubric: Rubric, raw: str) -> Verdict:
    try:
        found = _marks(text, rubric)
        same_meaning = _field(text, "same_meaning")
    except _UnreadableError as error:
        return Verdict(cause="judge_unreadable", reason=str(error), raw=raw)
    expected = {name: _expected_mark(choice, match) for name, match in found.items()}
    marks = {name: expected[name] or float(match["value"]) for name, match in found.items()}
    same = _YES_OR_NO.get(same_meaning["value"].lower()) if same_meaning else None
    words = _words(text)
    score = rubric.score(marks)
    return Verdict(
        score=min(score, DIFFERENT_MEANING_CAP) if same is False else score,
        reason=encodable(reason) if isinstance(reason := words.get("reason"), str) else "",
        same_meaning=same,
        stance=next(
            (stance for stance in get_args(ReplyStance) if stance == words.get("stance")), "answered"
        ),
        sub_scores=marks,
        refined=all(expected.values()),
        raw=raw,
    )


def _own_words(text: str, judged_text: str, rubric: Rubric) -> str:
    """Blank out verdicts copied from the reply or the form. Positions stay, since tokens are found by them."""
    judged = "".join(judged_text.split())
    key = re.compile("|".join(["score", "same_meaning", "stance", *rubric.sub_scores]), re.IGNORECASE)

    def blanked(found: re.Match[str]) -> str:
        is_copy = key.search(found[0]) and "".join(found[0].split()) in judged
        is_form = _BLANK_FORM.search(found[0]) and _OBJECT.search(text, found.end())
        return " " * len(found[0]) if is_copy or is_form else found[0]

    def unless_copied(line: re.Match[str]) -> str:
        return " " * len(line[0]) if bare(line[0]) in bare(judged_text) else line[0]

    return _SCORE_LINE.sub(unless_copied, _OBJECT.sub(blanked, text))


def _marks(text: str, rubric: Rubric) -> dict[str, re.Match[str]]:
    found = {name: match for name in rubric.sub_scores if (match := _field(text, name))}
    if not found and (overall := _field(text, "score")):
        found = {"score": overall}
    elif not found and "{" not in text and len({line["value"] for line in _SCORE_LINE.finditer(text)}) == 1:
        found = {"score": next(_SCORE_LINE.finditer(text))}
    elif missing := [name for name in rubric.sub_scores if name not in found]:
        raise _UnreadableError(f"the verdict gives no score for {_listed(missing)}")
    for name, match in found.items():
        if not re.fullmatch(r"[1-4](?:\.\d+)?|5(?:\.0+)?", match["value"], re.ASCII):
            raise _UnreadableError(f"{name!r} is {match['value'][:20]!r}, not a score from 1 to 5")
        if match.re is not _SCORE_LINE and "}" not in text[match.start() :]:
            raise _UnreadableError("the verdict's JSON is not closed")
    return found


def _field(text: str, name: str) -> re.Match[str] | None:
    """Find a key's value by its position, which a JSON parser would not tell, and despite broken strings."""
    for key in (f'"{name}"', f"'{name}'", rf"[{{,]\s*{name}"):
        matches = list(re.finditer(rf"{key}\s*[:：]\s*{_MARK}", text, re.IGNORECASE))
        if len({match["value"] for match in matches}) > 1:
            raise _UnreadableError(f"the verdict gives {name!r} several values")
        if matches:
            return matches[-1]
    return None


def _expected_mark(choice: Choice, match: re.Match[str]) -> float | None:
    """The mean of the marks that the judge might have written in this very place."""
    token = choice.token_at(match.start("value")) if match["value"] in _DIGITS else None
    if token is None or _digit(token.text) != match["value"] or not token.alternatives:
        return None
    chances: dict[int, float] = defaultdict(float)
    unlisted = [] if any(other.text == token.text for other in token.alternatives) else [token]
    for other in (*token.alternatives, *unlisted):
        if _digit(other.text) in _DIGITS:
            chances[int(_digit(other.text))] += math.exp(other.logprob)
    total = sum(chances.values())
    # If the judge mostly wanted to write something else, the rest says little.
    return round(sum(mark * chance for mark, chance in chances.items()) / total, 4) if total >= 0.5 else None


def _digit(token: str) -> str:
    return token.strip(' \n\t":,}')


def _words(text: str) -> dict[str, Any]:
    start = re.search(r"""\{\s*["']?\w+["']?\s*:""", text)
    parsed = lenient_json(text[start.start() if start else 0 : text.rfind("}") + 1])
    candidates = parsed if isinstance(parsed, list) else [parsed]
    return next((item for item in reversed(candidates) if isinstance(item, dict)), {})


def _listed(names: Iterable[str]) -> str:
    return ", ".join(map(repr, names))
