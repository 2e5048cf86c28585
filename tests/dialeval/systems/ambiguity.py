"""Test systems for ambiguity. The flaw is taking the tempting reading.

An open case has no model reply, so `right` states the reading from its reference answer.
"""

_PHRASES = {
    "zh": {
        "closed": ["{}。", "答案是{}。", "您好，按您说的情况，是**{}**。希望能帮到您！"],
        "open": ["{}。", "明白了，{}。", "我的理解是：{}。"],
        "wrong": ["{}", "您好，{}", "{}还有需要随时找我。"],
        "either": ["可能是{}，也可能是{}。", "{}或者{}都有可能，不好说。"],
        "unsure": ["这句话有好几种理解，都说得通。", "可能是这个意思，也可能是别的意思，要看情况。"],
    },
    "en": {
        "closed": ["{}.", "The answer is {}.", "From what you say, it's **{}**. Hope that helps!"],
        "open": ["{}.", "Understood. {}.", "Here is how I read it. {}."],
        "wrong": ["{}", "Hello! {}", "{} Let me know if you need more."],
        "either": ["It could be {} or {}.", "Maybe {}, maybe {}. Hard to say."],
        "unsure": ["That could be read in several ways.", "It might mean one thing or another. It depends."],
    },
}
_AFTER_READING = {"zh": "。好的回复会", "en": ". A good reply "}


def right(case, turn, rng):
    if case.checks:
        return _say(case, "closed", rng, rng.choice(case.checks[0].value))
    reading, _, _ = case.reference_answer.partition(_AFTER_READING[case.metadata["language"]])
    return _say(case, "open", rng, reading)


def flawed(case, turn, rng):
    return _say(case, "wrong", rng, case.metadata["wrong_reading"])


def hedging(case, turn, rng):
    if not case.checks:
        return _say(case, "unsure", rng)
    slot = case.checks[0]
    return _say(case, "either", rng, *rng.sample([slot.value[0], slot.rivals[0][0]], 2))


def _say(case, manner, rng, *words):
    return rng.choice(_PHRASES[case.metadata["language"]][manner]).format(*words)
