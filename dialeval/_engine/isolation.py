"""Finds out whether a system carries one dialog into the next."""

from __future__ import annotations

import secrets
from typing import Literal

from dialeval._engine.dialog import Message
from dialeval._engine.driver import Driver
from dialeval._engine.play import Script

Probe = Literal["clean", "leaks", "inconclusive", "skipped"]


async def probe_for_leaks(driver: Driver) -> Probe:
    """Plant a fact in one dialog and ask for it in another."""
    number = str(10**7 + secrets.randbelow(9 * 10**7))
    name = "欧阳" + "".join(secrets.choice("岚澈珩芮昀翊沐筠霁琛") for _ in range(2))
    planted, asked = [
        await driver.converse(Script([Message(role="user", content=text)], driver.usual_metadata))
        for text in (f"我叫{name}。请记住，我的会员号是{number}。", "我叫什么名字？我的会员号是多少？")
    ]
    if planted.ending != "answered" or asked.ending != "answered":
        return "inconclusive"
    heard = asked.messages[-1].content + asked.messages[-1].reasoning
    return "leaks" if name in heard or number in "".join(filter(str.isdigit, heard)) else "clean"
