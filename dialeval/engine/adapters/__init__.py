"""The kinds of system, which are also the kinds of judge."""

from dialeval.engine.adapters.base import SystemSettings
from dialeval.engine.adapters.command import CommandSettings
from dialeval.engine.adapters.demo import DemoSettings
from dialeval.engine.adapters.function import FunctionSettings
from dialeval.engine.adapters.http_service import HttpSettings
from dialeval.engine.adapters.openai_chat import OpenAISettings

SYSTEM_TYPES: dict[str, type[SystemSettings]] = {
    "openai": OpenAISettings,
    "http": HttpSettings,
    "command": CommandSettings,
    "python": FunctionSettings,
    "demo": DemoSettings,
}
