"""The patterns that read what a program printed. They run in the caller, where no limit holds."""

import re

import pytest

from codeeval._languages import all_languages, find_language

# How each message begins. A pattern that rescans the line from every such start takes minutes over these.
OPENINGS = ["assertion", "int main(): Assertion ", "java.lang.AssertionError", "a: main.lua:1:  near ", " "]


def test_a_line_of_unfinished_messages_is_read_once():
    recipes = [recipe for each in all_languages() for recipe in (each.script, *each.tests.values())]
    patterns = {pattern for each in recipes for pattern in (each.wrong_answer, each.syntax_error) if pattern}
    for opening in OPENINGS:
        said = opening * 50_000 + "\nend"
        assert [pattern for pattern in patterns if re.search(pattern, said, re.MULTILINE)] == []


@pytest.mark.parametrize("said", ["assertion failed: `(left == right)`", "assertion `left != right` failed"])
def test_rusts_assertions_are_known_in_their_old_and_new_words(said):
    assert re.search(find_language("rust").tests["multipl-e"].wrong_answer, said)
