"""A wrong number would allow or forbid the wrong call, so the table is checked against the kernel's headers."""

import re
from pathlib import Path

import pytest

from sandbox.guest.syscalls import numbers_for
from tests.outside import unavailable

# From this number on, new calls have the same number everywhere, and older headers may lack them.
FIRST_SHARED = 424


@pytest.mark.parametrize(
    ("machine", "pattern"), [("x86_64", "*/asm/unistd_64.h"), ("aarch64", "asm-generic/unistd.h")]
)
def test_numbers_match_the_headers(machine, pattern):
    headers = [
        path for path in Path("/usr/include").glob(pattern) if machine == "aarch64" or machine in str(path)
    ]
    if not headers:
        unavailable(f"needs the kernel's headers for {machine}")
    defined = dict(re.findall(r"#define __NR(?:3264)?_(\w+)\s+(\d+)", headers[0].read_text()))
    defined.setdefault("newfstatat", defined.get("fstatat"))
    ours = {
        name: str(number)
        for name, number in numbers_for(machine).items()
        if number < FIRST_SHARED or name in defined
    }
    assert len(ours) > 150
    assert ours == {name: defined[name] for name in ours}
