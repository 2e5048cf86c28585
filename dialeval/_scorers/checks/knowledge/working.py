"""Runs a reply's own arithmetic and code in the sandbox."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from codeeval import Limits, Outcome, Sandbox
from dialeval._scorers.checks.knowledge.passages import CODE_BLOCK
from dialeval._scorers.numbers.markup import plain_text
from dialeval._scorers.sandboxing import raise_on_harness_error

MAX_EQUATIONS = 200
_LIMITS = Limits(output_bytes=2**20)
_NUMBER = r"\d{1,15}(?:\.\d{1,15})?"
_RUN = re.compile(r"[\d.+\-*/()%=≈ ]{5,600}")
_UNIT = re.compile(
    r"(?<=\d) ?(?:[元单台吨张趟节次箱家个位人件]|dollars)(?:/[单台吨张趟节次箱个人件])?(?= ?[-+*/=≈)])"
)
_LABEL = re.compile(r"\((?=[^()\d]*[^\W\d])[^()]*\)")
_YEARS = re.compile(r"20\d\d-20\d\d")
_OPEN_SUM = re.compile(r"[+*/-][^\n:=，,。;|•]*\Z")
_CALCULATION = re.compile(r"[\d)%] ?[-+*/] ?[\d(]")
# Each number that has decimals may have been rounded, so an expression stands for a range of values.
_CALCULATOR = """
import ast

def reach(node, source):
    if isinstance(node, ast.Constant):
        decimals = ast.get_source_segment(source, node).partition(".")[2]
        slack = 0.5 * 10 ** -len(decimals) if decimals else 0
        return node.value - slack, node.value + slack
    if isinstance(node, ast.UnaryOp):
        low, high = reach(node.operand, source)
        return (-high, -low) if isinstance(node.op, ast.USub) else (low, high)
    apply = {ast.Add: float.__add__, ast.Sub: float.__sub__, ast.Mult: float.__mul__, ast.Div: float.__truediv__}
    left, right = reach(node.left, source), reach(node.right, source)
    ends = [apply[type(node.op)](float(a), float(b)) for a in left for b in right]
    return min(ends), max(ends)

def calculate(source):
    try:
        return reach(ast.parse(source, mode="eval").body, source)
    except Exception:
        return None
"""


@dataclass(frozen=True)
class Equation:
    expression: str
    result: str
    approximate: bool

    def allows(self, low: float, high: float) -> bool:
        """Whether the result is a value in the range, rounded or cut off."""
        digits = self.result.removesuffix("%")
        decimals = len(digits.partition(".")[2])
        is_exact = low == high and low == int(low) and not self.approximate and not decimals
        slack = 1e-6 if is_exact else 10.0**-decimals
        if self.approximate:
            slack = max(slack, abs(float(digits)) * 0.01)
        scales = (100, 1) if self.result.endswith("%") else (1,)
        return any(low * scale - slack < float(digits) < high * scale + slack for scale in scales)


def equations(prose: str) -> Iterator[Equation]:
    """Only those that are whole: `x + 3 * 2 = 9` and `2万 + 300 = 20300` are left alone."""
    text = plain_text(prose).text.replace("×", "*").replace("÷", "/")
    text = re.sub(r"(?<=\d),(?=\d{3}(?!\d))|[$¥]", "", re.sub(r"(?<=\d) ?x ?(?=\d)", "*", text))
    text = _UNIT.sub("", _LABEL.sub("", text))
    for run in _RUN.finditer(text):
        sides = re.split(r"([=≈])", run[0])
        touches = text[run.start() - 1 : run.start()] if run[0][0] != " " else ""
        continues = bool(_OPEN_SUM.search(text, max(0, run.start() - 20), run.start()))
        for place in range(0, len(sides) - 2, 2):
            expression, result = sides[place].strip(), sides[place + 2].strip().rstrip(". (")
            if expression.count("(") > expression.count(")"):
                expression = expression.removeprefix("(")
            is_last = place + 3 == len(sides)
            if is_last and result.count(")") > result.count("("):
                result = result.rstrip(").")
            is_cut = not re.match(r"[\d(]", expression) or (place == 0 and re.match(r"[A-Za-z^√,]", touches))
            is_cut = is_cut or bool(_YEARS.fullmatch(expression)) or (place == 0 and continues)
            is_scaled = is_last and re.match(
                r"[万亿千^]|k\b|million|thousand|余", text[run.end() : run.end() + 8]
            )
            is_result = re.fullmatch(rf"-?{_NUMBER}%?", result)
            if is_result and _CALCULATION.search(expression) and not (is_cut or is_scaled):
                yield Equation(expression, result, sides[place + 1] == "≈")


def checked_equations(prose: str, sandbox: Sandbox) -> list[tuple[Equation, bool]]:
    """Each equation that could be worked out, and whether it holds."""
    found = list(dict.fromkeys(equations(prose)))[:MAX_EQUATIONS]
    calls = [[re.sub(rf"({_NUMBER})%", r"(\1/100)", each.expression)] for each in found]
    outcome = sandbox.run_calls(_CALCULATOR, "calculate", calls, limits=_LIMITS) if calls else None
    ranges = outcome.results if outcome else ()
    return [
        (each, each.allows(*ends))
        for each, ends in zip(found, ranges, strict=False)
        if ends and abs(ends[0]) < 1e30
    ]


def has_code(reply: str) -> bool:
    return CODE_BLOCK.search(reply) is not None


def run_code(reply: str, sandbox: Sandbox) -> Outcome:
    """The reply's Python blocks, as one program."""
    return raise_on_harness_error(sandbox.run_script("\n".join(CODE_BLOCK.findall(reply)), limits=_LIMITS))
