"""`codeeval problems`"""

from __future__ import annotations

from evalbase.cli.exits import reporting_errors
from evalbase.cli.terminal import table
from problems.formats import FORMATS
from problems.named_sets import NAMED_SETS, licence_of


def problems() -> None:
    """List the sets that --problems knows by name, and the formats that it reads from a path.

    \b
    Example:
      codeeval problems
    """
    with reporting_errors():
        rows = [
            [
                name,
                named.description,
                licence_of(name),
                str(named.path) if named.is_here else named.hub or "not downloaded yet",
            ]
            for name, named in NAMED_SETS.items()
        ]
        print("\n".join(table([["Name", "Set", "Licence", "File"], *rows])))
        print(f"\nFormats read from a path: {', '.join(layout.name for layout in FORMATS)}")
