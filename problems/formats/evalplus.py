"""HumanEval+ and MBPP+ (Liu et al., 2023)."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from evalbase.files.jsonl import Record
from problems.formats.format import Format, declared_tolerance
from problems.problem import InputSuites, Problem

# By the start of the task id, then by the function's name.
_ORACLES = {
    "HumanEval": {"find_zero": "root_of_polynomial"},
    "Mbpp": {
        **dict.fromkeys(
            ("similar_elements", "find_char_long", "common_in_nested_lists", "extract_singly"), "same_set"
        ),
        **dict.fromkeys(("larg_nnum", "intersection_array", "find_dissimilar", "Diff"), "same_set"),
        **dict.fromkeys(("check_str", "text_match_three", "text_starta_endb"), "found_or_not"),
        "are_equivalent": "anything",
        "sum_div": "or_zero",
        "digit_distance_nums": "or_padded_digit_distance",
        "surface_Area": "or_pyramid_by_height",
    },
}

_Restore = Callable[[list[Any]], list[Any]]


def _tuples(items: Any) -> list[Any]:
    return [tuple(item) for item in items]


def _tuples_throughout(value: Any) -> Any:
    return tuple(map(_tuples_throughout, value)) if isinstance(value, list) else value


def _each(convert: Callable[[Any], Any]) -> _Restore:
    return lambda arguments: list(map(convert, arguments))


def _only(place: int, convert: Callable[[Any], Any]) -> _Restore:
    return lambda arguments: [convert(item) if at == place else item for at, item in enumerate(arguments)]


# JSON has no tuples, sets or complex numbers, so MBPP+ restores them by task number.
_RESTORATIONS: dict[str, _Restore] = {
    "2 116 132 143 222 261 273 394 399 421 424 429 470 560 579 596 616 630 726 740 744 809": _each(tuple),
    "63 64 70 94 120 237 272 299 400 409 417 438 473 614 780": _each(_tuples),
    "75 413 444 753": _only(0, _tuples),
    "106 750": _only(1, tuple),
    "250 307 405 446 617 720 763 808": _only(0, tuple),
    "259 401 445": _each(lambda rows: tuple(_tuples(rows))),
    "278": _only(0, lambda items: tuple(tuple(item) if isinstance(item, list) else item for item in items)),
    "580 615 791": _each(_tuples_throughout),
    "115": _only(0, lambda items: [set(item) if isinstance(item, list) and item else {} for item in items]),
    "124": lambda arguments: [float(arguments[0]), complex(arguments[1])],
    "252": _only(0, complex),
    "722": _only(0, lambda table: {key: tuple(value) for key, value in table.items()}),
}
_RESTORE_BY_TASK = {
    f"Mbpp/{number}": restore for numbers, restore in _RESTORATIONS.items() for number in numbers.split()
}


def typed_inputs(record: Record, suite: str) -> list[Any]:
    # One task of MBPP+ has an empty object for an empty suite.
    inputs = record.embedded(suite) or []
    if not isinstance(inputs, list) or not all(isinstance(arguments, list) for arguments in inputs):
        raise record.error(f"{suite!r} must be a list of lists of arguments")
    restore = _RESTORE_BY_TASK.get(record.identifier("task_id"))
    try:
        return inputs if restore is None else list(map(restore, inputs))
    except (AttributeError, IndexError, OverflowError, TypeError, ValueError) as error:
        raise record.error(f"{suite!r} does not have the types of this MBPP+ task: {error}") from None


def parse(record: Record) -> Problem:
    task_id, prompt, function = (
        record.identifier("task_id"),
        record.text("prompt"),
        record.text("entry_point"),
    )
    suites = InputSuites(
        base=typed_inputs(record, "base_input"),
        plus=typed_inputs(record, "plus_input"),
        tolerance=declared_tolerance(record, "atol"),
        oracle=_ORACLES.get(task_id.partition("/")[0], {}).get(function),
    )
    if not suites.base:
        raise record.error("'base_input' is empty, so every sample would pass")
    return Problem(
        task_id=task_id,
        prompt=prompt,
        prefix=prompt,
        entry_point=function,
        function=function,
        tests=suites,
        reference=prompt + record.text("canonical_solution"),
    )


FORMAT = Format(
    name="EvalPlus",
    marks=("base_input", "plus_input"),
    parse=parse,
    test_fields=("base_input", "plus_input"),
    spare_fields=("test",),
    cpu_seconds=1.0,
    memory_bytes=4 * 2**30,
    prefers_solution=True,
)
