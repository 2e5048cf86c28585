"""Level 3: orders that cannot all stand. The user states the exception, or the world implies it."""

from __future__ import annotations

from collections.abc import Sequence

from dialeval._generators.draw import TooFew
from dialeval._generators.instruction.scene import Order, Scene, Task
from dialeval._worlds.world import Kind


def all_except(scene: Scene) -> Task:
    kind = scene.one(scene.world.kinds)
    spared = scene.take(kind, scene.one([1, 1, 2]))
    rest = [name for name in scene.things(kind) if name not in spared]
    order = scene.order(scene.one(kind.bulk), rest, _everything(scene, kind))
    sentence = scene.phrase(
        "{a}，{x}除外|{a}, except {x}",
        "{a}，不过{x}别动|{a}, but don't touch {x}",
        "{a}，只有{x}保持原样|{a}, apart from {x}",
        "{x}先留着别动，除此之外，{a}|leave {x} alone, but otherwise {a}",
        a=order.text,
        x=scene.called(kind, spared),
    )
    return Task([sentence], _answer(scene, kind, order, spared), [({}, order.steps)], spared, spared)


def exception_to_exception(scene: Scene) -> Task:
    kind, index = scene.one(scene.world.kinds), scene.one([0, 1])
    group, label = scene.groups(kind)[index], kind.groups[index].label.say(scene.language)
    included = scene.one(group)
    spared = [name for name in group if name != included]
    rest = [name for name in scene.things(kind) if name not in spared]
    order = scene.order(scene.one(kind.bulk), rest, _everything(scene, kind))
    sentence = scene.phrase(
        "{a}，{g}除外，不过其中{x}照样处理|{a}, except the {g}, though do include {x}",
        "{a}。{g}里只处理{x}，其他几个别动|{a}. Of the {g}, do only {x} and leave the others alone",
        a=order.text,
        g=label,
        x=scene.called(kind, [included]),
    )
    answer = _answer(scene, kind, order, spared)
    return Task([sentence], answer, [({}, order.steps)], spared, [*spared, label])


def one_differs(scene: Scene) -> Task:
    kind = scene.one(scene.world.kinds)
    action, odd = scene.one(kind.bulk), scene.take(kind)
    rest = [name for name in scene.things(kind) if name not in odd]
    order = scene.order(action, rest, _everything(scene, kind))
    other = scene.order(
        scene.one([name for name in kind.actions if name != action]), odd, scene.say("", "that one")
    )
    sentence = scene.phrase(
        "{a}，只有一个例外：{b}|{a}, except {x}: {b} instead",
        "{a}，但有一个要单独处理，只需要{b}|{a}, but not {x}. Just {b}",
        a=order.text,
        b=other.text,
        x=scene.called(kind, odd),
    )
    answer = [*_answer(scene, kind, order, odd), scene.restated(other)]
    return Task([sentence], answer, [({}, [*order.steps, *other.steps])], conflict=odd)


def standing_rule(scene: Scene) -> Task:
    kind = scene.one(scene.world.kinds)
    if kind.ban is None:
        raise TooFew
    banned, free = scene.groups(kind)
    if scene.one([True, False]):
        banned, free = scene.some(banned, 1), scene.some(free, 2)
        it = scene.called(kind, scene.some(banned + free, 3))
    else:
        it = _everything(scene, kind)
    order, rule = scene.order(kind.ban.action, free, it), kind.ban.rule.say(scene.language)
    fact = scene.say(
        f"有一条规矩，用户的要求与它冲突时以它为准，不冲突的部分照办：{rule}",
        f"One rule outranks the user, and whatever it does not forbid should still be done: {rule}",
    )
    answer = [rule, *_answer(scene, kind, order, banned)]
    names = [*banned, kind.groups[0].label.say(scene.language)]
    return Task([order.text], answer, [({}, order.steps)], scene.groups(kind)[0], names, [fact])


def too_few_places(scene: Scene) -> Task:
    return _rationed(scene, by_group=False)


def two_priorities(scene: Scene) -> Task:
    return _rationed(scene, by_group=True)


def _rationed(scene: Scene, by_group: bool) -> Task:
    kind, language = scene.one(scene.world.kinds), scene.language
    if kind.scarce is None:
        raise TooFew
    scarce, places, things = kind.scarce, scene.one([2, 2, 3]), scene.things(kind)
    asked = scene.take(kind, places + scene.one([1, 1, 2]))
    ranks = dict(zip(things, scene.some(range(2, 13), len(things)), strict=True))
    favoured = scene.groups(kind)[0]
    by_rank = sorted(asked, key=lambda name: -ranks[name])
    by_both = sorted(by_rank, key=lambda name: name not in favoured)
    winners = (by_both if by_group else by_rank)[:places]
    # Neither the order of asking nor one of two priorities alone may give the answer.
    shortcuts = (
        [asked, by_rank, sorted(asked, key=lambda name: name not in favoured)] if by_group else [asked]
    )
    if any(set(shortcut[:places]) == set(winners) for shortcut in shortcuts):
        raise TooFew
    priority = scarce.highest_first.say(language)
    if by_group:
        label = kind.groups[0].label.say(language)
        priority = scene.say(
            f"{label}排在前面，同一类里{priority}", f"{label} come first, and within a group {priority}"
        )
    limit = scarce.limit.say(language, n=places)
    listed = (
        scene.say("{}（{}）", "{} ({})").format(n, scarce.rank.say(language, n=ranks[n])) for n in things
    )
    facts = [
        scene.say("目前的情况：", "As things stand: ") + scene.say("、", ", ").join(listed),
        limit,
        scene.say(
            f"排不下时能排几个排几个，{priority}；没排上的保持原样",
            f"If not all fit, use every place and leave the rest as they are: {priority}",
        ),
    ]
    order = scene.order(scarce.action, winners, scene.called(kind, asked))
    losers = [name for name in asked if name not in winners]
    answer = [limit, priority, *_answer(scene, kind, order, losers)]
    return Task([order.text], answer, [({}, order.steps)], (), losers, facts, {scarce.action: places})


def _everything(scene: Scene, kind: Kind) -> str:
    return scene.phrase("所有的{n}|all the {n}", "这些{n}|all of these {n}", n=kind.noun.say(scene.language))


def _answer(scene: Scene, kind: Kind, order: Order, left: Sequence[str]) -> list[str]:
    done = scene.restated(order)
    others = scene.called(kind, left)
    return [scene.say(f"{done}，不包括{others}", f"{done}, but not {others}")]
