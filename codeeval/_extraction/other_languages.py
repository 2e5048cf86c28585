"""Finds the program in an answer in another language than Python, and fits it between the prompt and the tests."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from codeeval._extraction import outline
from codeeval._extraction.markup import before_end_mark, plain, split_at_fences, without_reasoning
from codeeval._extraction.outline import Item, Role
from codeeval._extraction.program import MAX_ANSWER_CHARS
from codeeval._languages import find_language
from codeeval._languages.language import Language
from evalbase.text import before_stop
from problems.problem import JoinedTests, Problem

if TYPE_CHECKING:
    from tree_sitter import Node

# What may be missing at the end of a function's body, and of a bare signature.
_CLOSERS = ("", "\n}", "\n}\n}", "\nend")
_BODIES = ("\n}", "\n}\n}", "\nend", "{}", "0)", ":\n}")
_CLOSING_LINE = re.compile(r"^(?:```|\[DONE\])", re.MULTILINE)
# Text that is no program can take quadratic time to parse, so these bound the work on one answer.
_MAX_PARSED_CHARS, _MAX_PARSED_BLOCKS = 2**15, 4
_NEVER_KEPT = ("main", "Main")


@dataclass(frozen=True, slots=True)
class _Layout:
    """A source, as seen from the function under test."""

    function: Item
    outer: list[Item]
    """The top-level items, without the class that holds the function."""
    members: list[Item]
    """Those of that class, if there is one."""
    class_head: str = ""


def extract(mode: Literal["stop", "chat"], text: str, problem: Problem, *, is_whole: bool) -> str:
    """The whole program to run."""
    language, text, prefix = find_language(problem.language), plain(text), plain(problem.prefix)
    if is_whole and prefix.strip() and text.lstrip().startswith(prefix.strip()):
        prefix = prefix.strip()
        text, is_whole = text.lstrip()[len(prefix) :], False
    if mode == "stop":
        text = _CLOSING_LINE.split(before_end_mark(text[:MAX_ANSWER_CHARS]), maxsplit=1)[0]
        return text if is_whole or not prefix else _cut(prefix, text, problem.stop, language)
    answer = before_end_mark(without_reasoning(text)[:MAX_ANSWER_CHARS])
    blocks = _blocks(answer, language)
    if not isinstance(problem.tests, JoinedTests):
        # The last that is not a mere fragment, since an answer may correct itself.
        longest = max(map(len, blocks))
        return next(block for block in reversed(blocks) if 2 * len(block) >= longest)
    prompt = _prompt_layout(plain(problem.prefix), language.name)
    found = prompt and next(_answers(prefix, blocks, prompt, language), None)
    if not (prompt and found):
        return blocks[0] if is_whole else prefix + blocks[0]
    program = _fitted(prompt, found)
    if problem.tests.source.lstrip().startswith("}"):
        return f"{program}\n{language.opener}"
    return f"{program}\n}}" if prompt.class_head else program


def _cut(prefix: str, text: str, stop: Sequence[str], language: Language) -> str:
    """At the set's stop tokens, or where it has none, at the brace that closes all that the prompt opened."""
    if stop:
        # A token may end in the newline that would have come next.
        return prefix + before_stop(f"{text}\n", stop)[: len(text)]
    source, depth = (prefix + text).encode(errors="replace"), 0
    start = len(prefix.encode(errors="replace"))
    for leaf in outline.leaves_of(outline.parse(prefix + text[:_MAX_PARSED_CHARS], language)):
        depth += (leaf.type in ("{", "${")) - (leaf.type == "}")
        if leaf.type == "}" and depth == 0 and leaf.start_byte >= start:
            return source[: leaf.end_byte].decode()
    return prefix + text


def _blocks(answer: str, language: Language) -> list[str]:
    """Those whose fence names the language, or else any that are fenced, or else the bare text. Never none."""
    parts = [(label, text) for label, text in split_at_fences(answer) if text.strip()]
    named = [text for label, text in parts if label and language.is_called(label)]
    unnamed = [text for label, text in parts if label in ("", "code")]
    # A continuation may close a fence that it never opened, and go on in prose.
    is_continuation = bool(parts) and parts[0][0] is None and answer.count("```") == 1 and not named
    fenced = [] if is_continuation and not parts[0][1].rstrip().endswith(":") else unnamed
    others = [text for label, text in parts if label and text not in unnamed]
    return [text.lstrip("\n") for text in named or fenced or others or [text for _, text in parts] or [""]]


@functools.lru_cache(1024)
def _prompt_layout(prefix: str, name: str) -> _Layout | None:
    """The function under test is the last that the prompt opens."""
    language = find_language(name)
    # Some of Julia's prompts have a string that never closes, and then the signature alone must do.
    sources = (prefix, prefix.rstrip().rpartition("\n")[2])
    roots = (outline.parse(source + body, language) for source in sources for body in _BODIES)
    for items in (outline.items_in(root) for root in roots if not root.has_error):
        members = outline.items_in(items[-1].body) if items and items[-1].body else items
        if members and members[-1].name and (layout := _layout(items, members[-1].name)):
            return layout
    return None


