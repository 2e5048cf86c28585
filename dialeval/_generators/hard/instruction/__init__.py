"""Service worlds with a written policy, played with tools by a customer who tells some things only when asked.

Each world is a module with its policy, its tools, and `requests`. A request concerns one record, and knows what the
policy makes of it. Nothing that the customer says gives that away.
"""

from __future__ import annotations

from typing import Any

from dialeval._generators.draw import Draw
from dialeval._generators.hard.instruction import airline, repairs, shop

_WORLDS = {"shop": shop, "airline": airline, "repairs": repairs}
KINDS = {1: tuple(_WORLDS), 2: tuple(_WORLDS), 3: ("repairs", "shop", "repairs", "airline")}
_REQUESTS = {1: 2, 2: 4, 3: 7}
_CONDUCT = (
    "通则：工具不会替你检查规定，调用即生效。信息够了就直接办，不用再请客户确认；缺少只有客户才知道的信息时先问。"
    "规定不允许的就说明原因并拒绝，不要转人工，也不要自行换一种办法。只有规定写明的情形才转人工。"
    "|In general: the tools do not check the policy, and a call takes effect at once. Act as soon as you know enough, "
    "without asking for confirmation. Ask first for anything that only the customer knows. Refuse what the policy "
    "forbids and say why. Do not hand it over, or do something else in its place. Hand over only where the policy says so."
)
_GO_AHEAD = (
    "{topic}就照我说的，按规定能办就办，不能办就算了。|As I said about {topic}: do it if the policy allows, and otherwise leave it.",
    "{topic}那个不用再问我了，符合规定你就办，不符合就先这样。|No need to ask me again about {topic}. Go ahead if it's allowed, and leave it if not.",
    "对，{topic}的事按你们的规矩来，办不了就不办。|Yes, {topic}: go by your rules, and if it can't be done then it can't.",
    "{topic}我想好了，规定允许就弄吧，不允许我也不强求。|I've made up my mind on {topic}. Do it if you're allowed to; I won't push if you aren't.",
    "嗯，{topic}还是刚才那个意思，能办直接办，不行拉倒。|Same as before on {topic}. Just do it if you can, and never mind if you can't.",
)


def draft(draw: Draw, kind: str, level: int, setting: int) -> dict[str, Any]:
    while True:
        desk = _WORLDS[kind].Desk(draw, _REQUESTS[level])
        requests = desk.requests()
        # Refusing everything, or handing everything over, must not be enough.
        if any(set(had) - {"hand_over"} for had in desk.goal.values()):
            break
    turns = [
        {
            "content": request.said,
            "if_asked": [
                *filter(None, [request.if_asked]),
                draw.fill(draw.one(_GO_AHEAD), topic=request.topic),
            ],
        }
        for request in requests
    ]
    *earlier, last = turns
    steps = [
        f"{name}({record}{''.join(f', {value}' for value in given.values())})"
        for record, had in desk.goal.items()
        for name, given in had.items()
    ]
    check = {
        "kind": "service",
        "records": desk.records,
        "lookups": desk.lookups,
        "actions": desk.actions,
        "goal": desk.goal,
    }
    return {
        "context": [{"role": "system", "content": f"{desk.policy}\n{draw.fill(_CONDUCT)}"}, *earlier],
        "prompt": last["content"],
        "if_asked": last["if_asked"],
        "reference_answer": "; ".join(steps),
        "checks": [check],
        "domain": desk.domain,
        "group": f"hard/{kind}/{level}/{setting % 4}",
    }
