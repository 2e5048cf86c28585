"""Level 1: several orders at once."""

from __future__ import annotations

from dialeval._generators.instruction.scene import Order, Scene, Task


def separate(scene: Scene) -> Task:
    return _all_of(scene, scene.any_orders(scene.one([2, 3, 3, 4])))


def shared_verb(scene: Scene) -> Task:
    kind = scene.one(scene.world.kinds)
    action = scene.one(kind.bulk)
    both = scene.order(action, scene.take(kind, 2))
    return _all_of(scene, [both, *scene.any_orders(scene.one([1, 2]), besides=[action])])


def whole_group(scene: Scene) -> Task:
    kind, index = scene.one(scene.world.kinds), scene.one([0, 1])
    action, label = scene.one(kind.bulk), kind.groups[index].label.say(scene.language)
    group = scene.order(
        action, scene.reserve(scene.groups(kind)[index]), scene.say(label, f"all the {label}")
    )
    return _all_of(scene, [group, *scene.any_orders(scene.one([1, 2]), besides=[action])])


def _all_of(scene: Scene, orders: list[Order]) -> Task:
    *first, last = texts = [order.text for order in scene.some(orders, len(orders))]
    sentence = scene.phrase(
        "{first}，{last}|{first}; {last}",
        "{first}，另外{last}|{first}. Also, {last}",
        "{first}。还有，{last}|{first}. One more thing: {last}",
        "有{n}件事：{first}，{last}|{n} things: {first}; and {last}",
        "{first}，顺便{last}|{first}. And while you're at it, {last}",
        "{first}。对了，{last}|{first}. Oh, and {last}",
        first=scene.say("，", "; ").join(first),
        last=last,
        n=scene.say("两 三 四", "two three four").split()[len(orders) - 2],
    )
    return Task([sentence], texts, [({}, [step for order in orders for step in order.steps])])
