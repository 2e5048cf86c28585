"""Context cases: `scenario` reads the scripts, `tree` expands and walks them, and `cases` writes the result."""

from dialeval._generators.context.cases import generate

__all__ = ["generate"]
