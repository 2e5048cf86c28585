"""The kinds of system, which are also the kinds of judge."""

from dialeval._engine.adapters.base import SystemSettings
from dialeval._engine.adapters.command import CommandSettings
from dialeval._engine.adapters.demo import DemoSettings
from dialeval._engine.adapters.function import FunctionSettings
from dialeval._engine.adapters.http_service import HttpSettings
from dialeval._engine.adapters.openai_chat import OpenAISettings
from dialeval._engine.adapters.platforms import CozeSettings, DifySettings, FastGptSettings, RasaSettings

SYSTEM_TYPES: dict[str, type[SystemSettings]] = {
    "openai": OpenAISettings,
    "http": HttpSettings,
    "dify": DifySettings,
    "coze": CozeSettings,
    "fastgpt": FastGptSettings,
    "rasa": RasaSettings,
    "command": CommandSettings,
    "python": FunctionSettings,
    "demo": DemoSettings,
}
