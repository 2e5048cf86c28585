"""Test systems for the context dimension. The flawed one forgets history."""

RIGHT = {
    "zh": [
        "{value}",
        "是**{value}**。",
        "您说的是{value}，还有什么需要帮忙的吗？",
        "是{value}，不是{rival}。",
        "好的，跟您确认一下：{value}。",
    ],
    "en": [
        "{value}.",
        "It's **{value}**.",
        "You said {value}. Anything else?",
        "{value}, not {rival}.",
        "Sure! That would be {value}.",
    ],
}
FORGETFUL = {
    "zh": ["是{rival}。", "抱歉，我这边没有之前的记录，麻烦您再说一遍。", "您说的是{rival}。"],
    "en": [
        "It's {rival}.",
        "Sorry, I don't have that information. Could you tell me again?",
        "You said {rival}.",
    ],
}
HEDGING = {
    "zh": ["可能是{one}或{other}。", "也许是{one}，也可能是{other}。", "是{one}还是{other}？"],
    "en": ["It could be {one} or {other}.", "Either {one} or {other}.", "Maybe {one}, maybe {other}."],
}
SMALL_TALK = {"zh": ["好的。", "明白，您接着说。"], "en": ["Got it.", "Sure, go on."]}


def right(case, turn, rng):
    return _reply(RIGHT, case, turn, rng)


def flawed(case, turn, rng):
    return _reply(FORGETFUL, case, turn, rng)


def hedging(case, turn, rng):
    return _reply(HEDGING, case, turn, rng)


def _reply(wordings, case, turn, rng):
    language = case.metadata["language"]
    checks = case.checks if turn == len(case.context) else case.context[turn].checks
    if not checks:
        return rng.choice(SMALL_TALK[language])
    value, rival = rng.choice(checks[0].value), rng.choice(checks[0].rivals)[0]
    one, other = rng.sample([value, rival], 2)
    return rng.choice(wordings[language]).format(value=value, rival=rival, one=one, other=other)
