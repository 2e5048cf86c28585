import random
import unicodedata

from evalbase.text import clipped, counted, encodable, excerpt, folded, shortened


def test_each_way_of_shortening_keeps_its_text():
    assert shortened("abcdefghij", 5) == "ab […5 characters left out…] ij"
    assert excerpt("abc\n defghij", 7) == "abc  … ij"
    assert clipped("a" * 21_000) == "a" * 10_000 + "\n[… 1,000 …]\n" + "a" * 10_000


def test_one_thing_is_counted_in_the_singular():
    assert [counted(number, "row") for number in (0, 1, 2000)] == ["0 rows", "1 row", "2,000 rows"]
    assert [counted(number, "reply", "replies") for number in (1, 2)] == ["1 reply", "2 replies"]


def test_folding_in_pieces_parts_no_letter_from_its_accent():
    rng = random.Random(5)
    for _ in range(50):
        text = "".join(rng.choices(["E\u0301", "Ａ", "问", " ", "\n", "ｶﾞ", "\u1100\u1161"], k=2000))
        assert folded(text) == unicodedata.normalize("NFKC", text).casefold()


def test_halves_of_a_pair_are_joined_and_lone_ones_replaced():
    assert encodable("\udc00a\ud83d" + "\ude00\ud83d") == "?a😀?"
