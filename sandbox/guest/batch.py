"""Many calls in one request. The program streams its results, so a call costs no round trip.

A result is handed to the tests as the text of its reply, which they can compare with the reference's
without decoding either. A large one is sent as a digest unless it is asked for in full: only the right
value gives the right digest.
"""

from __future__ import annotations

import marshal
from typing import Any, Iterator

from . import values, wire
from .handles import Handle
from .remote import RemoteProgram, opaque


class Batch:
    """Iterate it for each call's reply.

    `request` has `inputs` (base64 of a marshalled list of argument lists), `limits` (seconds for each call),
    `start` (the first call to make), `in_full` (indexes, or True for all) and `timed`.
    """

    def __init__(self, program: RemoteProgram, function: Handle, request: dict[str, Any]) -> None:
        self.index: int = request["start"]
        self.seconds: list[float] = []
        self._program = program
        self._name = function.__reference__.name
        self._handle = function.__reference__.number
        self._request = request
        self._inputs: list[Any] | None = None

    def __iter__(self) -> Iterator[str]:
        request = self._request
        self._program.link.ask(
            ["each", self._handle, {key: request[key] for key in ("inputs", "start", "in_full", "timed")}]
        )
        self._program.note_call(self._name, lambda: (self.arguments, ()))
        for self.index in range(request["start"], len(request["limits"])):
            if request["timed"]:
                self.seconds.append(float(self._program.link.listen(request["limits"][self.index])))
            yield self._program.link.listen(request["limits"][self.index])

    @property
    def arguments(self) -> Any:
        """Of the current call."""
        if self._inputs is None:
            import binascii  # not at the top, since the fork server holds this module

            self._inputs = marshal.loads(binascii.a2b_base64(self._request["inputs"]))
        return self._inputs[self.index]

    def value(self, reply: str) -> Any:
        """What the program returned. Raises what it raised."""
        return self._program.result_of(reply)

    def accept(self) -> None:
        """Forget the last value, so that it is not reported with a later call."""
        self._program.forget_result()

    @staticmethod
    def is_digest(reply: str) -> bool:
        return reply.startswith('["digest"')

    @staticmethod
    def expected(reply: str) -> Any:
        """The value in a reply that the reference gave."""
        kind, tree = wire.parse(reply)[:2]
        value = values.Decoder(opaque).decode(tree)
        return iter(value) if kind == "yielded" else value
