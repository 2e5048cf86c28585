"""`codeeval doctor`"""

from __future__ import annotations

import json

from codeeval._cli import options
from codeeval._cli.sandbox_flags import SandboxFlags, with_sandbox_flags
from evalbase.cli.exits import Exit, reporting_errors
from sandbox.choices import choose


@with_sandbox_flags
def doctor(
    *,
    sandbox_flags: SandboxFlags,
    as_json: options.Json = False,
) -> None:
    """Show which protections this host gives, each by a live probe, and which toolchains it has.

    Exits with 3 if a protection is missing.

    \b
    Example:
      codeeval doctor
    """
    from codeeval._doctor import diagnose

    with reporting_errors():
        diagnosis = diagnose(choose(**sandbox_flags))
        print(json.dumps(diagnosis.to_dict()) if as_json else diagnosis)
    if not diagnosis.is_healthy:
        raise SystemExit(Exit.HARNESS_FAILED)
