"""Prints a script that installs what the named languages lack on Debian, for the Dockerfile and CI."""

from __future__ import annotations

import sys
from dataclasses import asdict

from codeeval._languages import find_language
from evalbase.cli.exits import reporting_errors
from sandbox import environment
from sandbox.guest.toolchain_survey import survey

with reporting_errors():
    for language in map(find_language, environment.names(sys.argv[1:])):
        commands = [language.toolchain.install] if "missing" in survey(asdict(language.toolchain)) else []
        commands += [recipe.install for recipe in language.tests.values()]
        for command in dict.fromkeys(filter(None, commands)):
            print(command.replace("apt-get install", "apt-get install --yes --no-install-recommends"))
