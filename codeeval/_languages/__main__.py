"""Prints a script that installs the named languages and their libraries on Debian, for the Dockerfile and CI."""

from __future__ import annotations

import sys

from codeeval._languages import find_language
from evalbase.cli.exits import reporting_errors
from sandbox import environment

with reporting_errors():
    for language in map(find_language, environment.names(sys.argv[1:])):
        libraries = (recipe.install for recipe in language.tests.values())
        for command in dict.fromkeys(filter(None, (language.toolchain.install, *libraries))):
            print(command.replace("apt-get install", "apt-get install --yes --no-install-recommends"))
