"""What a spreadsheet shows for a number or a date under its format code."""

from __future__ import annotations

import calendar
import re
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal

_TOKEN = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].|general|am/pm|y+|m+|d+|h+|s+|[#0?][#0?,.]*|.', re.IGNORECASE)
_ROUNDING = Context(prec=600, rounding=ROUND_HALF_UP)


def displayed(value: object, code: str) -> str:
    """Under a format that is not understood, a number is given in full and a date in ISO form."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, (int, float)):
        return _number(value, code)
    if isinstance(value, (date, time)):
        return _moment(value, code)
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}" + f":{seconds:02}" * ("s" in code.lower())
    # Excel stores a carriage return under this escape.
    return "" if value is None else re.sub("(?:_x000D_|\r)\n?", "\n", str(value))


def _number(value: float, code: str) -> str:
    # A spreadsheet keeps 15 digits, which hides the error of binary fractions.
    number = Decimal(value if isinstance(value, int) else f"{value:.15g}")
    if isinstance(value, float) and 1e15 <= value < 1e20 and code.lower() == "general":
        # Written out, a long code would end in zeros that nobody typed.
        return f"{number:E}"
    tokens = _TOKEN.findall(code.split(";")[0])
    patterns = [token for token in tokens if token[0] in "#0?" or token.lower() == "general"]
    if len(patterns) != 1 or patterns[0].endswith(",") or not number.is_finite():
        return f"{number:f}"
    digits = _digits(abs(number).scaleb(2 * ("%" in tokens)), patterns[0])
    text = "".join(digits if token == patterns[0] else _literal(token) for token in tokens)
    return ("-" if number < 0 else "") + text.strip()


def _digits(number: Decimal, pattern: str) -> str:
    if pattern.lower() == "general":
        return f"{number:f}"
    whole, _, fraction = pattern.partition(".")
    rounded = number.quantize(Decimal(1).scaleb(-len(fraction)), context=_ROUNDING)
    before, _, after = format(rounded, ",f" if "," in whole else "f").partition(".")
    after = after.rstrip("0").ljust(fraction.count("0"), "0")
    return before.zfill(whole.count("0")) + ("." + after if after else "")


def _moment(value: date | time, code: str) -> str:
    if isinstance(value, time):
        value = datetime.combine(date(1900, 1, 1), value)
    moment = value if isinstance(value, datetime) else datetime.combine(value, time())
    # This built-in code stands for the short date of the reader's own region.
    code = code.replace("mm-dd-yy", "yyyy-mm-dd") if code == "mm-dd-yy" else code.split(";")[0]
    tokens = _TOKEN.findall(code)
    units = [token[0].lower() for token in tokens if token[0].lower() in "ymdhs"]
    if not units:
        return moment.isoformat(" ").removesuffix(" 00:00:00")
    hour = (moment.hour % 12 or 12) if "am/pm" in code.lower() else moment.hour
    values = {"y": moment.year, "m": moment.month, "d": moment.day, "h": hour, "s": moment.second}
    parts, position = [], 0
    for token in tokens:
        unit = token[0].lower()
        if unit not in values:
            is_half_day = token.lower() == "am/pm"
            parts.append(("AM", "PM")[moment.hour >= 12] if is_half_day else _literal(token))
            continue
        is_minute = unit == "m" and ("h" in units[:position][-1:] or "s" in units[position + 1 :][:1])
        parts.append(_field(moment, unit, len(token), moment.minute if is_minute else values[unit]))
        position += 1
    return "".join(parts).strip()


def _field(moment: datetime, unit: str, width: int, number: int) -> str:
    if unit == "y":
        return str(number)[-2 if width <= 2 else 0 :]
    if width > 2 and unit in "md":
        name = calendar.month_name[moment.month] if unit == "m" else calendar.day_name[moment.weekday()]
        return name[:3] if width == 3 else name
    return str(number).zfill(width)


def _literal(token: str) -> str:
    if token.startswith("[$"):
        return token[2:-1].partition("-")[0]
    return "" if token[0] in "[_*" else token.strip('"').removeprefix("\\")
