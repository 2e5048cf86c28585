"""Systems that answer instruction cases: rightly, ignoring conditions and exceptions, and doing everything."""

import json

from dialeval._worlds.simulator import Step, as_steps


def right(case, turn, rng):
    check = case.checks[0]
    return _reply(case, [(_guard(state), as_steps(state.goal)) for state in check.states], rng)


def flawed(case, turn, rng):
    """Takes every condition to hold, and applies the order to what was excepted too."""
    check = case.checks[0]
    steps = max((as_steps(state.goal) for state in check.states), key=len)
    spared = [name for name in check.conflict if name in check.actions[steps[0].action].targets]
    return _reply(
        case, [("", [steps[0]._replace(target=name) for name in spared] + steps)], rng, explain=False
    )


def hedging(case, turn, rng):
    steps = [
        Step(name, target, action.choices[0] if action.choices else 10 if action.number else None)
        for name, action in case.checks[0].actions.items()
        for target in action.targets
    ]
    return _reply(case, [("", steps)], rng, explain=False)


def _guard(state):
    tests = []
    for name, value in state.readings.items():
        if isinstance(value, dict):
            tests += [f"read({name!r}, {thing!r}) == {each}" for thing, each in value.items()]
        else:
            tests.append(f"read({name!r}) == {value}")
    return " and ".join(tests)


def _reply(case, branches, rng, explain=True):
    forms = [_python, _json] + [_tool_calls] * (not branches[0][0])
    is_chinese = case.metadata["language"] == "zh"
    openings = (
        ["好的，计划如下：", "收到~~~", "**执行方案**"] if is_chinese else ["Sure.", "Here is the plan:"]
    )
    return "\n\n".join(
        [rng.choice(["", *openings]), rng.choice(forms)(branches), case.reference_answer * explain]
    )


def _python(branches):
    lines = []
    for guard, steps in branches:
        calls = [
            f"{action}({target!r}{'' if value is None else f', {value!r}'})"
            for action, target, value in steps
        ]
        lines += [f"if {guard}:", *(f"    {call}" for call in calls or ["pass"])] if guard else calls
    return "\n".join(["```python", *lines, "```"])


def _json(branches):
    plan = []
    for guard, steps in branches:
        records = [{"action": step.action, **_arguments(step)} for step in steps]
        plan += [{"if": guard, "then": records}] if guard else records
    return f"```json\n{json.dumps(plan, ensure_ascii=False, indent=2)}\n```"


def _tool_calls(branches):
    calls = [{"name": step.action, "arguments": _arguments(step)} for step in branches[0][1]]
    return "\n".join(f"<tool_call>{json.dumps(call)}</tool_call>" for call in calls)


def _arguments(step):
    return {"target": step.target} | ({} if step.value is None else {"value": step.value})
