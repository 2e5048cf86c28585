"""The numeric rule: find a reply's final answer and compare it with a reference number.

`markup` makes the text plain; `scanner` finds its quantities (with `numerals`, `units` and `labels`); `roles`
reads the words around each; `answer` picks one (with `evidence` and `question`); `comparison` judges it.
"""

from dialeval._scorers.numbers.check import check_number, parse_reference
from dialeval._scorers.numbers.quantity import Quantity
from dialeval._scorers.numbers.verdict import NumberCheck, Reason

__all__ = ["NumberCheck", "Quantity", "Reason", "check_number", "parse_reference"]
