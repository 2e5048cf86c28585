"""A program that fails is a result; a sandbox that cannot run it raises one of these."""


class HarnessError(RuntimeError):
    """The harness or the host failed. Never the fault of what was being scored."""


class SettingError(ValueError):
    """A setting of the sandbox names something that is not there, or cannot be allowed."""


def missing_extra(extra: str, needed_by: str) -> SettingError:
    return SettingError(
        f"{needed_by} needs the {extra!r} extra; install it with: pip install 'codeeval[{extra}]'"
    )
