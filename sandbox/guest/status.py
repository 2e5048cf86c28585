"""Every way a run can end."""

from enum import Enum

# The message of a timeout that one call caused, by passing a limit of its own.
SLOW_CALL = "one call took too long"


class Status(str, Enum):
    """How a run ended. A program with no tests has PASSED when it ran to its end without an error."""

    PASSED = "passed"
    WRONG_ANSWER = "wrong_answer"
    RUNTIME_ERROR = "runtime_error"
    SYNTAX_ERROR = "syntax_error"
    MISSING_ENTRY_POINT = "missing_entry_point"
    MISSING_MODULE = "missing_module"
    TIMEOUT = "timeout"
    MEMORY_LIMIT = "memory_limit"
    OUTPUT_LIMIT = "output_limit"
    FILE_LIMIT = "file_limit"
    PROCESS_LIMIT = "process_limit"
    EARLY_EXIT = "early_exit"
    CRASHED = "crashed"
    HARNESS_ERROR = "harness_error"

    def __str__(self) -> str:
        return str(self.value)
