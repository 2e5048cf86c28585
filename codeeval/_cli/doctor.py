"""`codeeval doctor`"""

from __future__ import annotations

import json

from codeeval._cli import options
from codeeval._exits import Exit, reporting_errors
from sandbox.facade import Sandbox


def doctor(
    python: options.Python = None,
    packages: options.Packages = None,
    isolation: options.Isolation = None,
    backend: options.Backend = None,
    image: options.Image = None,
    runtime: options.Runtime = None,
    address: options.Address = None,
    as_json: options.Json = False,
) -> None:
    """Show which protections this host gives, each by a live probe. Exits with 3 if any is missing.

    \b
    Example:
      codeeval doctor
    """
    from codeeval._doctor import diagnose

    with (
        reporting_errors(),
        Sandbox(
            python=python,
            packages=packages,
            isolation=isolation,
            backend=backend,
            image=image,
            runtime=runtime,
            address=address,
        ) as sandbox,
    ):
        diagnosis = diagnose(sandbox)
    print(json.dumps(diagnosis.to_dict()) if as_json else diagnosis)
    if not diagnosis.is_healthy:
        raise SystemExit(Exit.HARNESS_FAILED)