def _answers(prefix: str, blocks: list[str], prompt: _Layout, language: Language) -> Iterator[_Layout]:
    """The best first: a whole function in the last block that has one, then a body that continues the prompt."""
    name = prompt.function.name or ""
    headers = "".join(f"{item.text}\n" for item in prompt.outer if item.role is Role.HEADER)
    short = [block for block in blocks if len(block) <= _MAX_PARSED_CHARS]
    naming = [block for block in short if outline.words_in(name) <= outline.words_in(block)]
    for block in reversed(naming[-_MAX_PARSED_BLOCKS:]):
        source = block if headers.strip() and headers.split()[0] in block else headers + block
        root = _closed(source, language) or outline.parse(source, language)
        if found := _layout(outline.items_in(root), name):
            yield found
    whole = _closed(f"{prefix}\n{short[0]}", language) if short else None
    if whole and (found := _layout(outline.items_in(whole), name)):
        yield found


def _closed(source: str, language: Language) -> Node | None:
    """With whatever it lacks at its end, if that makes it a program."""
    roots = (outline.parse(source + closer, language) for closer in _CLOSERS)
    return next((root for root in roots if not root.has_error), None)


def _layout(items: list[Item], name: str, depth: int = 3) -> _Layout | None:
    if function := next((item for item in reversed(items) if item.name == name and item.is_function), None):
        return _Layout(function, items, [])
    for item in items if depth else ():
        if item.body and (inner := _layout(outline.items_in(item.body), name, depth - 1)):
            outer = [other for other in items if other is not item]
            if inner.members:  # within a namespace
                return _Layout(inner.function, [*outer, *inner.outer], inner.members, inner.class_head)
            head = item.text.removesuffix(outline.text_of(item.body))
            return _Layout(inner.function, outer, inner.outer, f"{head}{{")
    return None


def _fitted(prompt: _Layout, answer: _Layout) -> str:
    """The prompt's own imports and helpers, then the answer's. A class of the prompt's is left open."""
    given = [item for item in (*prompt.outer, *prompt.members) if item is not prompt.function]
    own = _needed(answer, given)
    redefined = {item.name for item in own if item.name}
    kept = [*(item for item in given if item.name not in redefined), *own]
    code = [item for item in kept if item.role not in (Role.HEADER, Role.IMPORT)]
    is_member = {*prompt.members, *(answer.members or answer.outer)} if prompt.class_head else set()
    lines = [item.text for item in given if item.role is Role.HEADER]
    lines += _imports(given, [*answer.outer, *answer.members], {word for item in code for word in item.words})
    # Only the tests' class may be public, since it gives the file its name.
    lines += [item.text.removeprefix("public ") for item in code if item not in is_member]
    lines += [prompt.class_head, *(item.text for item in code if item in is_member)] if is_member else []
    return "\n".join(lines)


def _needed(answer: _Layout, given: list[Item]) -> list[Item]:
    """The function, what it uses and what is set up before it, but no demonstration of it."""
    function, name = answer.function, outline.words_in(answer.function.name or "")
    items = [
        item
        for item in (*answer.outer, *answer.members)
        if item.role not in (Role.HEADER, Role.IMPORT)
        and item.name not in _NEVER_KEPT
        and (item.role is Role.DEFINITION or not name <= item.words)
    ]
    helpers = {item.name for item in given}
    waiting = [
        item
        for item in items
        if item is function
        or (item.name in helpers if item.name else item.role is not Role.ACTION)
        or (
            item.role is Role.ACTION
            and item.node.start_byte < function.node.start_byte
            and not item.node.is_error
        )
    ]
    by_word: dict[str, list[Item]] = {}
    for item in items:
        by_word.setdefault(max(outline.words_in(item.name or ""), key=len, default=""), []).append(item)
    needed = set()
    while waiting:
        needed.add(item := waiting.pop())
        waiting += (other for word in item.words for other in by_word.pop(word, ()))
    return [item for item in items if item in needed]


def _imports(given: list[Item], answer: list[Item], used: set[str]) -> list[str]:
    """Each once. Go refuses one that only the demonstration used."""
    ours, theirs = (
        [line for item in items if item.role is Role.IMPORT for line in outline.single_imports(item)]
        for items in (given, answer)
    )
    theirs = [
        line
        for line in theirs
        if not (go := re.fullmatch(r'import ".*?(\w+)(?:/v\d+)?"', line)) or go[1] in used
    ]
    return list(dict.fromkeys([*ours, *theirs]))
