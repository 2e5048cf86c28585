"""A program that fails is a result; a sandbox that fails is one of these."""


class HarnessError(RuntimeError):
    """The harness or the host failed. Never the fault of what was being scored."""
