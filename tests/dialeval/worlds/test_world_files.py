from pathlib import Path

import pytest

import dialeval._worlds
from codeeval import InputError
from dialeval._generators.instruction import generate

ORDERS = (Path(dialeval._worlds.__file__).parent / "data/orders.yaml").read_text(encoding="utf-8")
SHOP = ORDERS.replace("name: orders", "name: shop")


def test_a_users_world_gets_cases_at_every_level(tmp_path):
    path = tmp_path / "shop.yaml"
    path.write_text(SHOP, encoding="gb18030")
    cases = generate(1, 42, "zh", extra=[path])
    assert {case.level for case in cases if case.metadata["world"] == "shop"} == {1, 2, 3}


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("bulk: [ship,", "bulk: [shipp,", r"\d+.*unknown action 'shipp'"),
        ("refund {it}", "refund {that}", r"\d+.*needs the blank \{it\}"),
        ("above: [200, 300, 500]", "above: []", r"\d+.*must have \{n\}"),
        ("name: shop", "name: orders", "already a world"),
    ],
)
def test_a_faulty_world_is_refused_with_its_place(tmp_path, old, new, cause):
    path = tmp_path / "shop.yaml"
    path.write_text(SHOP.replace(old, new), encoding="utf-8")
    with pytest.raises(InputError, match=rf"shop\.yaml.*{cause}"):
        generate(1, 3, "zh", extra=[path])
