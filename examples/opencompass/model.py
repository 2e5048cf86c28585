"""Any model behind an OpenAI-compatible endpoint. Its key is read from OPENAI_API_KEY."""

import os

from opencompass.models import OpenAISDK

models = [
    {
        "type": OpenAISDK,
        "abbr": os.environ["MODEL_NAME"],
        "path": os.environ["MODEL_NAME"],
        "openai_api_base": os.environ["MODEL_URL"],
        "tokenizer_path": os.environ["MODEL_TOKENIZER"],
        "max_out_len": int(os.environ.get("MAX_TOKENS", "512")),
        "temperature": 0,
        "query_per_second": 10,
        "batch_size": 4,
    }
]

del os  # OpenCompass saves every name in a config, and cannot save a module.
