"""The text of a case: the world as the system sees it, the request, and how to write a plan."""

from __future__ import annotations

from collections.abc import Iterable

from dialeval._generators.instruction.scene import Scene, Task
from dialeval._worlds.world import Action, Reading

_FORMS = """\
请把计划写在一个代码块里，用 JSON 步骤或 Python 都可以，它会被直接运行，中途不能再问用户。
JSON：[{"action": "动作名", "target": "对象名", "value": 取值}, ...]，没有取值的动作不写 value。
JSON 里的条件：{"if": "read('读数名') > 5", "then": [步骤], "else": [步骤]}。
条件是 Python 表达式，可用 and、or、not，else 可省略。
Python：直接调用上面的函数，可用 if 和 for，不用定义或导入它们。
target 照抄上文列出的名称，一步一个。读数要到运行时才知道，不要假设它的值。
只做要求的事，做了的不能撤销。如果有对象被排除或排不上，请在代码块外用一句话点名说明。\
|\
Write your plan in one code block, as JSON steps or as Python. It is run as it stands, and cannot ask the user anything.
JSON: [{"action": "NAME", "target": "THING", "value": VALUE}, ...], without "value" for an action that takes none.
A condition in JSON: {"if": "read('READING') > 5", "then": [STEPS], "else": [STEPS]}. It is a Python expression \
and may use and, or and not; "else" is optional.
Python: call the functions above, with if and for as needed. Do not define or import them.
Copy each target from the names listed above, one to a step. A reading is known only when the plan runs, \
so do not assume its value.
Do only what is asked: nothing can be undone. If something is excepted or does not fit, name it in a sentence \
outside the code block."""


def request(scene: Scene, task: Task) -> str:
    opening = scene.phrase(
        *["|"] * 4,
        "帮我处理一下，|A quick job for you. ",
        "麻烦你了，|I need a hand. ",
        "我这会儿走不开，|I'm tied up right now. ",
        "是这样，|Here's what I need. ",
        "差点忘了，|I nearly forgot. ",
    )
    closing = scene.phrase(
        *["|"] * 4, "谢谢。| Thanks.", "辛苦啦。| Much appreciated.", "就这些。| That's all."
    )
    return opening + sentences(scene, task.sentences) + closing


def sentences(scene: Scene, parts: Iterable[str]) -> str:
    return scene.say("", " ").join(part[0].upper() + part[1:] + scene.say("。", ".") for part in parts)


def prompt(scene: Scene, task: Task, asked: str) -> str:
    language, world = scene.language, scene.world
    comma, colon = scene.say("、", ", "), scene.say("：", ": ")
    lines = [world.role.say(language)]
    for kind in world.kinds:
        for group, names in zip(kind.groups, scene.groups(kind), strict=True):
            label = scene.say("{}（{}）", "{} ({})").format(group.label.say(language), kind.now.say(language))
            lines.append(f"- {label[0].upper()}{label[1:]}{colon}{comma.join(names)}")
    abilities = [action.does.say(language) for kind in world.kinds for action in kind.actions.values()]
    facts = [scene.say("你能做的事：", "You can: ") + scene.say("、", "; ").join(abilities), *task.facts]
    if readings := [reading.label.say(language) for reading in _readings(scene, task).values()]:
        facts.append(
            scene.say("动手时才能查到：", "You can look up, but only when you act: ")
            + scene.say("、", "; ").join(readings)
        )
    lines += [sentences(scene, [fact]) for fact in facts]
    return "\n".join([*lines, "", scene.say("用户说：", "The user says: ") + asked])


def plan_request(scene: Scene, task: Task) -> str:
    lines = [scene.say("可用的函数：", "Functions:")]
    lines += [_action(scene, *item) for kind in scene.world.kinds for item in kind.actions.items()]
    for name, reading in _readings(scene, task).items():
        target = "" if name in scene.world.readings else ", target"
        gives = (
            scene.say("返回数字", "a number")
            if reading.thresholds
            else scene.say("返回 True 或 False", "True or False")
        )
        lines.append(
            f'- read("{name}"{target}): {reading.label.say(scene.language)}{scene.say("，", "; ")}{gives}'
        )
    return "\n".join([*lines, scene.say(*_FORMS.split("|"))])


def _action(scene: Scene, name: str, action: Action) -> str:
    does = action.does.say(scene.language)
    if action.numbers:
        return f"- {name}(target, value): {does}" + scene.say("，value 是数字", "; value is a number")
    if action.choices:
        choices = " / ".join(choice.say(scene.language) for choice in action.choices)
        return f"- {name}(target, value): {does}" + scene.say(
            f"，value 取 {choices}", f"; value is {choices}"
        )
    return f"- {name}(target): {does}"


def _readings(scene: Scene, task: Task) -> dict[str, Reading]:
    known = scene.world.readings | {name: g for kind in scene.world.kinds for name, g in kind.gauges.items()}
    return {name: known[name] for name in task.outcomes[0][0]}
